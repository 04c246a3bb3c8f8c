package demo

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"reel/browser/home"
	"reel/scripts/library"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startShop(t *testing.T) *Shop {
	shop := must(Start())
	t.Cleanup(func() { _ = shop.Close() })
	return shop
}

func TestShoppingAcrossARestart(t *testing.T) {
	t.Setenv("REEL_HOME", t.TempDir())
	shop := startShop(t)
	visitor := &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{DisableKeepAlives: true}}
	expect := func(method, path, form, want string) {
		t.Helper()
		request := must(http.NewRequest(method, shop.URL+path, strings.NewReader(form)))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := visitor.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if page := string(must(io.ReadAll(response.Body))); !strings.Contains(page, want) {
			t.Errorf("%s %s %s has no %q:\n%s", method, path, form, want, page)
		}
	}
	expect("GET", "/?q=COFFEE", "", "“COFFEE”: 2")
	expect("GET", "/?q="+url.QueryEscape("<b>"), "", "“&lt;b&gt;”: 0")
	expect("GET", "/checkout", "", "Your cart is empty")
	expect("POST", "/login", "email="+demoEmail+"&password=wrong", "Wrong email or password")
	expect("POST", "/login", "email="+demoEmail+"&password="+demoPassword, "Signed in as")
	for _, id := range []string{"mug", "mug", "kettle", "tent", "unknown"} {
		expect("POST", "/cart", "q=tea&add="+id, "“tea”: 1")
	}

	_ = shop.Close()
	shop = startShop(t)
	expect("GET", "/", "", "Signed in as")
	expect("POST", "/cart", "remove=tent", "$57.50")
	expect("POST", "/checkout", "name=+&address=here", "We need a name")
	expect("POST", "/checkout", "name=N&address=here&delivery=Express&gift=on", "$57.50, Express (gift wrapped)")
	expect("GET", "/cart", "", "Your cart is empty")
	expect("POST", "/logout", "", `href="/login"`)
}

func TestASecondShopTakesAnotherPort(t *testing.T) {
	t.Setenv("REEL_HOME", t.TempDir())
	if first, second := startShop(t), startShop(t); first.URL == second.URL || !strings.HasPrefix(second.URL, "http://127.0.0.1:") {
		t.Errorf("got %s and %s", first.URL, second.URL)
	}
}

func TestExamplesAreSeededOnceAndOnlyIntoAnEmptyFolder(t *testing.T) {
	for own, want := range []int{3, 1} {
		t.Setenv("REEL_HOME", t.TempDir())
		scripts := must(library.Open(home.Path("scripts")))
		if own > 0 {
			must(scripts.Create("mine", ""))
		}
		for _, want := range []int{want, 0} {
			if err := Seed(scripts); err != nil || len(must(scripts.List())) != want {
				t.Errorf("got %v, %v; want %d scripts", must(scripts.List()), err, want)
			}
			for _, script := range must(scripts.List()) {
				if err := scripts.Delete(script.Name); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
