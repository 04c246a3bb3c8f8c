package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
)

const blankPage = "about:blank"

// view is what the model is shown of the browser, with secrets hidden.
type view struct {
	url, page string
	captcha   string
	trouble   []string // all console errors and failed requests so far
	files     []string
}

var failedRequest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\) ([45]\d\d|net::\w+)$`) })

func (r *run) observe(ctx context.Context) view {
	look := func(words ...string) string {
		text, _ := r.browser.look(ctx, words...) // What keeps one from working shows in the snapshot's place.
		return text
	}
	page, err := r.browser.look(ctx, "snapshot", "-c")
	if err != nil {
		page = err.Error()
	}
	address, tabs, captcha := look("get", "url"), look("tab", "list"), look("get", "captcha")
	if strings.Contains(tabs, "\n") {
		page = "Tabs:\n" + tabs + "\n" + page
	}
	journal := look("errors") + "\n" + look("console") + "\n" + look("network", "requests")
	r.learnSecrets(ctx)

	v := view{url: r.hide(address), page: r.hide(page), captcha: captcha}
	for line := range strings.SplitSeq(r.hide(journal), "\n") {
		isFailure := failedRequest().MatchString(line) && !strings.HasSuffix(line, "net::ERR_ABORTED") && !strings.Contains(line, "/favicon.ico")
		if isFailure || strings.HasPrefix(line, "✗ ") || strings.HasPrefix(line, "[error] ") {
			v.trouble = append(v.trouble, line)
		}
	}
	_ = fs.WalkDir(os.DirFS(r.browser.daemon.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			v.files = append(v.files, r.hide(path))
		}
		return nil
	})
	r.update(func(s *State) { s.URL = cmp.Or(v.url, s.URL) })
	return v
}

// learnSecrets goes between reading from the browser and hiding what was read. A password may just have been typed
// or a cookie set, and the keeper hears of those only later.
func (r *run) learnSecrets(ctx context.Context) (known []string) {
	known, _ = r.browser.daemon.Secrets(ctx)
	r.keeper.Secrets.Add(known...)
	return known
}

var refPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`ref=e\d+`) })

func withoutRefs(page string) string { return refPattern().ReplaceAllString(page, "") }

// newIn lists the lines that are in after more often than in before.
func newIn(after, before []string) (added []string) {
	counts := map[string]int{}
	for _, line := range before {
		counts[withoutRefs(strings.TrimSpace(line))]++
	}
	for _, line := range after {
		line = strings.TrimSpace(line)
		key := withoutRefs(line)
		if counts[key]--; counts[key] < 0 {
			added = append(added, line)
		}
	}
	return added
}

// changesSince tells what has come and gone, unless it is another page altogether.
func (v view) changesSince(before view) string {
	now, then := strings.Split(v.page, "\n"), strings.Split(before.page, "\n")
	added, removed := newIn(now, then), newIn(then, now)
	switch {
	case before.page == "":
		return ""
	case v.url != before.url:
		return "This is another address."
	case added == nil && removed == nil:
		return "Nothing."
	}
	var lines []string
	for _, line := range added {
		lines = append(lines, "new: "+strings.TrimPrefix(line, "- "))
	}
	for _, line := range removed {
		lines = append(lines, "gone: "+withoutRefs(strings.TrimPrefix(line, "- ")))
	}
	return strings.Join(lines, "\n")
}

func fingerprint(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return string(sum[:])
}
