package daemon

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/wire"
)

var errCallerLeft = errors.New("cancelled")

// answer runs one request and streams back what it prints.
func (d *daemon) answer(ctx context.Context, conn io.Writer, reader io.Reader, request wire.Request) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdin := &remoteStdin{conn: conn, arrived: make(chan []byte, 1)}
	go func() {
		defer close(stdin.arrived)
		defer cancel(errCallerLeft)
		for _, payload, err := wire.Read(reader); err == nil; _, payload, err = wire.Read(reader) {
			offer(stdin.arrived, payload)
		}
	}()

	c := &command.Call{
		Dir: request.Dir, Env: request.Env, Table: d.table, Sessions: d.sessions,
		Streams: wire.Streams{In: stdin, Out: frameWriter{conn, wire.Stdout}, Err: frameWriter{conn, wire.Stderr}},
	}
	line, err := d.table.Parse(request.Args)
	if problem := c.Resolve(line); err == nil {
		err = problem
	}
	// A line that was not understood stays, so that viewers see it fail.
	if !d.runs(c, line) && (err == nil || line.Command != nil) {
		_ = wire.Write(conn, wire.NotMine, nil)
		return
	}
	outcome := d.report(ctx, c, line, err)
	// The output and the exit status go in one write, which wakes the caller once.
	ending := bufio.NewWriter(conn)
	c.Streams.Out, c.Streams.Err = frameWriter{ending, wire.Stdout}, frameWriter{ending, wire.Stderr}
	_ = c.Print(outcome) // The caller has left.
	for _, file := range c.Files {
		if file.Role != live.Baseline {
			_ = wire.Write(ending, wire.Drawn, []byte(file.Path))
		}
	}
	_ = wire.Write(ending, wire.Exit, []byte{byte(outcome.Exit())})
	_ = ending.Flush()
}

// frameWriter sends what is written to it as frames of one kind.
type frameWriter struct {
	conn io.Writer
	kind wire.Kind
}

func (w frameWriter) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, 1<<20) {
		if err := wire.Write(w.conn, w.kind, chunk); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// remoteStdin fetches the caller's input only if a command reads it: a script's own input is not ours to drain.
type remoteStdin struct {
	conn    io.Writer
	arrived chan []byte
	all     []byte
	data    io.Reader
}

func (s *remoteStdin) Read(into []byte) (int, error) {
	if s.data == nil {
		if err := wire.Write(s.conn, wire.WantStdin, nil); err != nil {
			return 0, err
		}
		data, ok := <-s.arrived
		if !ok {
			return 0, errCallerLeft
		}
		s.all, s.data = data, bytes.NewReader(data)
	}
	return s.data.Read(into)
}

// ask returns what the caller's user types in answer, which is nothing if they have no terminal.
func (s *remoteStdin) ask(question string) string {
	if wire.Write(s.conn, wire.Ask, []byte(question)) != nil {
		return ""
	}
	return string(<-s.arrived)
}
