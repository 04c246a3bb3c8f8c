package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, files ...string) *Library {
	l := must(Open(filepath.Join(t.TempDir(), "new folder")))
	for pair := range slices.Chunk(files, 2) {
		editOutside(t, l, pair[0], pair[1])
	}
	return l
}

func editOutside(t *testing.T, l *Library, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(l.Dir(), name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func expectFile(t *testing.T, l *Library, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(l.Dir(), name)); string(got) != want || err != nil {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func expectError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func names(entries []Entry) string {
	var all []string
	for _, entry := range entries {
		all = append(all, entry.Name)
	}
	return strings.Join(all, "|")
}

func TestListShowsScriptsOnly(t *testing.T) {
	l := open(t, "b.sh", "", "A b.SH", "", "Café.sh", "", "notes.txt", "", ".hidden.sh", "", "x.sh~", "", "latin.sh", "\n\xe9")
	if err := os.Mkdir(filepath.Join(l.Dir(), "folder.sh"), 0o700); err != nil {
		t.Fatal(err)
	}
	list := must(l.List())
	if names(list) != "A b.SH|b.sh|Café.sh|latin.sh" || !strings.Contains(list[3].Problem, "line 2") || list[0].Problem != "" {
		t.Errorf("got %+v", list)
	}
}

func TestReadCleansAndAnUnchangedSaveLeavesTheFile(t *testing.T) {
	for _, saved := range []string{"é\nb\n", "é\r\nb\r\n", "é\rb\r", "\ufeffé\r\nb\n", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x00b\x00\n"} {
		l := open(t, "a.sh", saved)
		script := must(l.Read("a.sh"))
		if again := must(l.Save("a.sh", script.Text, script.Version)); script.Text != "é\nb\n" || again != script {
			t.Errorf("%q read as %+v and saved as %+v", saved, script, again)
		}
		expectFile(t, l, "a.sh", saved)
	}
}

func TestNames(t *testing.T) {
	l := open(t)
	for typed, want := range map[string]string{" log in ": "log in.sh", "Über.SH": "Über.SH", "v1.2": "v1.2.sh", "-x": "-x.sh"} {
		if got := must(l.Create(typed, "text")).Name; got != want {
			t.Errorf("%q became %q", typed, got)
		}
		expectFile(t, l, want, "text")
	}
	for _, typed := range []string{"", " ", "../up", "a/b", `a\b`, ".hidden", "a\nb", "\x1b[2J", strings.Repeat("é", 101)} {
		_, err := l.Create(typed, "")
		expectError(t, err, ErrName)
		_, err = l.Rename("-x.sh", typed)
		expectError(t, err, ErrName)
		_, err = l.Save(typed, "", "")
		expectError(t, err, ErrName)
		expectError(t, l.Delete(typed), ErrName)
	}
}

func TestNameClashOverwritesNothing(t *testing.T) {
	l := open(t, "a.sh", "first", "b.sh", "second")
	_, err := l.Create("a", "new")
	expectError(t, err, ErrExists)
	_, err = l.Rename("b.sh", "a")
	expectError(t, err, ErrExists)
	_, err = l.Save("a.sh", "new", "")
	expectError(t, err, ErrChanged)
	expectFile(t, l, "a.sh", "first")
	expectFile(t, l, "b.sh", "second")
}

func TestRenameAndDelete(t *testing.T) {
	l := open(t, "a.sh", "text")
	name := "a.sh"
	for _, typed := range []string{"a", "A", "né w"} {
		if name = must(l.Rename(name, typed)); names(must(l.List())) != typed+".sh" {
			t.Errorf("after renaming to %s: %v", typed, must(l.List()))
		}
		expectFile(t, l, name, "text")
	}
	expectError(t, l.Delete(name), nil)
	expectError(t, l.Delete(name), ErrNotFound)
	_, err := l.Rename(name, "b")
	expectError(t, err, ErrNotFound)
	if files := must(os.ReadDir(l.Dir())); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func TestSaveMeetsOutsideEdits(t *testing.T) {
	l := open(t, "a.sh", "one")
	opened := must(l.Read("a.sh"))
	editOutside(t, l, "a.sh", "two")
	theirs, err := l.Save("a.sh", "mine", opened.Version)
	expectError(t, err, ErrChanged)
	expectFile(t, l, "a.sh", theirs.Text)

	saved := must(l.Save("a.sh", "mine\r\n", theirs.Version))
	if read := must(l.Read("a.sh")); theirs.Text != "two" || read != saved || read.Text != "mine\n" {
		t.Errorf("theirs %+v, saved %+v, read %+v", theirs, saved, read)
	}
	expectError(t, os.RemoveAll(l.Dir()), nil)
	must(l.Save("a.sh", "rescued", saved.Version))
	expectFile(t, l, "a.sh", "rescued")
}

func TestOneOfManySavesWinsAndReadersSeeWholeFiles(t *testing.T) {
	const size = 200000
	l := open(t, "a.sh", strings.Repeat("-", size))
	version := must(l.Read("a.sh")).Version
	var winners atomic.Int32
	var group sync.WaitGroup
	for i := range 10 {
		group.Go(func() {
			if _, err := l.Save("a.sh", strings.Repeat(fmt.Sprint(i), size), version); err == nil {
				winners.Add(1)
			}
		})
		group.Go(func() {
			if text := must(l.Read("a.sh")).Text; len(text) != size {
				t.Errorf("read %d bytes", len(text))
			}
		})
	}
	if group.Wait(); winners.Load() != 1 {
		t.Errorf("%d saves won", winners.Load())
	}
}

func TestSaveKeepsModeAndLink(t *testing.T) {
	l := open(t, "target", "")
	target := filepath.Join(l.Dir(), "target")
	expectError(t, os.Symlink(target, filepath.Join(l.Dir(), "a.sh")), nil)
	for _, mode := range []os.FileMode{0o600, 0o775, 0o666} {
		expectError(t, os.Chmod(target, mode), nil)
		must(l.Save("a.sh", mode.String(), must(l.Read("a.sh")).Version))
		if expectFile(t, l, "target", mode.String()); must(os.Stat(target)).Mode() != mode {
			t.Errorf("%v became %v", mode, must(os.Stat(target)).Mode())
		}
	}
	if must(os.Stat(must(l.Path(must(l.Create("new", "")).Name)))).Mode()&0o100 == 0 {
		t.Error("a new script is not executable")
	}
}

func TestSizeLimit(t *testing.T) {
	largest := strings.Repeat("#", MaxSize)
	l := open(t, "big.sh", largest+"#")
	_, err := l.Read("big.sh")
	expectError(t, err, ErrTooLarge)
	_, err = l.Create("refused", largest+"#")
	expectError(t, err, ErrTooLarge)
	must(l.Create("fits", largest))
	if got := names(must(l.List())); got != "big.sh|fits.sh" {
		t.Errorf("got %s", got)
	}
}

func awaitList(t *testing.T, lists <-chan []Entry, want ...Entry) {
	t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case list := <-lists:
			if slices.Equal(list, want) {
				return
			}
		case <-timeout:
			t.Fatalf("never saw %v", want)
		}
	}
}

func TestWatchFollowsEvents(t *testing.T) {
	l := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	lists := must(l.watch(ctx, time.Hour))
	awaitList(t, lists)
	for _, text := range []string{"new", "edited in place"} {
		editOutside(t, l, "a.sh", text)
		awaitList(t, lists, must(l.Read("a.sh")).Entry)
	}
	for _, text := range []string{"saved by rename", "and again"} {
		awaitList(t, lists, must(l.Save("a.sh", text, must(l.Read("a.sh")).Version)).Entry)
	}
	expectError(t, l.Delete("a.sh"), nil)
	awaitList(t, lists)
	cancel()
	if list, open := <-lists; open {
		t.Errorf("got %v after the end", list)
	}
}

func TestWatchOutlivesItsFolder(t *testing.T) {
	l := open(t, "a.sh", "")
	lists := must(l.watch(t.Context(), 10*time.Millisecond))
	expectError(t, os.RemoveAll(l.Dir()), nil)
	awaitList(t, lists)
	awaitList(t, lists, must(l.Create("b", "")).Entry)
}
