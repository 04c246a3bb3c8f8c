package demo

import (
	"embed"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
)

//go:embed assets
var assets embed.FS

// handler returns a page to show, or nil once it has moved the visitor on.
type handler func(w http.ResponseWriter, r *http.Request, v visit) templ.Component

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if page := h(w, r, readVisit(r)); page != nil {
		_ = page.Render(r.Context(), w) // It fails only when the visitor has left.
	}
}

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /assets/", http.FileServerFS(assets))
	for pattern, h := range map[string]handler{
		"GET /{$}": showProducts, "GET /cart": showCart, "POST /cart": changeCart,
		"GET /login": showLogin, "POST /login": signIn, "POST /logout": signOut,
		"GET /checkout": showCheckout, "POST /checkout": placeOrder, "GET /thanks": showThanks,
	} {
		mux.Handle(pattern, h)
	}
	return mux
}

func showProducts(_ http.ResponseWriter, r *http.Request, v visit) templ.Component {
	return productsPage(v, r.FormValue("q"), search(r.FormValue("q")))
}

func showCart(_ http.ResponseWriter, _ *http.Request, v visit) templ.Component { return cartPage(v) }

func changeCart(w http.ResponseWriter, r *http.Request, v visit) templ.Component {
	next := "/cart"
	if id := r.FormValue("add"); id != "" {
		v.Cart[id]++
		next = "/"
		if query := r.FormValue("q"); query != "" {
			next += "?q=" + url.QueryEscape(query)
		}
	}
	delete(v.Cart, r.FormValue("remove"))
	v.moveOn(w, r, next)
	return nil
}

func showLogin(_ http.ResponseWriter, _ *http.Request, v visit) templ.Component {
	return loginPage(v, "", "")
}

func signIn(w http.ResponseWriter, r *http.Request, v visit) templ.Component {
	email := r.FormValue("email")
	if !strings.EqualFold(email, demoEmail) || r.FormValue("password") != demoPassword {
		w.WriteHeader(http.StatusUnprocessableEntity)
		return loginPage(v, email, "Wrong email or password.")
	}
	v.SignedIn = true
	v.moveOn(w, r, "/")
	return nil
}

func signOut(w http.ResponseWriter, r *http.Request, _ visit) templ.Component {
	visit{}.moveOn(w, r, "/")
	return nil
}

func showCheckout(_ http.ResponseWriter, _ *http.Request, v visit) templ.Component {
	if v.Cart.count() == 0 {
		return cartPage(v)
	}
	return checkoutPage(v, "")
}

func placeOrder(w http.ResponseWriter, r *http.Request, v visit) templ.Component {
	if v.Cart.count() == 0 {
		return cartPage(v)
	}
	if strings.TrimSpace(r.FormValue("name")) == "" || strings.TrimSpace(r.FormValue("address")) == "" {
		w.WriteHeader(http.StatusUnprocessableEntity)
		return checkoutPage(v, "We need a name and an address.")
	}
	receipt := url.Values{"total": {v.Cart.sum().String()}}
	for _, field := range []string{"name", "delivery", "gift"} {
		receipt.Set(field, r.FormValue(field))
	}
	v.Cart = nil
	v.moveOn(w, r, "/thanks?"+receipt.Encode())
	return nil
}

func showThanks(_ http.ResponseWriter, r *http.Request, v visit) templ.Component {
	return thanksPage(v, r.URL.Query())
}
