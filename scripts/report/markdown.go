package report

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/picture"
	"reel/scripts/runs"
)

const reportName = "report.md"

// mostPixels is more than any screen has. A small file in a handoff could claim enough to fill the memory.
const mostPixels = 100_000_000

// writeBugReport writes the Markdown to path, and its screenshots beside it.
func (e evidence) writeBugReport(path string) error {
	return e.bugReport(func(name string, data []byte) error {
		if name == reportName {
			return save(path, data)
		}
		return save(filepath.Join(filepath.Dir(path), name), data)
	})
}

// Bundle writes a Markdown bug report and its screenshots as a zip.
func Bundle(w io.Writer, store runs.Store, id string) error {
	e, err := load(store, id)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	err = e.bugReport(func(name string, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.UnixMilli(e.Started)})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
	return errors.Join(err, archive.Close())
}

func (e evidence) bugReport(add func(name string, data []byte) error) error {
	text := []string{"# Bug report: " + span(e.Name), span(e.headline())}
	for _, d := range e.conclusion() {
		text = append(text, "## "+d.label, block(d.text))
	}
	text = append(text, "## Steps")
	if at := e.finding().step; at != 0 {
		text = append(text, fmt.Sprintf("The problem shows in step %d.", at))
	}
	for _, step := range e.Steps {
		text = append(text, fmt.Sprintf("### %d. %s", step.Number, span(commandLine(step))), e.facts(step))
		verb := commandOf(step)
		for _, shot := range e.shots(step) {
			name := fmt.Sprintf("step_%02d_%s%s.png", step.Number, slug(verb), shot.suffix)
			if data, err := e.png(shot, step.Number); err != nil {
				text = append(text, span(name)+" is missing from the run.")
			} else if err := add(name, data); err != nil {
				return err
			} else {
				text = append(text, fmt.Sprintf("![%s](%[1]s)", name))
			}
		}
		for _, d := range e.details(step) {
			text = append(text, labelled(d))
		}
	}
	for _, d := range e.outputDetail() {
		text = append(text, "## "+d.label, block(d.text))
	}
	return add(reportName, []byte(strings.Join(text, "\n\n")+"\n"))
}

func (e evidence) png(s shot, step int) ([]byte, error) {
	b, err := e.bitmap(s.file)
	if err != nil || b.format == "png" && s.target == nil {
		return b.data, err
	}
	if b.Width*b.Height > mostPixels {
		return nil, errors.New("it is too large")
	}
	pixels, err := picture.Decode(b.data)
	if err != nil {
		return nil, err
	}
	if s.target != nil {
		picture.Label(pixels, b.box(s.target), step)
	}
	return picture.Encode(pixels, "png", 0)
}

func labelled(d detail) string {
	if strings.ContainsAny(d.text, "\r\n") {
		return d.label + ":\n\n" + block(d.text)
	}
	return d.label + ": " + span(d.text)
}

// span and block set text as code. Escaping would not do: trackers turn @names, #numbers and addresses into links.
func span(text string) string {
	text = strings.ReplaceAll(command.Printable(text), "\n", " ")
	fence := fenceFor(text, "`")
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func block(text string) string {
	text = strings.TrimRight(command.Printable(text), "\n")
	fence := fenceFor(text, "```")
	return fence + "text\n" + text + "\n" + fence
}

func fenceFor(text, shortest string) string {
	longest, run := 0, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(len(shortest), longest+1))
}
