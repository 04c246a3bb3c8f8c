package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"reel/browser/client"
	"reel/browser/home"
	"reel/browser/session"
	"reel/browser/wire"
)

// nearestFolder is path, or the folder in which it would be made.
func nearestFolder(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nearestFolder(filepath.Dir(path))
	}
	return path
}

func checkHome(_ context.Context, v Visit) []Finding {
	const elsewhere = "set REEL_HOME to a folder of your own"
	dir := home.Dir()
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = unix.Access(nearestFolder(dir), unix.W_OK); err == nil {
			return Found(Pass, dir+" will be made on first use", "")
		}
	}
	switch {
	case err != nil:
		return Found(Fail, fmt.Sprintf("%s cannot be made or reached: %v", dir, err), elsewhere)
	case !info.IsDir():
		return Found(Fail, dir+" is not a folder", elsewhere)
	case info.Mode()&fs.ModeSticky != 0:
		return Found(Warn, dir+" holds logins, and is shared by all users", elsewhere)
	}
	// The cure for Reel's own folder would wreck a system's.
	takeBack := elsewhere
	if filepath.Base(dir) == ".reel" {
		takeBack = fmt.Sprintf("run `sudo chown -R \"$USER\" %q`, or %s", dir, elsewhere)
	}
	inside, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range append([]string{dir}, inside...) {
		if info, err := os.Stat(path); err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() && unix.Access(path, unix.W_OK) != nil {
			return Found(Fail, path+" belongs to another user, as after a run under sudo", takeBack)
		}
	}
	makePrivate, chmod := func() error { return os.Chmod(dir, 0o700) }, fmt.Sprintf("run `chmod 700 %q`", dir)
	switch err := unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK); {
	case errors.Is(err, unix.EROFS):
		return Found(Fail, dir+" is on a read-only disk", elsewhere)
	case err != nil:
		return repairable(Fail, "you cannot write to "+dir, chmod, makePrivate)
	case info.Mode().Perm()&0o077 != 0:
		return repairable(Warn, dir+" holds logins, and is open to other users", chmod, makePrivate)
	}
	findings := Found(Pass, dir+" is yours alone", "")
	if _, err := session.ReadState(home.State(string(v.Settings.Namespace)), v.Key()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		findings = append(findings, Found(Fail, err.Error(), "correct it, or move it away and sign in again in the workbench")...)
	}
	return findings
}

func checkSpace(context.Context, Visit) (findings []Finding) {
	const tooLittle, little = 50, 500 // MiB
	var told []string
	for _, dir := range []string{nearestFolder(home.Dir()), os.TempDir()} {
		var disk unix.Statfs_t
		if err := unix.Statfs(dir, &disk); err != nil {
			findings = append(findings, Found(Fail, fmt.Sprintf("%s: %v", dir, err), "set REEL_HOME and TMPDIR to folders that you can use")...)
			continue
		}
		free := disk.Bavail * uint64(disk.Bsize) >> 20
		if told = append(told, fmt.Sprintf("%.1f GiB free in %s", float64(free)/1024, dir)); free < little {
			status := map[bool]Status{true: Fail, false: Warn}[free < tooLittle]
			findings = append(findings, Found(status, fmt.Sprintf("only %d MiB are free in %s", free, dir), "make room on that disk; browsers and runs need some hundred MiB")...)
		}
	}
	if findings == nil {
		return Found(Pass, strings.Join(slices.Compact(told), ", "), "")
	}
	return findings
}

func checkDaemons(context.Context, Visit) (findings []Finding) {
	for _, namespace := range home.Namespaces() {
		name, kill := "", "reel kill"
		if namespace != "" {
			name, kill = "namespace "+namespace+": ", kill+" --namespace "+namespace
		}
		switch conn, err := wire.Dial(home.Socket(namespace)); {
		case err == nil:
			_ = conn.Close()
			findings = append(findings, Found(Pass, name+"it is running, and answers", "")...)
		case errors.Is(err, wire.ErrNoDaemon): // The next one clears away what a dead one left.
		case errors.Is(err, wire.ErrOlder):
			findings = append(findings, Found(Warn, name+err.Error(), "the next browser command replaces it, and closes its sessions")...)
		case errors.Is(err, wire.ErrOwner):
			findings = append(findings, Found(Fail, name+err.Error(), "set REEL_HOME to a folder of your own")...)
		default:
			findings = append(findings, repairable(Fail, name+err.Error(), "end it and its sessions with `"+kill+"`", client.Client{Namespace: namespace}.KillAll)...)
		}
	}
	if findings == nil {
		return Found(Pass, "none is running; the first command starts one", "")
	}
	return findings
}
