// Package gate stands in front of every route of the workbench, which runs bash for whoever gets in.
package gate

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
)

// Gate admits the holder of one token, on one loopback port.
type Gate struct {
	hosts       []string
	token       string
	ticket      string
	ticketSpent atomic.Bool
}

// New makes a gate with a fresh token.
func New(port int) *Gate {
	return &Gate{
		hosts: []string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)},
		token: rand.Text(), ticket: rand.Text(),
	}
}

// Token is the secret that every request must bring. It never goes in a cookie, since cookies ignore ports.
func (g *Gate) Token() string { return g.token }

// URL is the workbench's address, token included.
func (g *Gate) URL() string { return "http://" + g.hosts[0] + "/?token=" + g.token }

// OneTimeURL leads to URL once. It is for a command line, which other users of the machine can read.
func (g *Gate) OneTimeURL() string { return "http://" + g.hosts[0] + "/?ticket=" + g.ticket }

// IsBearer reports whether an Authorization header holds the token.
func (g *Gate) IsBearer(header string) bool { return equal(header, "Bearer "+g.token) }

// Check is the middleware.
func (g *Gate) Check(c *fiber.Ctx) error {
	setPolicies(c)
	// The raw header: Fiber's Hostname believes X-Forwarded-Host.
	host := string(c.Request().Header.Host())
	if !slices.Contains(g.hosts, host) {
		return fiber.NewError(fiber.StatusForbidden, "The workbench answers only at "+strings.Join(g.hosts, " and ")+".")
	}
	if !isOwnRequest(c, host) {
		return fiber.NewError(fiber.StatusForbidden, "The workbench takes no requests from other sites or ports.")
	}
	if equal(c.Query("ticket"), g.ticket) && !g.ticketSpent.Swap(true) {
		return c.Redirect(g.URL())
	}
	if !equal(c.Query("token"), g.token) && !g.IsBearer(c.Get(fiber.HeaderAuthorization)) {
		return fiber.NewError(fiber.StatusUnauthorized, "The token is missing or out of date. Open the whole address that reel printed when it started.")
	}
	return c.Next()
}

// isOwnRequest refuses what another origin's page sends. A link from there is fine: it shows that page nothing.
func isOwnRequest(c *fiber.Ctx, host string) bool {
	if origin := c.Get(fiber.HeaderOrigin); origin != "" {
		return origin == "http://"+host
	}
	return slices.Contains([]string{"", "none", "same-origin"}, c.Get("Sec-Fetch-Site")) || c.Get("Sec-Fetch-Dest") == "document"
}

func equal(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func setPolicies(c *fiber.Ctx) {
	// xterm.js writes style elements, and takes no nonce.
	c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "+
		"img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	c.Set(fiber.HeaderReferrerPolicy, "no-referrer")
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderCacheControl, "no-store")
	c.Set("Cross-Origin-Opener-Policy", "same-origin")
	c.Set("Cross-Origin-Resource-Policy", "same-origin")
}
