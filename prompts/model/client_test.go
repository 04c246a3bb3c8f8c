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
)

const testKey = "sk-test-0123456789"

func serveModel(t *testing.T, handler http.HandlerFunc) Model {
	t.Setenv("REEL_HOME", t.TempDir())
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Model{Name: "small", BaseURL: server.URL + "/v1", APIKey: testKey}
}

func delta(content string) string {
	text, _ := json.Marshal(content)
	return fmt.Sprintf(`data: {"choices":[{"delta":{"content":%s},"finish_reason":null}]}`+"\n\n", text)
}

func finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\ndata: [DONE]\n\n"
}

func ignore(string) {}

func TestChatSendsThePortableRequestAndStreams(t *testing.T) {
	firstSeen := make(chan struct{})
	model := serveModel(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		want := `{"model":"small","messages":[{"role":"system","content":"S"},{"role":"user","content":"U"}],"stream":true}`
		if string(body) != want || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("got %s %s %v", r.URL, body, r.Header)
		}
		fmt.Fprint(w, strings.Repeat(": PROCESSING\n\n", 500), `data:{"choices":[{"delta":{"reasoning":"hm"}}]}`+"\r\n\r\n", delta("é"))
		w.(http.Flusher).Flush()
		<-firstSeen
		fmt.Fprint(w, `data: {"choices":[]}`+"\n\n", delta(strings.Repeat("x", 100000)), finish("stop"))
	})
	reply, err := model.Chat(t.Context(), "S", "U", func(reply string) {
		if reply == "é" {
			close(firstSeen)
		}
	})
	if err != nil || reply != "é"+strings.Repeat("x", 100000) {
		t.Errorf("got %.20q, %v", reply, err)
	}
}

func TestBadRepliesAreErrorsWithoutTheKey(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "", "is empty"},
		{200, delta(" \n") + finish("stop"), "is empty"},
		{200, "<html>a web page</html>", "check its address"},
		{200, delta("half"), "cut off"},
		{200, delta("half") + "data: [DONE]\n\n", "cut off"},
		{200, delta("half") + finish("length"), "length limit"},
		{200, delta("half") + finish("content_filter"), "content_filter"},
		{200, delta("half") + `data: {"error":{"message":"overloaded ` + testKey + `"}}` + "\n\n", "overloaded"},
		{200, delta("half") + `data: {"id":"1","error":{"code":502,"message":"down ` + testKey + `"}}` + "\n\n" + finish("stop"), "down"},
		{200, delta("half") + `data: {"x_groq":{"error":"over capacity"}}` + "\n\n" + finish("stop"), "over capacity"},
		{200, `data: [{"error":{"message":"quota"}}]` + "\n\n", "quota"},
		{200, delta("half") + `data: {"error":"out of memory"}` + "\n\n", "reported an error"},
		{401, `{"error":{"message":"Incorrect key ` + testKey + `"}}`, "OPENAI_API_KEY): Incorrect key"},
		{404, `{"error":"no such model"}`, "no such model"},
		{503, "busy " + testKey, "HTTP 503: busy"},
	} {
		model := serveModel(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		reply, err := model.Chat(t.Context(), "S", "U", ignore)
		if reply != "" || err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("%q gave %q, %v; want %q", c.body, reply, err, c.want)
		}
	}
}

func TestChatRetries(t *testing.T) {
	var calls atomic.Int32
	model := serveModel(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) < 3 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		fmt.Fprint(w, delta("ok"), finish("stop"))
	})
	if reply, err := model.Chat(t.Context(), "S", "U", ignore); reply != "ok" || err != nil {
		t.Errorf("got %q, %v", reply, err)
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
	if _, err := model.Chat(ctx, "S", "U", func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
