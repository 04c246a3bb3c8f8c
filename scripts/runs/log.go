package runs

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"reel/browser/live"
	"reel/browser/phrase"
)

// Version is that of the log's format.
const Version = 1

var errNewer = errors.New("needs a newer Reel")

const logName = "events.jsonl"

// entry is one line of the log. Exactly one field before Time is set, so a line opens with its kind.
type entry struct {
	Start   *Start        `json:"start,omitempty"`
	Command *live.Event   `json:"command,omitempty"`
	Picture *Picture      `json:"picture,omitempty"`
	Change  *live.Change  `json:"change,omitempty"`
	Console *live.Line    `json:"console,omitempty"`
	Request *live.Request `json:"request,omitempty"`
	Kept    *Kept         `json:"kept,omitempty"`
	Remark  *Remark       `json:"remark,omitempty"`
	End     *End          `json:"end,omitempty"`
	Review  *Review       `json:"review,omitempty"`
	Time    int64         `json:"time"`
}

// End is how a run ended.
type End struct {
	Outcome Outcome  `json:"outcome"`
	Exit    int      `json:"exit"`
	Failure *Failure `json:"failure,omitempty"`
	Output  string   `json:"output,omitempty"`
}

// Digest tells whether a script is still the one that ran. It is too short to test guesses at a password against.
func Digest(script string) string {
	sum := sha256.Sum256([]byte(script))
	return hex.EncodeToString(sum[:2])
}

// masked hides secrets in all that came from a page, a script or a task.
func (e entry) masked(mask func(string) string) entry {
	clean := live.Evidence{Command: e.Command, Change: e.Change, Console: e.Console, Request: e.Request}.Masked(mask)
	e.Command, e.Change, e.Console, e.Request = clean.Command, clean.Change, clean.Console, clean.Request
	if e.Start != nil && e.Start.Task != "" {
		const longestName = 60
		e.Start.Task = mask(e.Start.Task)
		e.Start.Name = phrase.Shorten(phrase.OneLine(e.Start.Task), longestName) // Only now, since half a secret cannot be masked.
	}
	if e.Remark != nil {
		e.Remark = e.Remark.masked(mask)
	}
	if e.End == nil {
		return e
	}
	texts := []*string{&e.End.Output}
	if failure := e.End.Failure; failure != nil {
		if texts = append(texts, &failure.Message); failure.Mend != nil {
			texts = append(texts, &failure.Mend.Before, &failure.Mend.After, &failure.Mend.Old, &failure.Mend.New)
		}
	}
	for _, text := range texts {
		*text = mask(*text)
	}
	return e
}

func (e entry) line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e)
	return line.Bytes()
}

// readLog visits the entries of the kinds named, or all. It passes over a line that a killed writer left half done.
func readLog(path string, visit func(entry), kinds ...string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for reader := bufio.NewReaderSize(file, 64<<10); ; {
		line, err := reader.ReadBytes('\n')
		var e entry
		whole := isOfKind(line, kinds) && json.Unmarshal(line, &e) == nil
		if e.Start != nil && e.Start.Version > Version { // Its other fields may no longer fit.
			visit(entry{Start: e.Start, Time: e.Time})
			return fmt.Errorf("%s has format %d, which %w", path, e.Start.Version, errNewer)
		} else if whole {
			visit(e)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func isOfKind(line []byte, kinds []string) bool {
	for _, kind := range kinds {
		if bytes.HasPrefix(line, []byte(`{"`+kind+`"`)) {
			return true
		}
	}
	return len(kinds) == 0
}
