package ui_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

const (
	pythonDocs  = "/usr/share/doc/python3/html"
	appPassword = "oolong & 42"
)

// flow is what a person does in an application that others wrote. Check is bash that holds only once it is done.
type flow struct {
	name, start string
	act         func(*screen)
	check       string
	everyRun    bool // The others run with REPLAYS, since CI is short of time.
}

// serveApps serves Fossil, Swagger UI, TiddlyWiki and Python's manual. reset takes back what a flow has stored.
func (s *screen) serveApps() (site *slowSite, reset func()) {
	modules, dir := filepath.Join(os.Getenv("PAGE_PACKAGES"), "node_modules"), s.TempDir()
	fossil, _ := exec.LookPath("fossil")
	env, repository := []string{"FOSSIL_HOME=" + dir, "USER=ada"}, dir+"/site.fossil"
	for _, words := range [][]string{
		{fossil, "init", repository},
		{fossil, "user", "password", "ada", appPassword, "-R", repository},
		{"node", modules + "/tiddlywiki/tiddlywiki.js", modules + "/tiddlywiki/editions/empty", "--output", dir + "/wiki", "--build", "index"},
	} {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Env = env
		s.must(cmd.Run())
	}
	s.must(os.WriteFile(dir+"/site.cgi", []byte("repository: "+repository+"\n"), 0o600))
	mux := http.NewServeMux()
	mux.Handle("/fossil/", &cgi.Handler{Path: fossil, Root: "/fossil", Args: []string{"cgi", dir + "/site.cgi"}, Env: env})
	for prefix, folder := range map[string]string{"/python": pythonDocs, "/modules": modules, "/wiki": dir + "/wiki", "": "testdata/record"} {
		mux.Handle(prefix+"/", http.StripPrefix(prefix, http.FileServer(http.Dir(folder))))
	}
	mux.HandleFunc("/echo/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "text/plain")
		_, _ = fmt.Fprintf(w, "served %s%s to %s %t", r.URL.RawQuery, body, user, password == appPassword)
	})
	empty, err := os.ReadFile(repository)
	s.must(err)
	return s.serve(mux), func() { s.must(os.WriteFile(repository, empty, 0o600)) }
}

func TestRecordedFlowsReplayUnedited(t *testing.T) {
	modules := filepath.Join(os.Getenv("PAGE_PACKAGES"), "node_modules")
	fossil, _ := exec.LookPath("fossil")
	for _, path := range []string{pythonDocs, fossil, modules + "/swagger-ui-dist", modules + "/tiddlywiki"} {
		if _, err := os.Stat(path); err != nil {
			t.Skip("needs `apt-get install python3-doc fossil`, `npm install --prefix DIR swagger-ui-dist tiddlywiki` and PAGE_PACKAGES=DIR")
		}
	}
	for _, f := range slices.Concat(fossilFlows(), swaggerFlows(), wikiFlows(), manualFlows()) {
		if !f.everyRun && os.Getenv("REPLAYS") == "" {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			s := newScreen(t)
			site, reset := s.serveApps()
			script := s.record(site.URL+f.start, func() { f.act(s) })
			t.Log(script)
			s.reel("close")
			for round, delay := range rounds() {
				reset()
				site.delay.Store(int64(delay))
				if err := s.replay(script, f.check, "PASSWORD="+appPassword, "PASSWORD_2=grace's own", "SITE="+site.URL); err != nil {
					t.Errorf("replay %d, with responses delayed by %s: %v", round+1, delay, err)
				}
			}
		})
	}
}

func (s *screen) signInToFossil() {
	s.enter("#u", "ada")
	s.page.Keyboard.MustType(input.Tab)
	s.keys(appPassword + "\n")
	s.sees("Logout")
}

func fossilFlows() []flow {
	return []flow{{"fossil ticket", "/fossil/login", func(s *screen) {
		s.signInToFossil()
		s.tap("text=Tickets")
		s.tap("text=New ticket")
		s.enter("[name=title]", "Kettle won't boil")
		s.choose("[name=severity]", "Minor")
		s.enter("[name=icomment]", "It stays cold.\nAlways.")
		s.tap("[name=preview]")
		s.tap("[name=submit]")
		s.tap("role=link[name=Attach]")
		s.upload("[type=file]", "log.txt", "cold")
		s.tap("[name=ok]")
		s.sees("Attachments:")
	}, `reel expect visible "text=Kettle won't boil"; reel expect visible text=Minor; reel expect visible text=log.txt`, true,
	}, {"fossil wiki", "/fossil/login", func(s *screen) {
		s.signInToFossil()
		s.tap("#hbbtn")
		s.tap("#hbdrop >> text=Wiki")
		s.tap("text=new wiki page")
		s.enter("[name=name]", "Brewing")
		s.keys("\n")
		s.peek("wait", "--load", "networkidle")
		s.enter("#wikiedit-content-editor", "Steep for **three** minutes")
		s.tap("text=Preview")
		s.sees("Steep for three")
		s.tap(`role=button[name="Save & Close"]`)
		s.peek("wait", "--url", "/wiki?name")
	}, `reel open "$SITE/fossil/wiki?name=Brewing"; reel expect visible 'strong >> text=three'`, false,
	}, {"fossil user", "/fossil/login", func(s *screen) {
		s.signInToFossil()
		s.tap("text=Admin")
		s.tap("text=Users")
		s.tap("text=Add")
		s.enter("[name=login]", "grace")
		s.tap("[name=av]")
		s.tap("[name=au]")
		s.tap("[name=au]")
		s.enter("[name=pw]", "grace's own")
		s.tap("[name=apply]")
		s.tap("text=grace")
		s.sees("Edit User")
	}, `reel expect checked '[name=av]'; test "$(reel is checked '[name=au]')" = false`, false,
	}, {"fossil timeline", "/fossil/login", func(s *screen) {
		s.signInToFossil()
		s.tap("text=Timeline")
		s.choose("[name=ss]", "Verbose View")
		s.peek("wait", "--url", "ss=v")
		s.tap(".timelineVerboseDetail a")
		s.tap("role=link[name=Download]")
		s.shows(s.source, "reel download")
	}, `grep -q 'U ada' downloads/*`, false}}
}

func swaggerFlows() []flow {
	return []flow{{"swagger query", "/swagger.html", func(s *screen) {
		s.tap("text=List teas")
		s.tap("text=Try it out")
		s.enter("placeholder=origin", "Assam")
		s.choose(".parameters select", "black")
		s.tap("text=Execute")
		s.sees("served")
	}, `reel wait --text 'served origin=Assam&kind=black'`, false,
	}, {"swagger login", "/swagger.html", func(s *screen) {
		s.tap("button.authorize")
		s.enter("[name=username]", "ada")
		s.enter("[name=password]", appPassword)
		s.tap(".modal-ux button.authorize")
		s.tap("text=Close")
		s.enter("placeholder=Filter by tag", "ord")
		s.peek("wait", "text=List teas", "--state", "detached")
		s.tap("text=Place an order")
		s.tap("text=Try it out")
		s.enter("textarea", `{"cups": 2}`)
		s.tap("text=Execute")
		s.sees("served")
	}, `reel wait --text 'served {"cups": 2} to ada true'`, true}}
}

func (s *screen) writeTiddler(title, text string) {
	s.tap(`role=button[name="new tiddler"]`)
	s.enter("input.tc-titlebar", title)
	s.enter("iframe >> textarea", text)
}

func wikiFlows() []flow {
	const confirm = `role=button[name="Confirm changes"]`
	return []flow{{"wiki note", "/wiki/", func(s *screen) {
		s.writeTiddler("Sencha", "Grassy and ''sweet''")
		s.enter("placeholder=tag name", "green")
		s.keys("\n")
		s.tap(confirm)
		s.sees("Grassy and sweet")
		s.tap(`role=button[name="save changes"]`)
		s.shows(s.source, "reel download")
	}, `grep -q '"tags":"green","title":"Sencha"' downloads/*.html; grep -q "Grassy and ''sweet''" downloads/*.html`, true,
	}, {"wiki search and delete", "/wiki/", func(s *screen) {
		for _, title := range []string{"Assam", "Ceylon"} {
			s.writeTiddler(title, "A black tea")
			s.tap(confirm)
			s.peek("wait", "input.tc-titlebar", "--state", "detached")
		}
		s.tap("[data-tiddler-title=Assam] >> role=button[name=close]")
		s.peek("wait", "[data-tiddler-title=Assam]", "--state", "detached")
		s.enter("[type=search]", "Assa")
		s.tap(".tc-search-drop-down >> text=Assam")
		s.tap("[data-tiddler-title=Assam] >> role=button[name=Edit]")
		s.tap(`role=button[name="Delete this tiddler"]`)
		s.press("OK")
		s.shows(s.log, "● reel dialog accept")
		s.peek("wait", "input.tc-titlebar", "--state", "detached")
	}, `test "$(reel eval '$tw.wiki.filterTiddlers("[!is[system]sort[]]").join()')" = '"Ceylon"'`, false,
	}, {"wiki import and sort", "/wiki/", func(s *screen) {
		s.tap("role=tab[name=Tools]")
		s.upload(".tc-sidebar-lists [type=file]", "Matcha.txt", "Whisk it")
		s.tap(`role=button[name="Import"][exact]`)
		s.sees("were imported")
		s.tap(".tc-story-river >> text=Matcha.txt")
		s.sees("Whisk it")
		s.tap("role=tab[name=Open]")
		s.carry(".tc-sidebar-lists >> text=GettingStarted", ".tc-sidebar-lists >> text=$:/Import")
		s.shows(s.inPage(`$tw.wiki.getTiddlerList("$:/StoryList")[0]`), "GettingStarted")
	}, `reel wait --text 'Whisk it'; reel wait --fn '$tw.wiki.getTiddlerList("$:/StoryList")[0] == "GettingStarted"'`, false}}
}

func manualFlows() []flow {
	return []flow{{"manual search", "/python/", func(s *screen) {
		s.enter(".related [name=q]", "json.dumps")
		s.keys("\n")
		s.sees("Search finished")
		s.peek("wait", "--load", "networkidle")
		s.tap(`role=link[name="json.dumps"]`)
		s.sees("Serialize obj")
		s.press("Back")
		s.peek("wait", "--url", "search.html")
		s.press("Forward")
		s.peek("wait", "--url", "json.html")
	}, `reel expect url 'json.html#json.dumps'`, false,
	}, {"manual tabs", "/python/", func(s *screen) {
		s.tap(`role=link[name="Tutorial"]`)
		s.reach(`role=link[name="5. Data Structures"]`)
		s.page.Mouse.MustClick("middle")
		s.shows(s.text("#tabs [aria-current=true]"), "Data Structures")
		s.reach("#sets h2")
		s.tap("#sets .headerlink")
		s.peek("wait", "--url", "#sets")
		s.click(s.page.MustElement("#tabs [data-action=show]"))
		s.shows(s.text("#tabs [aria-current=true]"), "Python Tutorial")
		s.tap("role=link[name=next] >> nth=0")
		s.sees("Whetting Your Appetite")
	}, `reel expect url appetite.html; reel tab | grep -q 'datastructures.html#sets'`, false}}
}
