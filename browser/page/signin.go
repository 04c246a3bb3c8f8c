package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"reel/browser/secret"
	"reel/browser/selector"
)

// SignIn is a login, which is typed only on the origin of URL. A zero selector leaves it to Reel to find the element.
type SignIn struct {
	URL, Username, Password              string
	UsernameField, PasswordField, Submit selector.Selector
}

// signInView is what one document shows of a login; see inpage/src/signin.ts.
type signInView struct {
	Origin, Refusal                string
	IsHome, AsksPassword, AsksCode bool
	Name, Password                 int
}

// signInForm holds the fields that are there, all on the saved origin.
type signInForm struct{ name, password handle }

// restless is how long a page that never stops loading must look the same to be believed.
const restless = 2 * time.Second

// SignIn fills and sends a login form of one or two steps, and waits until the site has taken the login.
func (p *Page) SignIn(ctx context.Context, login SignIn) (err error) {
	p.LeaveFrames()
	form, err := p.fillSignIn(ctx, login, true)
	if err == nil && form.password.doc == nil {
		if err = p.sendSignIn(ctx, login.Submit, form.name); err == nil {
			form, err = p.fillSignIn(ctx, login, false)
		}
	}
	before := p.host.Log.latest()
	if err == nil {
		err = p.sendSignIn(ctx, login.Submit, form.password)
	}
	if err == nil {
		err = p.awaitSignedIn(ctx, login, before)
	}
	if field := form.password; err != nil && field.doc != nil {
		field.doc.start("signInFill", field.node, "") // No later command is to find the password there.
	}
	return err
}

// fillSignIn fills what the page asks for, which in a first step may be only the name.
func (p *Page) fillSignIn(ctx context.Context, login SignIn, isFirst bool) (form signInForm, err error) {
	start := time.Now()
	err = p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		found, err := p.findSignIn(ctx, login)
		var waiting *notYetError
		// The field for the password may only be late.
		isFirstStep := errors.As(err, &waiting) && isFirst && found.name.doc != nil && p.isAtRest(start)
		if err != nil && !isFirstStep {
			return err
		}
		if isFirst && !login.UsernameField.IsZero() && found.name.doc == nil {
			return &notYetError{reason: "no field for the name matches " + login.UsernameField.Text}
		}
		form = found
		p.noteAction()
		if name := form.name; name.doc != nil {
			if err := name.doc.call(ctx, nil, "signInFill", name.node, login.Username); err != nil || isFirstStep {
				return err
			}
		}
		return form.password.doc.call(ctx, nil, "signInFill", form.password.node, login.Password)
	})
	return form, err
}

func (p *Page) isAtRest(since time.Time) bool {
	return locked(p, func() bool { return p.main.request == "" && (!p.traffic.isBusy() || time.Since(since) > restless) })
}

// findSignIn fails unless there is a field for the password. One for the name comes back either way.
func (p *Page) findSignIn(ctx context.Context, login SignIn) (form signInForm, err error) {
	top, err := p.documentOf(ctx, p.main)
	var view signInView
	if err == nil {
		err = top.call(ctx, &view, "signInForm", login.URL)
	}
	if err != nil {
		return form, err
	}
	if !view.IsHome {
		return form, notAtHome("the page is at "+cmp.Or(OriginOf(p.URL()), p.URL()), login)
	}
	problem := error(&notYetError{reason: cmp.Or(saying(view.Refusal),
		"the page has no field for a password; the session may be signed in already, or --password-selector can name the field")})
	for d, view := range p.signInViews(ctx, login) {
		switch {
		case !view.IsHome && view.AsksPassword:
			problem = notAtHome("the form is in a frame of "+view.Origin, login)
		case view.IsHome && view.Password != 0 && form.password.doc == nil:
			form = signInForm{d.handleIfAny(view.Name), handle{d, view.Password}}
		case view.IsHome && form == signInForm{}:
			form.name = d.handleIfAny(view.Name)
		}
	}
	var waiting *notYetError
	if !login.PasswordField.IsZero() {
		var beside handle
		if form.password, beside, problem = p.signInField(ctx, login, login.PasswordField, true); problem == nil {
			form.name = beside
		}
	}
	if !login.UsernameField.IsZero() {
		if form.name, _, err = p.signInField(ctx, login, login.UsernameField, false); err != nil && !errors.As(err, &waiting) {
			return form, err
		}
	}
	if form.password.doc == nil {
		return form, problem
	}
	return form, nil
}

func notAtHome(where string, login SignIn) error {
	return &notYetError{reason: fmt.Sprintf("%s, and the login is typed only on %s", where, OriginOf(login.URL))}
}

func saying(refusal string) string {
	if refusal == "" {
		return ""
	}
	return fmt.Sprintf("the page says %q", refusal)
}

func (d *document) handleIfAny(node int) handle {
	if node == 0 {
		return handle{}
	}
	return handle{d, node}
}

// signInViews asks each document that answers, the top one first.
func (p *Page) signInViews(ctx context.Context, login SignIn) iter.Seq2[*document, signInView] {
	return func(yield func(*document, signInView) bool) {
		documents := p.documents(ctx)
		if top := slices.IndexFunc(documents, func(d *document) bool { return d.frame == p.main }); top > 0 {
			documents[0], documents[top] = documents[top], documents[0]
		}
		for _, d := range documents {
			var view signInView
			if d.call(ctx, &view, "signInForm", login.URL) == nil && !yield(d, view) {
				return
			}
		}
	}
}

// signInField is the field that a selector names, with the one for the name that goes with it.
func (p *Page) signInField(ctx context.Context, login SignIn, sel selector.Selector, isPassword bool) (field, name handle, err error) {
	var found struct {
		signInView
		Node int
	}
	d, err := p.follow(ctx, sel, func(ctx context.Context, d *document, query selector.Selector) error {
		return d.call(ctx, &found, "signInField", query, login.URL, isPassword)
	})
	if err != nil {
		return field, name, err
	}
	if !found.IsHome {
		return field, name, notAtHome(sel.Text+" is in a frame of "+found.Origin, login)
	}
	return handle{d, found.Node}, d.handleIfAny(found.Name), nil
}

// sendSignIn submits the form of the field that was filled last. The first of two steps may have another button than the named one.
func (p *Page) sendSignIn(ctx context.Context, button selector.Selector, field handle) error {
	press := func(name string) error {
		var key Chord
		_ = key.UnmarshalText([]byte(name))
		return p.Keys(ctx, key, true, true)
	}
	if err := press("End"); err != nil { // Some forms look at their fields only when a key comes up.
		return err
	}
	if !button.IsZero() {
		if _, isPassword, err := p.ValueOf(ctx, field.selector()); err != nil || isPassword || p.WaitElement(WithTimeout(ctx, 0), button, "visible") == nil {
			return p.Click(ctx, button, 1)
		}
	}
	var node int
	if err := field.doc.call(ctx, &node, "signInButton", field.node); err != nil {
		return err
	}
	if node == 0 {
		return press("Enter")
	}
	return p.Click(ctx, field.doc.selectorFor(node), 1)
}

// awaitSignedIn waits until the form has gone for good. Requests after the one numbered before are the login's.
func (p *Page) awaitSignedIn(ctx context.Context, login SignIn, before int) error {
	start, lastAsked := time.Now(), time.Now()
	return p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		sent, waiting, err := p.answerTo(login, before)
		var refusal string
		var asksPassword, asksCode, sawTop bool
		for d, view := range p.signInViews(ctx, login) {
			if sawTop = sawTop || d.frame == p.main; view.IsHome || d.frame == p.main {
				refusal, asksPassword, asksCode = cmp.Or(refusal, saying(view.Refusal)), asksPassword || view.AsksPassword, asksCode || view.AsksCode
			}
		}
		switch dialog := p.Dialog(); {
		case dialog != nil:
			return &DialogError{Dialog: *dialog}
		case err != nil:
			return errors.New(strings.TrimSuffix(err.Error()+"; "+refusal, "; "))
		case waiting || !sawTop:
			lastAsked = time.Now()
			return &notYetError{reason: "the site has not answered"}
		case asksCode:
			return errors.New("the site now asks for a one-time code, which you can fill in on the page")
		case refusal != "" && sent && p.isAtRest(start): // Before that, it may be left from an earlier try.
			return errors.New(refusal)
		case asksPassword || refusal != "":
			lastAsked = time.Now()
			return &notYetError{reason: cmp.Or(refusal, "the page still asks for a password; it may be wrong, or --submit-selector can name the button")}
		case !p.isAtRest(lastAsked):
			return &notYetError{reason: "the page is still loading"}
		}
		return nil
	})
}

// answerTo looks at the last request that carried the password, and the last that was for the tab's page.
func (p *Page) answerTo(login SignIn, before int) (sent, waiting bool, err error) {
	spellings := secret.Spellings(login.Password)
	requests := p.host.Log.Requests(false)
	slices.Reverse(requests)
	for _, matters := range []func(Request) bool{
		func(r Request) bool {
			return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(r.PostData, spelling) })
		},
		func(r Request) bool { return r.ResourceType == "Document" && r.frame == p.main.id },
	} {
		at := slices.IndexFunc(requests, func(r Request) bool { return r.serial > before && matters(r) })
		if at < 0 {
			continue
		}
		sent = true
		switch r := requests[at]; {
		case r.Response.Status >= http.StatusBadRequest:
			return true, false, fmt.Errorf("the site answered with status %d", r.Response.Status)
		case r.Response.Status == 0 && r.Failure != "" && r.Failure != "net::ERR_ABORTED":
			return true, false, fmt.Errorf("the request failed: %s", r.Failure)
		case r.Response.Status == 0 && r.Failure == "":
			waiting = waiting || locked(p, func() bool { return p.traffic.open[r.ID] != nil })
		}
	}
	return sent, waiting, nil
}
