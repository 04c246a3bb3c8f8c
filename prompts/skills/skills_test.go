package skills_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestTheGuidesExamplesParse(t *testing.T) {
	home := testkit.NewHome(t)
	guide := home.Run(t, "skills")
	var script string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		script += block[1]
	}
	for _, inline := range regexp.MustCompile("`(reel [a-z][^`]*)`").FindAllStringSubmatch(guide, -1) {
		script += inline[1] + "\n"
	}
	file := filepath.Join(t.TempDir(), "examples.sh")
	if err := os.WriteFile(file, []byte(script), 0o600); err != nil || strings.Count(script, "reel ") < 15 {
		t.Fatalf("%v, with these examples:\n%s", err, script)
	}
	home.Run(t, "lint", file)
	if len(guide) > 6000 || strings.Contains(guide, "{{") || !strings.Contains(guide, "reel click <selector>") {
		t.Errorf("the guide has %d bytes:\n%s", len(guide), guide)
	}
	if home.Run(t, "skills", "get", "core") != guide || !strings.Contains(home.Run(t, "skills", "get", "core", "--full"), "`network har start`") {
		t.Error("the commands of agent-browser's stub do not give the guide")
	}
}

func TestInstallSparesAnEditedGuide(t *testing.T) {
	home := testkit.NewHome(t)
	file := filepath.Join(filepath.Dir(home.Dir), ".agents", "skills", "reel", "SKILL.md")
	home.Run(t, "skills", "install")
	installed, err := os.ReadFile(file)
	if err != nil || !strings.HasPrefix(string(installed), home.Run(t, "skills")) {
		t.Fatalf("%v, and the file holds:\n%s", err, installed)
	}
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("\ufeff" + strings.ReplaceAll(string(installed), "\n", "\r\n"))
	home.Run(t, "skills", "install")

	save(string(installed) + "Our staging site is on port 4000.\n")
	output, err := home.Command("skills", "install").CombinedOutput()
	if kept, _ := os.ReadFile(file); err == nil || !strings.Contains(string(output), "--force") || !strings.Contains(string(kept), "4000") {
		t.Errorf("installing over an edit gave %v: %s", err, output)
	}
	home.Run(t, "skills", "install", "--force")
}
