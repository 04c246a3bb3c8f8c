package commands

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/session"
	"reel/browser/vault"
)

type renameArgs struct {
	Old string `arg:"old"`
	New string `arg:"new"`
}

type clearStateArgs struct {
	Name string `arg:"name,optional"`
	All  bool   `flag:"--all,-a" help:"Remove every one"`
}

type cleanArgs struct {
	Days *int `flag:"--older-than" value:"days" help:"How old"`
}

func stateCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "state " + name, Summary: summary, Category: "state", Needs: command.Daemon}
	}
	return []*command.Command{
		action("state save", "state", "Save cookies and storage to a file, encrypted if "+vault.KeyVariable+" is set", saveState),
		action("state load", "state", "Add the cookies and storage of a file to the session", loadState),
		command.Define(about("list", "List the logins that --restore keeps"), listStates),
		command.Define(about("show", "Sum up one of them, or any state file"), showState),
		command.Define(about("rename", "Rename one"), renameState),
		command.Define(about("clear", "Remove one, or all"), clearStates),
		command.Define(about("clean", "Remove the old ones"), cleanStates),
	}
}

func saveState(ctx context.Context, c *call, args pathArgs) (result, error) {
	state, err := c.Session.State(ctx)
	if err == nil {
		err = state.Write(c.Path(args.Path), c.Key())
	}
	for _, stored := range state.Origins {
		for _, gap := range stored.LeftOut {
			c.Warn("%s", gap)
		}
	}
	warnOfWeakKey(c)
	path := c.Key().Written(args.Path)
	return result{Text: "✓ State saved to " + path, Data: fields{"saved": true, "path": path}}, err
}

func loadState(ctx context.Context, c *call, args pathArgs) (result, error) {
	return result{Text: "✓ State path set to " + args.Path, Data: fields{"loaded": true, "path": args.Path, "skippedOrigins": []string{}}},
		c.Session.LoadFile(ctx, c.Path(args.Path), c.Key())
}

type stateFile struct {
	Filename  string `json:"filename"`
	Path      string `json:"path"`
	Size      int64  `json:"size"`
	Modified  int64  `json:"modified"`
	Encrypted bool   `json:"encrypted"`
}

func (f stateFile) plainName() string { return strings.TrimSuffix(f.Filename, vault.Ending) }

func describeState(path string) (stateFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stateFile{}, err
	}
	encrypted := strings.HasSuffix(path, vault.Ending)
	return stateFile{Filename: info.Name(), Path: path, Size: info.Size(), Modified: info.ModTime().Unix(), Encrypted: encrypted}, nil
}

func keptStates(c *call) ([]stateFile, error) {
	entries, err := os.ReadDir(c.SavedLogins())
	files := []stateFile{}
	for _, entry := range entries {
		if file, err := describeState(filepath.Join(c.SavedLogins(), entry.Name())); err == nil && filepath.Ext(file.plainName()) == ".json" {
			files = append(files, file)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// keptState finds a kept login by its name or its file's.
func keptState(c *call, name string) (stateFile, error) {
	files, err := keptStates(c)
	for _, candidate := range []string{name, name + ".json", command.SavedLogin(command.Name(name))} {
		if i := slices.IndexFunc(files, func(file stateFile) bool { return file.Filename == candidate || file.plainName() == candidate }); i >= 0 {
			return files[i], nil
		}
	}
	return stateFile{}, errors.Join(fmt.Errorf("no login is kept as %s; `state list` lists them", name), err)
}

func listStates(_ context.Context, c *call, _ none) (result, error) {
	files, err := keptStates(c)
	lines := linesOf(files, func(file stateFile) string {
		line := fmt.Sprintf("  %s (%dB, %s)", file.Filename, file.Size, time.Unix(file.Modified, 0).Format(time.DateOnly))
		if file.Encrypted {
			line += " [encrypted]"
		}
		return line
	})
	if len(files) == 0 {
		lines = []string{"  No state files found"}
	}
	return command.Lines(slices.Insert(lines, 0, "Saved states in "+c.SavedLogins()), fields{"directory": c.SavedLogins(), "files": files}), err
}

func showState(_ context.Context, c *call, args pathArgs) (result, error) {
	file, err := describeState(c.Key().Locate(c.Path(args.Path)))
	if err != nil {
		if file, err = keptState(c, args.Path); err != nil {
			return result{}, err
		}
	}
	state, err := session.ReadState(file.Path, c.Key())
	summary := fmt.Sprintf("%d cookies, %d origins", len(state.Cookies), len(state.Origins))
	return result{Text: file.Path + ": " + summary, Secrets: state.Secrets(), Data: struct {
		stateFile
		Summary string        `json:"summary"`
		State   session.State `json:"state"`
	}{file, summary, state}}, err
}

func renameState(_ context.Context, c *call, args renameArgs) (result, error) {
	file, err := keptState(c, args.Old)
	if err != nil {
		return result{}, err
	}
	var name command.Name
	if err := name.UnmarshalText([]byte(strings.TrimSuffix(strings.TrimSuffix(args.New, ".json"), "-default"))); err != nil {
		return result{}, fmt.Errorf("the new name %w", err)
	}
	path := filepath.Join(c.SavedLogins(), command.SavedLogin(name))
	_, free := os.Stat(c.Key().Locate(path)) // It may be there in its other form.
	if file.Encrypted {
		path += vault.Ending
	}
	if free == nil {
		err = fs.ErrExist
	} else {
		err = os.Link(file.Path, path) // Unlike a rename, a link replaces nothing.
	}
	if errors.Is(err, fs.ErrExist) {
		return result{}, fmt.Errorf("a login is kept as %s already", name)
	} else if err != nil {
		return result{}, err
	}
	return result{Text: "✓ Renamed to " + filepath.Base(path), Data: fields{"renamed": true, "from": file.Path, "to": path}}, os.Remove(file.Path)
}

func removeStates(files []stateFile) (err error) {
	for _, file := range files {
		err = errors.Join(err, os.Remove(file.Path))
	}
	return err
}

func clearStates(_ context.Context, c *call, args clearStateArgs) (result, error) {
	files, err := keptStates(c)
	if args.All == (args.Name != "") {
		err = errors.New("state clear takes a name or --all")
	} else if !args.All {
		files = make([]stateFile, 1)
		files[0], err = keptState(c, args.Name)
	}
	if err != nil {
		return result{}, err
	}
	return command.Done(fields{"deleted": len(files)}), removeStates(files)
}

func cleanStates(_ context.Context, c *call, args cleanArgs) (result, error) {
	if args.Days == nil {
		return result{}, errors.New("state clean needs --older-than and a number of days")
	}
	files, err := keptStates(c)
	total, oldest := len(files), time.Now().AddDate(0, 0, -*args.Days).Unix()
	old := slices.DeleteFunc(files, func(file stateFile) bool { return file.Modified > oldest })
	return result{
		Text: fmt.Sprintf("✓ Cleaned %d old state file(s)", len(old)),
		Data: fields{"cleaned": len(old), "keptCount": total - len(old), "days": *args.Days},
	}, errors.Join(err, removeStates(old))
}
