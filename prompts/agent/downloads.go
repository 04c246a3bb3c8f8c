package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const downloadsFolder = "downloads"

// noteDownloads reports whether a file has appeared since the last call. One that is not whole yet counts.
func (r *run) noteDownloads() (more bool) {
	files, _ := os.ReadDir(r.browser.path(downloadsFolder))
	for _, file := range files {
		more, r.downloads[file.Name()] = more || !r.downloads[file.Name()], true
	}
	return more
}

// keepDownloads has the script wait for what the last action has downloaded, and put it in the same place.
func (r *run) keepDownloads(ctx context.Context) {
	if !r.noteDownloads() {
		return
	}
	if output, err := r.browser.look(ctx, "wait", "--download", "--timeout", "5000"); err == nil {
		r.addLine(Line{Words: r.withDownloadPath([]string{"wait", "--download"}, output)})
	}
}

// withDownloadPath names the file that a command has saved, if its words leave that open.
func (r *run) withDownloadPath(words []string, output string) []string {
	r.noteDownloads()
	_, saved, _ := strings.Cut(output, r.browser.path(downloadsFolder)+"/")
	at := slices.IndexFunc(words, func(word string) bool { return word == "--download" || word == "-d" })
	if saved == "" || at < 0 || at+1 < len(words) && !strings.HasPrefix(words[at+1], "-") {
		return words
	}
	saved, _, _ = strings.Cut(saved, "\n")
	return slices.Insert(words, at+1, filepath.Join(downloadsFolder, saved))
}
