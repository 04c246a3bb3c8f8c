package wire

import (
	"io"
	"os"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// ask returns the line that a person types in answer. Input that is no terminal is not a person's, and stays unread.
func ask(question []byte, streams Streams) []byte {
	if !isTerminal(streams.In) {
		return nil
	}
	_, _ = streams.Err.Write(question)
	line := make([]byte, 256)
	n, err := streams.In.Read(line)
	if err != nil {
		_, _ = io.WriteString(streams.Err, "\n")
	}
	return line[:n]
}
