package writer

import (
	"os"
	"testing"

	"reel/browser/home"
)

func TestSystemPromptOverrideAndReset(t *testing.T) {
	t.Setenv("REEL_HOME", t.TempDir()+"/new")
	expect := func(change error, text string, custom bool) {
		t.Helper()
		if got, err := ReadSystem(); change != nil || err != nil || got.Text != text || got.Custom != custom {
			t.Errorf("got %+v, %v, %v", got, change, err)
		}
	}
	expect(ResetSystem(), builtInSystem, false)
	expect(SaveSystem("mine"), "mine", true)
	if SaveSystem(" \n") == nil {
		t.Error("an empty prompt was saved")
	}
	expect(os.WriteFile(home.Path(systemFile), []byte("\ufeffédité\r\n"), 0o600), "édité\n", true)
	expect(ResetSystem(), builtInSystem, false)
}
