package runs_test

import (
	"path/filepath"
	"testing"
)

func TestScriptsThatRunAtOnceEachReadTheirOwnCopy(t *testing.T) {
	// Only the helper has the word that gives a script its own browser.
	p := newProject(t, `reel open "$SHOP"
reel eval "navigator['clip' + 'board'].writeText('$$')"
touch "$0.copied"
until [ -e "$FIRST.copied" ] && [ -e "$FIRST-2.sh.copied" ]; do sleep 0.01; done
. "${0%/*}/_paste.sh"
`)
	p.write(filepath.Dir(p.script)+"/_paste.sh", `[ "$(reel clipboard read)" = $$ ]`)
	p.write(p.script+"-2.sh", p.read(p.script))
	p.home.Env = append(p.home.Env, "FIRST="+p.script)
	p.home.Run(t, "run", "-j", "2", p.script, p.script+"-2.sh")
}
