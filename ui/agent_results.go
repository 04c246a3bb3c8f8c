package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/gofiber/fiber/v2"

	"reel/prompts/agent"
	"reel/scripts/library"
	"reel/scripts/runs"
)

func storedProgress(id string, step int) (*runs.Run, agent.Progress, error) {
	run, err := runs.Home().Read(id)
	if err != nil {
		return run, agent.Progress{}, err
	}
	progress, err := agent.ProgressAt(run, step)
	return run, progress, err
}

func sendAgentData(c *fiber.Ctx) error {
	_, progress, err := storedProgress(c.Query("id"), 0)
	if err != nil {
		return err
	}
	write := map[string]func() []byte{"json": progress.Data.JSON, "csv": progress.Data.CSV}[c.Query("format")]
	if write == nil {
		return errors.New("the format is json or csv")
	}
	asAttachment(c)
	return c.Send(write())
}

// saveAgentScript answers with the name of the new script, which never replaces another.
func (w *workbench) saveAgentScript(c *fiber.Ctx) error {
	_, progress, err := storedProgress(c.Query("id"), 0)
	if err != nil {
		return err
	}
	if !hasCommands(progress) {
		return errors.New("the agent did nothing in that run, so there is no script")
	}
	stem := scriptStem(progress.Task)
	script, err := w.library.Create(stem, progress.Script())
	for number := 2; errors.Is(err, library.ErrExists); number++ {
		script, err = w.library.Create(fmt.Sprint(stem, "-", number), progress.Script())
	}
	return reply(c, script.Name, err)
}

// scriptStem is the first words of a task, without its addresses and placeholders.
func scriptStem(task string) string {
	const mostWords = 5
	var words []string
	for field := range strings.FieldsSeq(strings.ToLower(task)) {
		if !strings.Contains(field, "://") && !strings.Contains(field, "{{") {
			words = append(words, strings.FieldsFunc(field, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })...)
		}
	}
	return cmp.Or(fmt.Sprintf("%.40s", strings.Join(words[:min(len(words), mostWords)], "-")), "task")
}

// runFile is one that the agent has made or downloaded.
type runFile struct {
	Name  string `json:"name"` // within the workspace
	File  string `json:"file"` // see runs.Store.File
	Bytes int64  `json:"bytes"`
}

func filesOf(id string) []runFile {
	files, workspace := []runFile{}, runs.Home().Workspace(id)
	_ = fs.WalkDir(os.DirFS(workspace), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // A run that never acted has no workspace, and the rest is still worth listing.
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, runFile{name, filepath.Join(filepath.Base(workspace), name), info.Size()})
		}
		return nil
	})
	return files
}
