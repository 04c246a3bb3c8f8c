package debuglog

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"reel/browser/live"
	"reel/browser/secret"
)

func write(log *Log, text string) { _, _ = log.Write([]byte(text)) }

// shown is what a page that loads now would show, once nothing waits any longer.
func shown(log *Log) string {
	time.Sleep(2 * patience)
	reader := log.Follow()
	defer reader.Close()
	return strings.NewReplacer(reset, "", "\r", "").Replace(controlSequence.ReplaceAllString(string(reader.take()), ""))
}

func TestWeaving(t *testing.T) {
	start := live.Event{ID: 1, Session: "workbench", Source: Source, Args: []string{"get", "title"}}
	end := start
	end.Done, end.Output, end.Millis = true, "Shop\n", 4
	later := end
	later.Time = time.Now().UnixMilli() // Time in a bubble starts in 2000.
	const line = "● reel get title  exit 0 · 4 ms\n"
	for name, test := range map[string]struct {
		steps []any
		want  string
	}{
		"in progress":           {[]any{"$ ec", start, "ho"}, "○ reel get title\n$ echo"},
		"output after the end":  {[]any{start, end, "Shop\r\n"}, line + "Shop\n"},
		"output before the end": {[]any{start, "Shop\r\n", end}, line + "Shop\n"},
		"output before both":    {[]any{"Shop\r\n", start, end}, "Shop\n" + line},
		"an earlier likeness":   {[]any{"Shop\r\n", later}, "Shop\n" + line + "  Shop\n"},
		"captured output":       {[]any{start, end, "next\r\n"}, line + "  Shop\nnext\n"},
		"above a prompt":        {[]any{"$ ec", start, end}, line + "  Shop\n$ ec"},
		"control characters": {
			[]any{live.Event{Done: true, Exit: 1, Session: "a", Args: []string{"x\x1b", "b c"}, Error: "\x1b]0;\u009b\r\u202e"}},
			`● [a] reel $'x\x1b' 'b c'  exit 1 · 0 ms` + "\n" + `  \x1b]0;\u009b\r\u202e` + "\n",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			log := New(new(secret.Set))
			for _, step := range test.steps {
				switch step := step.(type) {
				case string:
					write(log, step)
				case live.Event:
					log.Event(step)
				}
			}
			if got := shown(log); got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		})
	}
}

func TestASecretIsMaskedWhereverItIsSplit(t *testing.T) {
	const text = "a pässword b"
	for split := range len(text) {
		for _, pause := range []time.Duration{0, time.Minute} {
			synctest.Test(t, func(t *testing.T) {
				log := New(new(secret.Set))
				log.Learn([]string{"pässword"})
				reader := log.Follow()
				write(log, text[:split])
				sent := string(reader.take())
				time.Sleep(pause)
				write(log, text[split:])
				sent += string(reader.take())
				if got := shown(log); got != "a "+secret.Hidden+" b" || strings.Contains(sent, "p") {
					t.Errorf("split at %d with a pause of %v: sent %q, shows %q", split, pause, sent, got)
				}
			})
		}
	}
}

func TestASecretLearntLaterIsTakenBack(t *testing.T) {
	log := New(new(secret.Set))
	reader := log.Follow()
	write(log, "+ fill hunter2\r\n")
	reader.take()
	log.Learn([]string{"hunter2"})
	if got, want := string(reader.take()), reset+"+ fill "+secret.Hidden+"\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFloodIsBounded(t *testing.T) {
	log := New(new(secret.Set))
	reader := log.Follow()
	reader.take()
	for range 2000 {
		write(log, strings.Repeat("flood\r\n", 1000))
	}
	write(log, "end")
	if got := string(reader.take()); len(got) > 3*historyLimit || !strings.HasPrefix(got, reset+"flood") || !strings.HasSuffix(got, "end") {
		t.Errorf("a slow reader got %d bytes, from %.20q", len(got), got)
	}
}

func TestNoColorLeavesTheLogPlain(t *testing.T) {
	for setting, coloured := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", setting)
		if line := startLine(live.Event{Args: []string{"reload"}}); controlSequence.MatchString(line) != coloured {
			t.Errorf("with NO_COLOR=%q the line is %q", setting, line)
		}
	}
}
