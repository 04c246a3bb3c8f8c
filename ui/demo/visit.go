package demo

import (
	"net/http"
	"net/url"
	"strconv"
)

const (
	cookieName   = "reel_demo"
	demoEmail    = "demo@example.com"
	demoPassword = "trail-mix-42"
	mostOfAKind  = 99
)

// visit is all that the shop knows of a visitor. It lives in a session cookie, so it outlasts the server.
// The shop guards nothing, and so signs nothing.
type visit struct {
	SignedIn bool
	Cart     cart
}

func readVisit(r *http.Request) visit {
	v := visit{Cart: cart{}}
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return v
	}
	values, _ := url.ParseQuery(cookie.Value)
	v.SignedIn = values.Has("signed-in")
	for _, p := range catalogue {
		count, _ := strconv.Atoi(values.Get(p.ID))
		v.Cart[p.ID] = min(count, mostOfAKind)
	}
	return v
}

// moveOn keeps the visit and sends the visitor to another page.
func (v visit) moveOn(w http.ResponseWriter, r *http.Request, path string) {
	values := url.Values{}
	if v.SignedIn {
		values.Set("signed-in", "1")
	}
	for _, line := range v.Cart.lines() {
		values.Set(line.ID, strconv.Itoa(line.Count))
	}
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: values.Encode(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, path, http.StatusSeeOther)
}
