// Package early hands a command line to a running daemon before the rest of the program initialises.
//
// Every line of a script starts this binary, and initialising the libraries takes longer than most
// commands do. Go initialises this package right after os, as long as it imports nothing that needs
// the unicode tables; a test holds that. Whatever it cannot finish falls through to main.
package early

import (
	"errors"
	"os"
	"runtime"

	"reel/browser/home"
	"reel/browser/wire"
)

func init() {
	// rod reads the command line as it initialises, and panics on an argument such as --rod=x.
	_ = os.Setenv("DISABLE_ROD_FLAG", "1")
	wire.NoteBuild()

	dir, err := os.Getwd()
	if len(os.Args) < 2 || err != nil {
		return
	}
	conn, err := wire.Dial(home.Socket(os.Getenv("AGENT_BROWSER_NAMESPACE")))
	if err != nil {
		return
	}
	// With a processor to spare, Go's monitor keeps waking while we wait, and takes time from the browser.
	runtime.GOMAXPROCS(1)
	request := wire.Request{Dir: dir, Args: os.Args[1:], Env: append(os.Environ(), wire.Terminal())}
	status, err := wire.Relay(conn, request, wire.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	if errors.Is(err, wire.ErrNotMine) {
		_ = conn.Close()
		runtime.SetDefaultGOMAXPROCS()
		return
	}
	if err != nil {
		_, _ = os.Stderr.WriteString("✗ " + err.Error() + "\n")
		status = 1
	}
	os.Exit(status)
}
