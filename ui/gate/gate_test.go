package gate_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gofiber/fiber/v2"

	"reel/ui/gate"
)

func TestTheOneTimeAddressWorksOnce(t *testing.T) {
	entrance := gate.New(4000)
	app := fiber.New()
	app.Use(entrance.Check)
	for _, want := range []string{entrance.URL(), ""} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, entrance.OneTimeURL(), nil)
		request.RequestURI = "" // as a client sends it, with a Host header
		response, err := app.Test(request, -1)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if got := response.Header.Get("Location"); got != want {
			t.Errorf("led to %q with status %d, want %q", got, response.StatusCode, want)
		}
	}
}
