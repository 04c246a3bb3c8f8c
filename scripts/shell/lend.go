package shell

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"reel/scripts/quote"
)

// lend hands NAME=VALUE pairs to the next selection through a pipe, so that they touch no file. It returns the
// bash that takes them, and the lasting shell does not keep them afterwards.
func (w *workspace) lend(env []string) (take string, done func(), err error) {
	if len(env) == 0 {
		return "", func() {}, nil
	}
	path := w.path("lent")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return "", nil, err
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	done = func() {
		_ = pipe.Close()
		_ = os.Remove(path)
	}
	if err != nil {
		done()
		return "", nil, err
	}
	var names, values string
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		names, values = names+" "+quote.Word(name), values+value+"\x00"
	}
	go func() { _, _ = pipe.WriteString(values) }()
	const reader = `__reel__lent=%s; for __reel__name in%s; do IFS= read -r -d '' "$__reel__name"; export "$__reel__name"; done <%s; `
	return fmt.Sprintf(reader, quote.Word(names+" "), names, quote.Word(path)), done, nil
}
