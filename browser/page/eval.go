package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// Value is the result of a script: JSON, or the spelling of a value that JSON lacks, such as undefined.
type Value struct {
	JSON           json.RawMessage
	Unserializable string
}

type evaluation struct {
	Result struct {
		Type, UnserializableValue, Description string
		ObjectID                               proto.RuntimeRemoteObjectID
		Value                                  json.RawMessage
	}
	ExceptionDetails *proto.RuntimeExceptionDetails
}

// EvalError is an exception from a script that the user gave.
type EvalError struct{ Text string }

func (e *EvalError) Error() string { return "Evaluation error: " + e.Text }

// pageWorld waits for the page's own world in the current frame.
func (p *Page) pageWorld(ctx context.Context) (target *devtools.Target, world string, err error) {
	err = p.retry(ctx, ActionTimeout, func(context.Context) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		f := p.current
		target, world = f.target, f.pageWorld
		switch {
		case p.obstacle() != nil:
			return p.obstacle()
		case p.frames[f.id] != f:
			return errFrameGone
		case world == "" && f != p.main: // The main frame's is the default.
			return &notYetError{reason: "the frame runs no scripts"}
		case f == p.main:
			world = ""
		}
		return nil
	})
	return target, world, err
}

// Eval runs a script in the page's own world, as its console would: await works, and const can be declared again.
func (p *Page) Eval(ctx context.Context, script string) (Value, error) {
	ctx, cancel := Bound(ctx)
	defer cancel()
	value, err := p.evaluate(ctx, script, "function(){return this}")
	p.noteAction()
	if errors.Is(err, errReplaced) {
		err = errors.New("the page navigated before the script finished")
	}
	return value, err
}

// PushState changes the route of a single-page application without loading a document.
func (p *Page) PushState(ctx context.Context, url string) error {
	// Next.js fetches a route only through its router; the others listen for popstate.
	const script = `(async url => {
		if (typeof window.next?.router?.push == "function") return void await next.router.push(url);
		history.pushState(null, "", url);
		dispatchEvent(new PopStateEvent("popstate", {state: null}));
	})(%s)`
	quoted, _ := json.Marshal(url)
	p.LeaveFrames()
	_, err := p.Eval(ctx, fmt.Sprintf(script, quoted))
	var failure *EvalError
	if errors.As(err, &failure) && strings.HasPrefix(failure.Text, "SecurityError") {
		return fmt.Errorf("%s is not on the origin of %s; `open` goes there", url, p.URL())
	}
	return unlessDialog(err)
}

// evaluate runs script and, if it gives an object, the function finish on that.
func (p *Page) evaluate(ctx context.Context, script, finish string) (Value, error) {
	target, world, err := p.pageWorld(ctx)
	if err != nil {
		return Value{}, err
	}
	programOf(ctx).input()
	var answer evaluation
	err = p.await(ctx, target.Start(proto.RuntimeEvaluate{
		Expression: script, UniqueContextID: world, ReplMode: true, AwaitPromise: true, UserGesture: true,
	}), &answer)
	if object := answer.Result.ObjectID; err == nil && answer.ExceptionDetails == nil && object != "" {
		defer target.Start(proto.RuntimeReleaseObject{ObjectID: object})
		answer = evaluation{}
		err = p.await(ctx, target.Start(proto.RuntimeCallFunctionOn{
			ObjectID: object, FunctionDeclaration: finish, AwaitPromise: true, ReturnByValue: true,
		}), &answer)
	}
	var refusal *devtools.Error
	switch result := answer.Result; {
	case errors.As(err, &refusal) && strings.HasPrefix(refusal.Message, "Object"):
		return Value{}, &EvalError{"the result cannot be turned into JSON: " + refusal.Message}
	case err != nil:
		return Value{}, p.asReplaced(err)
	case answer.ExceptionDetails != nil:
		return Value{}, &EvalError{exceptionText(answer.ExceptionDetails)}
	case result.Value != nil:
		return Value{JSON: result.Value}, nil
	case result.UnserializableValue != "":
		return Value{Unserializable: result.UnserializableValue}, nil
	default:
		return Value{Unserializable: "undefined"}, nil
	}
}

// WaitTruthy waits until an expression, or the function that it is, gives a truthy value.
func (p *Page) WaitTruthy(ctx context.Context, expression string) (value Value, err error) {
	const finish = "async function(){const v=await(typeof this=='function'?this():this);return v instanceof Object?true:v}"
	err = p.retry(ctx, LongTimeout, func(ctx context.Context) (err error) {
		value, err = p.evaluate(ctx, expression, finish)
		var failure *EvalError
		if errors.As(err, &failure) && !strings.HasPrefix(failure.Text, "SyntaxError") {
			return &notYetError{reason: failure.Error()} // What it reads may not exist yet.
		}
		switch text := string(value.JSON) + value.Unserializable; text {
		case "false", "null", "undefined", "0", "-0", "0n", `""`, "NaN":
			return &notYetError{reason: fmt.Sprintf("the expression gives %s", text)}
		}
		return err
	})
	return value, asWait(err)
}
