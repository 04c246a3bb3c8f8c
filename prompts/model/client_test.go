package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"reel/prompts/fit"
)

const testKey = "sk-test-0123456789"

var question = Prompt{System: "S", User: "U"}

func serveModel(t *testing.T, handler http.HandlerFunc) Model {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	// Ports are used again, and what an endpoint has told is remembered.
	t.Cleanup(refusedExtras.Clear)
	t.Cleanup(abilitiesTold.Clear)
	return Model{Name: "small", BaseURL: server.URL + "/v1", APIKey: testKey, Context: 16_000}
}

func answering(body ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Join(body, "")) }
}

func event(data string) string { return "data: " + data + "\n\n" }

func delta(content string) string {
	text, _ := json.Marshal(content)
	return event(fmt.Sprintf(`{"choices":[{"delta":{"content":%s},"finish_reason":null}]}`, text))
}

func finish(reason string) string {
	return event(`{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`)
}

func counting(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprint(&text, i, " ")
	}
	return text.String()
}

func TestAskSendsThePortableRequestAndStreams(t *testing.T) {
	firstSeen, long := make(chan struct{}), counting(20_000)
	model := serveModel(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		want := `{"messages":[{"role":"system","content":"S"},{"role":"user","content":"U"}],"model":"small",` +
			`"stream":true,"stream_options":{"include_usage":true}}`
		if string(body) != want || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("got %s %s %v", r.URL, body, r.Header)
		}
		fmt.Fprint(w, strings.Repeat(": PROCESSING\n\n", 500), `data:{"choices":[{"delta":{"reasoning":"hm"}}]}`+"\r\n\r\n", delta("é"))
		w.(http.Flusher).Flush()
		<-firstSeen
		fmt.Fprint(w, "data: {\"choices\":\ndata: []}\n\n", delta(long), finish("stop"),
			event(`{"choices":[],"usage":{"prompt_tokens":12,"completion_tokens":34}}`), event("[DONE]"))
	})
	reply, err := model.Ask(t.Context(), question, func(reply Reply) {
		if reply.Text == "é" {
			close(firstSeen)
		}
	})
	if err != nil || reply != (Reply{"é" + long, "hm", Usage{In: 12, Out: 34}}) {
		t.Errorf("got %.20q, %q, %v, %v", reply.Text, reply.Reasoning, reply.Usage, err)
	}
}

func TestRepliesOfEachProvider(t *testing.T) {
	estimated := Usage{In: 2, Out: fit.Tokens("hm ok"), Estimated: true}
	for body, want := range map[string]Reply{
		event(`{"choices":[{"delta":{"reasoning_content":"hm "}}]}`) + delta("ok") + strings.TrimSpace(finish("STOP")): {"ok", "hm ", estimated},
		delta("ok") + finish("stop") + event(`{"x_groq":{"usage":{"prompt_tokens":5,"completion_tokens":1}}}`):         {"ok", "", Usage{In: 5, Out: 1}},
		`{"choices":[{"message":{"content":"hm ok"},"finish_reason":"stop"}]}`:                                         {"hm ok", "", estimated},
	} {
		if reply, err := serveModel(t, answering(body)).Ask(t.Context(), question, nil); reply != want || err != nil {
			t.Errorf("%s gave %+v, %v", body, reply, err)
		}
	}
}

func TestThinkingNeverShowsAsText(t *testing.T) {
	const thought, text = "a ```plan``` <b>", "the <think> tag"
	var pieces []string
	for _, r := range "\n<think>" + thought + "</think>\n\n" + text {
		pieces = append(pieces, delta(string(r)))
	}
	reply, err := serveModel(t, answering(append(pieces, finish("stop"))...)).Ask(t.Context(), question, func(r Reply) {
		if !strings.HasPrefix(text, r.Text) || !strings.HasPrefix(thought, r.Reasoning) {
			t.Errorf("showed %+v", r)
		}
	})
	if reply.Text != text || reply.Reasoning != thought || err != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
	for content, want := range map[string]string{"hm\n</think>\n\nok": "ok", "```\necho </think>\n```": "```\necho </think>\n```"} {
		if _, text := splitThinking(content); text != want {
			t.Errorf("%q gave %q", content, text)
		}
	}
}

func TestBadRepliesAreErrorsWithoutTheKey(t *testing.T) {
	half := delta("half")
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "", "is empty"},
		{200, delta(" \n") + finish("stop"), "is empty"},
		{200, delta("<think>only this</think>") + finish("stop"), "is empty"},
		{200, "<html>a web page</html>", "check its address"},
		{200, half, "cut off"},
		{200, half + event("[DONE]"), "cut off"},
		{200, half + finish("length"), "length limit"},
		{200, half + finish("content_filter"), "content_filter"},
		{200, half + finish("tool_calls"), "tool_calls"},
		{200, event(`{"choices":[{"delta":{"refusal":"No"}}]}`) + finish("stop"), "declined"},
		{200, strings.Repeat(delta("reel click @e1\n"), 300) + finish("stop"), "repeating itself"},
		{200, delta(counting(40_000)) + finish("stop"), "on and on"},
		{200, half + event(`{"error":{"message":"overloaded `+testKey+`"}}`), "failed: overloaded"},
		{200, half + event(`{"id":"1","error":{"code":502,"message":"down"}}`) + finish("stop"), "failed: down"},
		{200, half + event(`{"x_groq":{"error":"over capacity"}}`) + finish("stop"), "failed: over capacity"},
		{200, event(`[{"error":{"message":"quota"}}]`), "failed: quota"},
		{200, half + event(`{"error":"out of memory"}`), "failed: out of memory"},
		{200, `{"error":{"code":502,"message":"Provider error","metadata":{"raw":"the cause"}}}`, "Provider error: the cause"},
		{307, "", "redirects to /elsewhere"},
		{400, `{"error":{"type":"exceed_context_size_error","message":"exceeds the available context size"}}`, "does not fit"},
		{400, `{"error":{"code":"context_length_exceeded","message":"Too much"}}`, "does not fit the model's context, says the endpoint (Too much)"},
		{401, `{"error":{"message":"Incorrect key ` + testKey + `"}}`, "(check the key): Incorrect key"},
		{402, `{"error":{"code":402,"message":"no credit"}}`, "HTTP 402: no credit"},
		{404, `{"error":"no such model"}`, "/v1): no such model"},
		{503, "busy " + testKey, "HTTP 503: busy"},
	} {
		model := serveModel(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		reply, err := model.Ask(t.Context(), question, nil)
		if reply.Text != "" || err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("%.200q gave %.20q, %v; want %q", c.body, reply.Text, err, c.want)
		}
	}
}

func TestAPromptIsNeverCut(t *testing.T) {
	prompt := Prompt{User: strings.Repeat("something ", 3000)}
	for _, c := range []struct {
		context, read int
		want          string
	}{
		{2900, 3000, "tokens, and small takes 2900"},
		{16_000, 2500, "read only 2500"},
		{16_000, 4096, "read only 4096"},
		{16_000, 3010, ""},
	} {
		model := serveModel(t, answering(delta("ok"), finish("stop"), event(fmt.Sprintf(`{"usage":{"prompt_tokens":%d}}`, c.read))))
		model.Context = c.context
		_, err := model.Ask(t.Context(), prompt, nil)
		if (err == nil) != (c.want == "") || err != nil && (!errors.Is(err, ErrTooLong) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestRefusedFieldsAreDroppedAndRemembered(t *testing.T) {
	bodies := make(chan string, 9)
	model := serveModel(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		for _, field := range []string{"response_format", "stream_options"} {
			if strings.Contains(string(body), field) {
				http.Error(w, `{"error":{"message":"Unsupported","param":"`+field+`"}}`, http.StatusBadRequest)
				return
			}
		}
		fmt.Fprint(w, delta("{}"), finish("stop"))
	})
	prompt := Prompt{User: "U", Schema: json.RawMessage(`{"type":"object","b":1,"a":2}`), Images: [][]byte{[]byte("\xff\xd8\xff")}}
	if _, err := model.Ask(t.Context(), prompt, nil); err == nil || !strings.Contains(err.Error(), "takes no pictures") {
		t.Errorf("got %v", err)
	}
	model.Images = true
	for _, requests := range []int{3, 4} {
		if reply, err := model.Ask(t.Context(), prompt, nil); reply.Text != "{}" || err != nil || len(bodies) != requests {
			t.Fatalf("got %+v, %v after %d requests", reply, err, len(bodies))
		}
	}
	if first := <-bodies; !strings.Contains(first, `"schema":{"type":"object","b":1,"a":2}`) || !strings.Contains(first, `"url":"data:image/jpeg;base64,/9j/"`) {
		t.Errorf("sent %s", first)
	}
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		status        int
		header, value string
		calls         int32
		want          string
	}{
		{429, "Retry-After", "0.001", 3, "ok"},
		{408, "Retry-After-Ms", "1", 3, "ok"},
		{409, "Retry-After", "0", 3, "ok"},
		{502, "Retry-After", time.Unix(0, 0).UTC().Format(http.TimeFormat), 3, "ok"},
		{429, "Retry-After", "3600", 1, "try again in 1h"},
		{500, "X-Should-Retry", "false", 1, "HTTP 500"},
		{400, "Retry-After", "0", 1, "HTTP 400"},
	} {
		var calls atomic.Int32
		model := serveModel(t, func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1) < 3 {
				w.Header().Set(c.header, c.value)
				w.WriteHeader(c.status)
				return
			}
			fmt.Fprint(w, delta("ok"), finish("stop"))
		})
		if reply, err := model.Ask(t.Context(), question, nil); !strings.Contains(fmt.Sprint(reply.Text, err), c.want) || calls.Load() != c.calls {
			t.Errorf("%+v gave %q, %v after %d calls", c, reply.Text, err, calls.Load())
		}
	}
}

func TestCancellingEndsTheRequest(t *testing.T) {
	model := serveModel(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, delta("start"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := model.Ask(ctx, question, func(Reply) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
