package testkit

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Processes gives the command lines of the living processes that stem from this home, by id. It reads Linux's /proc.
// A browser's helpers overwrite their environment, but name their profile.
func (h *Home) Processes() map[int]string {
	root := filepath.Dir(h.Dir)
	found := map[int]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		env, _ := os.ReadFile(dir + "/environ")
		line, _ := os.ReadFile(dir + "/cmdline")
		if bytes.Contains(env, []byte("HOME="+root+"\x00")) || bytes.Contains(line, []byte("--user-data-dir="+root+"/")) {
			id, _ := strconv.Atoi(filepath.Base(dir))
			found[id] = strings.ReplaceAll(string(line), "\x00", " ")
		}
	}
	return found
}

// OwnTemp gives the home a TMPDIR of its own, and returns it.
func (h *Home) OwnTemp(t testing.TB) string {
	dir := filepath.Join(filepath.Dir(h.Dir), "tmp")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	h.Env = append(h.Env, "TMPDIR="+dir)
	return dir
}

// AwaitNothingLeft fails the test unless every process of the home ends, and its TMPDIR empties.
func (h *Home) AwaitNothingLeft(t testing.TB, temp string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(25 * time.Millisecond) {
		processes := h.Processes()
		files, _ := filepath.Glob(filepath.Join(temp, "*"))
		if len(processes)+len(files) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: %v %v", processes, files)
		}
	}
}
