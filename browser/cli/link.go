package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"reel/browser/command"
	"reel/browser/doctor"
)

type linkArgs struct {
	Folder string `arg:"folder,optional"`
	Remove bool   `flag:"--remove" help:"Take the link away"`
}

func linkCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "link", Summary: "Make the name agent-browser run Reel", Needs: command.Nothing, AnySettings: true,
		Details: "The link goes beside reel unless you name a folder. It never replaces another program.",
	}, link)
}

func link(_ context.Context, c *command.Call, args linkArgs) (command.Result, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return command.Result{}, err
	}
	path := filepath.Join(cmp.Or(c.Path(args.Folder), filepath.Dir(self)), "agent-browser")
	info, err := os.Lstat(path)
	exists := err == nil
	if exists && (info.Mode()&fs.ModeSymlink == 0 || !doctor.IsSelf(path)) {
		return command.Result{}, fmt.Errorf("%s is not a link to this Reel, so it stays as it is; move it away yourself, or name another folder", path)
	}
	data := command.Fields{"path": path, "linked": !args.Remove}
	switch {
	case args.Remove && !exists:
		return command.Result{Text: "There is no " + path, Data: data}, nil
	case args.Remove:
		return command.Result{Text: "✓ Removed " + path, Data: data}, os.Remove(path)
	case !exists:
		if err := os.Symlink(self, path); err != nil {
			return command.Result{}, fmt.Errorf("cannot make %s: %w; name a folder on your PATH that you can write to", path, errors.Unwrap(err))
		}
	}
	if found, err := exec.LookPath("agent-browser"); err != nil {
		c.Warn("%s is not on your PATH", filepath.Dir(path))
	} else if !doctor.IsSelf(found) {
		c.Warn("your PATH leads to %s, which is another program", found)
	}
	return command.Result{Text: "✓ " + path + " runs Reel", Data: data}, nil
}
