package session

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/page"
)

// Answer is what a server said to one request. A redirect is not followed.
type Answer struct {
	Status int
	Header http.Header
	HTML   string // the body, if it was asked for and is a page
}

// Probe asks for addresses one at a time, as the session's tabs would, and shows none of them. It navigates an unlisted
// tab and stops at the answer's headers, so cookies, proxy and logins apply, CORS does not, and no script runs.
type Probe struct {
	session *Session
	tab     *devtools.Target
	paused  atomic.Pointer[chan pausedProbe] // where the question under way hears of its request
}

type pausedProbe struct {
	pausedRequest
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []proto.FetchHeaderEntry
}

// WithProbe lends work a Probe.
func (s *Session) WithProbe(ctx context.Context, work func(*Probe)) error {
	return s.withHelper(ctx, func(helper *page.Page) error {
		probe := &Probe{session: s, tab: helper.Target()}
		s.answerChallenges(probe.tab)
		devtools.On(probe.tab, probe.onPaused)
		for _, setting := range s.settings() {
			probe.tab.Start(setting.request)
		}
		probe.tab.Start(proto.NetworkSetCacheDisabled{CacheDisabled: true})
		probe.tab.Start(proto.NetworkSetBypassServiceWorker{Bypass: true})
		stages := []*proto.FetchRequestPattern{{RequestStage: proto.FetchRequestStageRequest}, {RequestStage: proto.FetchRequestStageResponse}}
		if err := helper.Call(ctx, proto.FetchEnable{Patterns: stages, HandleAuthRequests: true}, nil); err != nil {
			return err
		}
		helper.Answers(ctx) // A navigation must not overtake a new tab's set-up.
		work(probe)
		return nil
	})
}

func (p *Probe) onPaused(e pausedProbe) {
	if listener := p.paused.Load(); listener != nil && e.ResourceType == "Document" {
		select {
		case *listener <- e:
			return
		default:
		}
	}
	p.drop(e)
}

func (p *Probe) drop(e pausedProbe) {
	p.tab.Start(proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
}

// Ask makes one request.
func (p *Probe) Ask(ctx context.Context, method, address string, wantsHTML bool) (Answer, error) {
	if err := p.session.admit(address); err != nil {
		return Answer{}, err
	}
	paused := make(chan pausedProbe, 8)
	p.paused.Store(&paused)
	defer p.paused.Store(nil)
	navigation := p.tab.Start(proto.PageNavigate{URL: address})
	defer func() {
		// The next question must not meet this one's request.
		if navigation.Wait(ctx, nil) != nil {
			p.tab.Start(proto.PageStopLoading{})
		}
	}()
	var own proto.FetchRequestID
	for {
		select {
		case <-ctx.Done():
			return Answer{}, context.Cause(ctx)
		case <-navigation.Done():
			return unpausedAnswer(ctx, navigation)
		case e := <-paused:
			switch {
			case e.ResponseStatusCode == 0 && e.ResponseErrorReason == "":
				if own = e.RequestID; !p.send(e, method) {
					return Answer{Status: http.StatusOK}, nil
				}
			case e.RequestID != own:
				p.drop(e)
			case e.ResponseErrorReason != "": // The navigation's own error says more.
				p.tab.Start(proto.FetchContinueRequest{RequestID: e.RequestID})
			default:
				return p.read(ctx, e, wantsHTML)
			}
		}
	}
}

// send treats a request as the session does, unless a route answers it.
func (p *Probe) send(e pausedProbe, method string) (sent bool) {
	request := locked(p.session, func() proto.Request { return p.session.network.answer(e.pausedRequest) })
	switch onward := request.(type) {
	case proto.FetchFulfillRequest:
		p.drop(e)
		return false
	case proto.FetchContinueRequest:
		onward.Method = method
		request = onward
	}
	p.tab.Start(request)
	return true
}

func (p *Probe) read(ctx context.Context, e pausedProbe, wantsHTML bool) (Answer, error) {
	defer p.drop(e)
	answer := Answer{Status: e.ResponseStatusCode, Header: http.Header{}}
	for _, header := range e.ResponseHeaders {
		answer.Header.Add(header.Name, header.Value)
	}
	if !wantsHTML || answer.Status != http.StatusOK || !strings.Contains(strings.ToLower(answer.Header.Get("Content-Type")), "html") {
		return answer, nil
	}
	var body proto.FetchGetResponseBodyResult
	err := p.tab.Call(ctx, proto.FetchGetResponseBody{RequestID: e.RequestID}, &body)
	if answer.HTML = body.Body; err == nil && body.Base64Encoded {
		var decoded []byte
		decoded, err = base64.StdEncoding.DecodeString(body.Body)
		answer.HTML = string(decoded)
	}
	return answer, err
}

// unpausedAnswer is for a navigation that ended with no answer to stop at: it failed, or the browser listed a folder.
func unpausedAnswer(ctx context.Context, navigation *devtools.Reply) (Answer, error) {
	var outcome proto.PageNavigateResult
	switch err := navigation.Wait(ctx, &outcome); {
	case errors.As(err, new(*devtools.Error)):
		return Answer{}, errors.New("not an address that the browser can open")
	case err != nil:
		return Answer{}, err
	case outcome.ErrorText != "":
		return Answer{}, errors.New(outcome.ErrorText)
	}
	return Answer{Status: http.StatusOK}, nil
}
