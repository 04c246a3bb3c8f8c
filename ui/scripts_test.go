package ui_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func (s *screen) list() string { return s.text(".script span")() }

// pressInRow uses one of the buttons that a script's row shows under the mouse.
func (s *screen) pressInRow(action, name string) {
	s.Helper()
	s.hover(s.find("button", name))
	s.press(action + " " + name)
}

func (s *screen) edit(name string) {
	s.Helper()
	s.press(name)
	s.equals(s.value("Script name"), name)
}

func TestScriptLibrary(t *testing.T) {
	server := newServer(t)
	server.writeScript("a.sh", "echo a")
	server.writeScript("déjà vu.sh", "\ufeffword=windows\r\necho \"from $word.\"\r\n")
	s := show(server.start())
	s.equals(s.list, "a.sh\ndéjà vu.sh")
	s.pressInRow("Play", "déjà vu.sh")
	s.shows(s.log, `from windows\.\n.*passed`)

	s.press("New script")
	s.equals(s.value("Script name"), "untitled.sh")
	s.fill("Source", "if true; then echo 'mine'; fi # note")
	s.equals(s.eval(`new Set([...document.querySelectorAll("#code .cm-line span")].map(e => getComputedStyle(e).color)).size >= 4`), "true")
	s.shortcut(input.ControlLeft, input.KeyS)
	s.shows(s.script("untitled.sh"), "mine")

	s.submit("Script name", "a")
	s.shows(s.text(".toast"), "a.sh already exists")
	s.equals(s.script("a.sh"), "echo a")
	s.submit("Script name", "../up")
	s.shows(s.text(".toast"), "not a usable script name")
	s.pressInRow("Rename", "untitled.sh")
	s.equals(s.eval("document.activeElement.ariaLabel"), "Script name")
	s.page.MustInsertText("b & c").Keyboard.MustType(input.Enter)
	s.equals(s.list, "a.sh\nb & c.sh\ndéjà vu.sh")
	s.shows(s.script("b & c.sh"), "mine")

	s.pressInRow("Delete", "a.sh")
	s.press("Cancel")
	s.pressInRow("Delete", "b & c.sh")
	s.press("Delete")
	s.equals(s.list, "a.sh\ndéjà vu.sh")
	s.equals(s.script("b & c.sh"), noFile)
	s.equals(s.source, "echo a")

	for _, letter := range "efghijklmn" {
		s.writeScript(string(letter)+".sh", "")
	}
	s.shows(s.list, `n\.sh`)
	s.press("New script")
	s.equals(s.eval(`(({x, y}) => document.elementFromPoint(x + 9, y + 9).closest("button")?.title)`+
		`(document.querySelector("#script-list [aria-current=true]").getBoundingClientRect())`), "untitled.sh")

	s.press("Settings")
	s.find("button", "Cancel")
	s.eval(`document.getElementById("run").addEventListener("click", () => document.body.dataset.ran = "unseen")`)()
	s.shortcut(input.ControlLeft, input.Enter)
	s.equals(s.eval(`document.body.dataset.ran ?? "no"`), "no")
}

func TestOutsideEditsAndUnsavedText(t *testing.T) {
	s := newScreen(t)
	s.writeScript("a.sh", "one")
	s.writeScript("b.sh", "other")
	s.edit("a.sh")
	s.writeScript("a.sh", "two")
	s.equals(s.source, "two")

	s.fill("Source", "mine")
	s.edit("b.sh")
	s.load()
	s.edit("a.sh")
	s.equals(s.source, "mine")

	s.writeScript("a.sh", "theirs")
	s.find("button", "Keep mine")
	s.load()
	s.press("Save")
	s.shows(s.text(".toast"), "changed outside")
	s.equals(s.script("a.sh"), "theirs")
	s.equals(s.source, "mine")
	s.press("Keep mine")
	s.equals(s.script("a.sh"), "mine")

	s.fill("Source", "mine again")
	s.writeScript("a.sh", "theirs again")
	s.press("Load theirs")
	s.equals(s.source, "theirs again")

	s.fill("Source", "rescued")
	s.must(os.Remove(filepath.Join(s.scripts, "a.sh")))
	s.must(os.Remove(filepath.Join(s.scripts, "b.sh")))
	s.equals(s.list, "a.sh")
	s.press("Save")
	s.equals(s.script("a.sh"), "rescued")
}

func TestRunAndStop(t *testing.T) {
	s := newScreen(t)
	const script = `[ -t 0 ] && echo "$AGENT_BROWSER_SESSION" > here; read -r -p 'Name? ' name; echo "Hello $name"; exit 3`
	s.fill("Source", script)
	s.shortcut(input.ControlLeft, input.Enter)
	s.shows(s.log, `Name\?`)
	s.typeInLog("Zoë")
	s.shows(s.log, "Hello Zoë")
	s.equals(s.text("#run-state"), "Failed, exit 3")
	s.equals(s.script("untitled.sh"), script)
	s.equals(s.script("here"), "workbench\n")

	s.run("echo kept; sleep 300 & echo $! > stopped; wait")
	child := s.processID(s.script("stopped"))
	s.press("Stop")
	s.equals(s.text("#run-state"), "Stopped")
	s.shows(s.log, "(?s)kept.*stopped")
	s.equals(processState(child), "gone")
}

func TestTheTimeLimitHoldsAcrossAReload(t *testing.T) {
	s := newScreen(t, "AGENT_BROWSER_TIMEOUT=3")
	s.run("echo also kept; sleep 300 & echo $! > late; wait")
	child := s.processID(s.script("late"))
	s.load()
	s.equals(s.text("#run-state"), "Timed out")
	s.shows(s.log, "(?s)also kept.*time limit")
	s.equals(processState(child), "gone")
}

func TestRunSelectedText(t *testing.T) {
	s := newScreen(t)
	s.fill("Source", "who=world\ngreet() { echo \"hi $who $count\"; }\ntouch ran\ncount=$((6 * 7)); exit 4\ngreet\n")
	s.selectLines(4, 4)
	s.press("Run selected text")
	s.equals(s.text("#run-state"), "Failed, exit 4")
	s.selectLines(5, 5)
	s.shortcut(input.ControlLeft, input.Enter)
	s.shows(s.log, "(?s)hi world 42.*passed")
	s.equals(s.script("ran"), noFile)

	s.visit("/form.html", "Form")
	s.shows(s.text(".element"), "@e4 button Add")
	s.fill("Source", "reel click @e4\n")
	s.selectLines(1, 1)
	s.press("Run selected text")
	s.shows(s.text(".element"), "Added")
}

func TestTheEditorTakesNothingBeforeItsScriptHasLoaded(t *testing.T) {
	server := newServer(t)
	server.writeScript("a.sh", "true")
	s := show(server.start())
	s.page.MustEvalOnNewDocument(`const send = fetch, loading = Promise.withResolvers(); var writes = 0, finishLoading = loading.resolve;
		fetch = (address, options) => {
			if (address.startsWith("/api/script") && options.method == "PUT") writes++;
			return loading.promise.then(() => send(address, options));
		}`)
	s.page.MustReload().MustWaitLoad()
	s.click(s.page.MustElement("#run"))
	s.shortcut(input.ControlLeft, input.KeyS)
	s.click(s.page.MustElement("#code"))
	s.keys("lost")
	s.equals(s.text("#code .cm-content"), "")
	s.eval("finishLoading()")()
	s.equals(s.value("Script name"), "a.sh")
	s.equals(s.eval("writes + document.querySelector('#toasts').innerText"), "0")
}
