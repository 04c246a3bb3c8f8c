package shell

import (
	"bytes"
	"crypto/rand"
)

// reports picks a shell's messages to Reel out of its output. They travel through the terminal so that
// each arrives after all that was printed before it. A random opening keeps page text from posing as one.
type reports struct {
	opening []byte
	held    []byte // what may be the start of a report
	show    func(output []byte)
	report  func(message string)
}

const reportEnd = "\a"

func newReportOpening() string { return "\x1b]reel-" + rand.Text() + ";" }

func (r *reports) feed(data []byte) {
	data, r.held = append(r.held, data...), nil
	for {
		output, rest, opened := bytes.Cut(data, r.opening)
		message, rest, ended := bytes.Cut(rest, []byte(reportEnd))
		if !opened {
			if last := bytes.LastIndexByte(data, r.opening[0]); last >= 0 && bytes.HasPrefix(r.opening, data[last:]) {
				output = data[:last]
			}
		}
		r.show(output)
		if !ended {
			r.held = data[len(output):]
			return
		}
		r.report(string(message))
		data = rest
	}
}
