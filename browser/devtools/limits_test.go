package devtools

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestMessagesOverTheLimitsFailAloneAndTheConnectionStays(t *testing.T) {
	theirIn, ourOut, _ := os.Pipe()
	ourIn, theirOut, _ := os.Pipe()
	conn := Open(NewPipe(ourIn, ourOut))
	defer conn.Close()
	go func() { // a browser that answers with as many MiB as it is asked for
		defer theirIn.Close()
		defer theirOut.Close()
		mebibyte := bytes.Repeat([]byte("x"), 1<<20)
		for requests := bufio.NewReader(theirIn); ; {
			line, err := requests.ReadBytes(0)
			var request struct {
				ID     int
				Params struct{ Size int }
			}
			if err != nil || json.Unmarshal(line[:len(line)-1], &request) != nil {
				return
			}
			_, _ = fmt.Fprintf(theirOut, `{"id":%d,"result":{"text":"`, request.ID)
			for range request.Params.Size {
				_, _ = theirOut.Write(mebibyte)
			}
			_, _ = theirOut.WriteString("\"}}\x00")
		}
	}()
	var answer struct{ Text string }
	ask := func(params Params) error {
		return conn.Browser.Start(Raw{"Test.ask", params}).Wait(t.Context(), &answer)
	}
	if err := ask(Params{"text": strings.Repeat("x", largestRequest)}); !errors.Is(err, errLargeRequest) {
		t.Errorf("a large request gave %v", err)
	}
	if err := ask(Params{"size": largestMessage >> 20}); !errors.Is(err, errLargeAnswer) {
		t.Errorf("a large answer gave %v", err)
	}
	if err := ask(Params{"size": 1}); err != nil || len(answer.Text) != 1<<20 {
		t.Errorf("afterwards it gave %d bytes and %v", len(answer.Text), err)
	}
}
