package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// row is one piece of work. Only the calls that round makes with timed count.
type row struct {
	name   string
	page   string // opened before the rounds; none leaves the browser closed
	rounds int
	round  func(t *tool, n string)
}

// A person or a model pauses between commands, and the browser finishes drawing meanwhile.
const pause = 30 * time.Millisecond

// compare runs each row's rounds on the two tools in turn, after one that warms up, and returns the ratios.
func (b *bench) compare(rows []row) (ratios []float64) {
	for _, r := range rows {
		if !b.only.MatchString(r.name) {
			continue
		}
		times := map[*tool][]time.Duration{}
		for n := range r.rounds + 1 {
			for _, t := range []*tool{b.reel, b.rival} {
				if n == 0 && r.page != "" {
					t.do("open", b.site+"/"+r.page)
					time.Sleep(time.Second)
				}
				time.Sleep(pause)
				t.spent = 0
				r.round(t, strconv.Itoa(n+1))
				times[t] = append(times[t], t.spent)
			}
		}
		ratios = append(ratios, printTimes(r.name, median(times[b.reel][1:]), median(times[b.rival][1:])))
	}
	return ratios
}

func (b *bench) headlineRows() []row {
	form := b.site + "/form.html"
	return []row{
		{"cold open", "", 9, func(t *tool, _ string) {
			t.expect(t.timed("open", form), "Order")
			t.closeAll()
		}},
		{"open", "form.html", 21, func(t *tool, n string) {
			t.expect(t.timed("open", form+"?"+n), "Order")
			time.Sleep(5 * pause)
		}},
		{"snapshot", "form.html", 41, func(t *tool, _ string) { t.expect(t.timed("snapshot", "-i"), `button "Place order"`) }},
		{"click", "form.html", 41, func(t *tool, n string) {
			t.timed("click", "#add")
			t.expect(t.do("get", "text", "#count"), n)
		}},
		{"find and click", "form.html", 41, func(t *tool, n string) {
			t.timed("find", "role", "button", "click", "--name", "Add one")
			t.expect(t.do("get", "text", "#count"), n)
		}},
		{"get text", "form.html", 41, func(t *tool, _ string) { t.expect(t.timed("get", "text", "h1"), "Your order") }},
		{"fill", "form.html", 41, func(t *tool, n string) {
			t.timed("fill", "#name", "Customer "+n)
			t.expect(t.do("get", "value", "#name"), "Customer "+n)
		}},
		{"type 20 characters", "form.html", 21, func(t *tool, _ string) {
			t.do("eval", "note.value = ''")
			t.timed("type", "#note", "leave it at the door")
			t.expect(t.do("get", "value", "#note"), "leave it at the door")
		}},
		{"screenshot", "form.html", 21, func(t *tool, n string) {
			t.do("eval", "count.textContent = "+n)
			t.timed("screenshot", "./"+n+".png")
			t.expect(string(must(os.ReadFile(filepath.Join(t.home, n+".png")))), "PNG")
		}},
		{"script", "form.html", 5, func(t *tool, n string) {
			t.timed("open", form)
			t.timed("wait", "--load", "networkidle")
			t.timed("snapshot", "-i")
			t.timed("fill", "#name", "Ada"+n)
			t.timed("select", "#country", "Peru")
			t.timed("check", "#terms")
			t.timed("click", "#send")
			t.timed("wait", "--load", "networkidle")
			t.expect(t.timed("snapshot", "-i"), "Thanks Ada"+n+" pe on")
		}},
		{"large snapshot (17,000 elements)", "large.html", 7, func(t *tool, n string) {
			t.do("eval", "document.links[1699].textContent = 'Changed "+n+"'")
			t.expect(t.timed("snapshot", "-i"), `link "Changed `+n+`"`)
		}},
		{"one more session", "form.html", 7, func(t *tool, n string) {
			t.expect(t.timed("--session", "s"+n, "open", form), "Order")
			t.do("--session", "s"+n, "close")
			time.Sleep(15 * pause)
		}},
	}
}

// otherRows cover the rest of the command language, each line checked by its exit status and a part of its output.
func (b *bench) otherRows() (rows []row) {
	for _, line := range []string{
		"snapshot => Your order", "get title => Order", "get count input => 4", "is visible h1 => true", "eval 6*7 => 42",
		"wait h1 =>", "hover #add =>", "dblclick #add =>", "focus #note =>", "press Tab =>", "select #country Peru =>", "scroll down 10 =>",
		"scrollintoview #send =>", "upload #file " + filepath.Join(b.dir, "done.html") + " =>", "download #report ./report.txt => report.txt",
		"reload => form.html", "screenshot --full ./full.png => full.png", "screenshot --annotate ./marks.png => Place order", "pdf ./page.pdf => page.pdf",
		"cookies =>", "storage local =>", "state save ./state.json => state.json", "tab => form.html", "network requests => form.html",
		"read => Your order", "a11y => violations", "large: click table>*>:last-child>*>button =>", "large: find text 89.50 text => 89.50",
		"large: snapshot => Item 1700",
	} {
		words, part, _ := strings.Cut(line, " =>")
		page, name := "form.html", strings.Replace(words, b.dir, ".", 1)
		if rest, isLarge := strings.CutPrefix(words, "large: "); isLarge {
			page, words = "large.html", rest
		}
		rows = append(rows, row{"`" + name + "`", page, 5, func(t *tool, _ string) {
			t.expect(t.timed(strings.Fields(words)...), strings.TrimSpace(part))
		}})
	}
	return append(rows, row{"`batch` of 50 fills and reads", "form.html", 5, func(t *tool, n string) {
		lines := []string{"batch"}
		for i := range 25 {
			lines = append(lines, fmt.Sprintf("fill #name a%s-%d", n, i), "get value #name")
		}
		t.expect(t.timed(lines...), "a"+n+"-24")
	}})
}

func (b *bench) compareMemory() {
	const name = "memory of ten sessions (PSS)"
	if !b.only.MatchString(name) {
		return
	}
	used := func(t *tool) float64 {
		b.reel.closeAll()
		b.rival.closeAll() // or the two would share the browser's code
		defer t.closeAll()
		for n := range 10 {
			t.expect(t.do("--session", "m"+strconv.Itoa(n), "open", b.site+"/form.html"), "Order")
		}
		time.Sleep(3 * time.Second)
		return t.memory()
	}
	ours, theirs := used(b.reel), used(b.rival)
	fmt.Printf("| %s | %.0f MiB | %.0f MiB | %.1fx |\n", name, ours, theirs, theirs/ours)
}
