package runs_test

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"reel/browser/live"
	"reel/browser/testkit"
	"reel/scripts/runs"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// project is a page that a test may change, and a script that drives it.
type project struct {
	*testing.T
	home         *testkit.Home
	store        runs.Store
	page, script string
}

func newProject(t *testing.T, script string) project {
	dir, home := t.TempDir(), testkit.NewHome(t)
	site := testkit.NewSite(dir)
	t.Cleanup(site.Close)
	home.Env = append(home.Env, "SHOP="+site.URL+"/shop.html", "AGENT_BROWSER_DEFAULT_TIMEOUT=20000")
	p := project{t, home, runs.Store{Dir: filepath.Join(home.Dir, "runs")}, filepath.Join(dir, "shop.html"), filepath.Join(dir, "order.sh")}
	p.changePage()
	p.write(p.script, script)
	return p
}

func (p project) write(path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.Fatal(err)
	}
}

func (p project) read(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		p.Fatal(err)
	}
	return string(data)
}

func (p project) changePage(pairs ...string) {
	p.write(p.page, strings.NewReplacer(pairs...).Replace(p.read("testdata/shop.html")))
}

func (p project) latest() *runs.Run {
	list, _ := p.store.List()
	if len(list) == 0 {
		return &runs.Run{}
	}
	run, err := p.store.Read(list[0].ID)
	if err != nil {
		p.Fatal(err)
	}
	return run
}

func (p project) run(wanted runs.Outcome) *runs.Run {
	p.Helper()
	output, _ := p.home.Command("run", p.script).CombinedOutput()
	run := p.latest()
	if run.Outcome != wanted {
		p.Fatalf("the run has %s, not %s:\n%s", run.Outcome, wanted, output)
	}
	return run
}

func (p project) file(run *runs.Run, name string) string {
	path, _ := p.store.File(run.ID, name)
	return p.read(path)
}

func TestARunHoldsWhatEachStepCausedAndNoSecret(t *testing.T) {
	p := newProject(t, `word='trail mix'
reel open "$SHOP?early=$word"
enter() {
  reel fill '#word' \
    "$word"
}
enter
reel eval document.cookie
reel click '#save'
reel wait --text Saved
reel download '#bill' bill.txt
echo "done with $word and $API_TOKEN"
`)
	p.home.Env = append(p.home.Env, "API_TOKEN=planted-token")
	run := p.run(runs.Passed)
	var lines []int
	for _, step := range run.Steps {
		lines = append(lines, step.Line)
	}
	if !slices.Equal(lines, []int{2, 4, 8, 9, 10, 11}) {
		t.Fatalf("the steps are on lines %v", lines)
	}
	click, wait, download := run.Steps[3], run.Steps[4], run.Steps[5]
	if click.Target.Likeness["name"] != "Save order" || len(click.Target.Box) != 4 || !strings.Contains(click.URL, "/shop.html") {
		t.Errorf("the click had the target %+v at %s", click.Target, click.URL)
	}
	if !slices.ContainsFunc(click.Console, func(line live.Line) bool { return line.Level == "warning" && strings.HasPrefix(line.Text, "saving") }) {
		t.Errorf("the click's console is %+v", click.Console)
	}
	if requests := slices.Concat(click.Requests, wait.Requests); len(requests) != 1 || requests[0].Status != 404 {
		t.Errorf("the click's requests are %+v", requests)
	}
	if changes := slices.Concat(click.Changes, wait.Changes); len(changes) != 1 || changes[0].Added[0] != "Saved with ••••••" {
		t.Errorf("the click's changes are %+v", changes)
	}
	if len(download.Downloads) != 1 || p.file(run, download.Downloads[0].File) != "contents of bill.txt\n" {
		t.Errorf("the downloads are %+v", download.Downloads)
	}
	if _, err := jpeg.Decode(bytes.NewReader([]byte(p.file(run, download.After)))); err != nil {
		t.Errorf("the last picture: %v", err)
	}
	log := p.file(run, "events.jsonl")
	for _, secret := range []string{"trail", "cookie-crumbs", "planted-token"} {
		if strings.Contains(log, secret) || !strings.Contains(run.Output, "done with") {
			t.Errorf("%q is in the log, or the output is not:\n%s", secret, log)
		}
	}
}

func TestAKilledRunOpensUpToItsLastStep(t *testing.T) {
	p := newProject(t, "reel open \"$SHOP\"\nreel wait '#never'\n")
	keeper := p.home.Command("run", p.script)
	if err := keeper.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); len(p.latest().Steps) < 2 && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	going := p.latest()
	_, _ = keeper.Process.Kill(), keeper.Wait()
	path, _ := p.store.File(going.ID, "events.jsonl")
	p.write(path, p.read(path)+`{"command":{"id":9,"do`)
	if err := p.store.Annotate(going.ID, runs.Review{Step: 2, Verdict: runs.Flagged}); err != nil {
		t.Fatal(err)
	}
	run := p.latest()
	if going.Outcome != runs.Running || run.Outcome != runs.Killed || len(run.Steps) != 2 || !run.Steps[0].Done || run.Steps[1].Review == nil {
		t.Errorf("it was %s, and is %+v", going.Outcome, run)
	}
}

func TestALostSelectorGetsAProposalAndStaysFailed(t *testing.T) {
	p := newProject(t, `set -e
reel open "$SHOP"
export AGENT_BROWSER_DEFAULT_TIMEOUT=$PATIENCE
reel expect visible '#cancel'
reel fill '#name' Ann
reel find role button hover --name 'Save order'
reel hover 'li >> has=Alice >> role=button[name="Delete"]'
`)
	p.home.Env = append(p.home.Env, "PATIENCE=20000")
	p.run(runs.Passed)
	p.home.Env = append(p.home.Env, "PATIENCE=1500")
	for _, change := range []struct {
		old, now string
		line     int
		mended   string
	}{
		{`id="name"`, `id="who"`, 5, `reel fill 'role=textbox[name="Name"]' ••••••`},
		{`Save order`, `Store it`, 6, `reel hover 'role=button[name="Store it"]'`},
		{`id="cancel"`, `id="stop"`, 4, `reel expect visible 'role=button[name="Cancel"]'`},
		{`id="cancel" class="main">Cancel`, `id="cancels" class="main">Cancelled`, 4, ""},
		{`<button id="save" class="main">Save order</button>`, ``, 6, ""},
		{`<li>Alice Ames <button>Delete</button></li>`, ``, 7, ""},
	} {
		p.changePage(change.old, change.now)
		failure := p.run(runs.Failed).Failure
		var mended string
		if failure.Mend != nil {
			mended = failure.Mend.After
		}
		if failure.Line != change.line || mended != change.mended || strings.Contains(failure.Message, "Most like it") != (mended != "") {
			t.Errorf("with %q for %q, line %d is mended as %q: %s", change.now, change.old, failure.Line, mended, failure.Message)
		}
	}
}

func TestOnlyAQuickPassGoesWithoutALastPicture(t *testing.T) {
	p := newProject(t, "")
	p.write(p.page, `<body style="background:blue"><button onclick="document.body.style.background='lime'">Go</button>`)
	const steps = "reel open \"$SHOP\"\nsleep 0.3\nreel click button\nreel get title\n"
	// The first script has to start the browser, and `reel run` keeps that for the others.
	scripts := []struct {
		name, text string
		mayLack    bool
	}{
		{"first", steps + "reel close", false},
		{"quick", steps + "reel close", true},
		{"quick without close", steps, true},
		{"slow", "sleep 1\n" + steps + "reel close", false},
		{"with no other picture", "reel open 'data:text/html,<body bgcolor=lime>'\nreel close", false},
		{"failed by bash", steps + "false", false},
		{"failed by bash before a trap", "set -e\nend() { :; reel close; }\ntrap end EXIT\n" + steps + "false", false},
		{"exited before a trap", "trap 'reel close' EXIT\n" + steps + "exit 3", false},
		{"failed in a child", steps + "exec sh -c 'reel eval nothing; reel close; exit 1'", false},
	}
	var paths []string
	for _, script := range scripts {
		paths = append(paths, filepath.Join(filepath.Dir(p.script), script.name+".sh"))
		p.write(paths[len(paths)-1], script.text+"\n")
	}
	run := func(args ...string) []runs.Summary {
		_ = os.RemoveAll(p.store.Dir)
		_ = p.home.Command(append([]string{"run", "-j", "1"}, args...)...).Run()
		list, _ := p.store.List()
		slices.Reverse(list)
		return list
	}
	check := func(summary runs.Summary, mayLack bool) {
		run, _ := p.store.Read(summary.ID)
		last := run.Steps[len(run.Steps)-1]
		if mayLack && len(run.Pictures) > 0 {
			return
		}
		if last.After == "" {
			t.Fatalf("%s: the last step has no picture", run.Name)
		}
		picture, err := jpeg.Decode(strings.NewReader(p.file(run, last.After)))
		if err != nil {
			t.Fatal(run.Name, err)
		}
		if _, green, blue, _ := picture.At(200, 200).RGBA(); green < 0xe000 || blue > 0x2000 {
			t.Errorf("%s: the picture of the last step is from before its result", run.Name)
		}
	}
	list := run(paths...)
	for i, script := range scripts {
		check(list[i], script.mayLack)
	}
	check(run("--last-picture", paths[0], paths[1])[1], false)
}
