package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"reel/browser/command"
	"reel/browser/cookiefile"
	"reel/browser/page"
	"reel/browser/session"
)

type setCookieArgs struct {
	Name     string  `arg:"name,optional"`
	Value    *string `arg:"value,optional" secret:"yes"`
	File     string  `flag:"--curl" value:"file" help:"Take the cookies from a JSON list, a cookies.txt, a copied cURL command or a Cookie header"`
	URL      string  `flag:"--url" value:"url" help:"The address that they belong to; the current page's unless given"`
	Domain   string  `flag:"--domain" value:"domain" help:"Or their domain"`
	Path     string  `flag:"--path" value:"path" help:"Their path"`
	HTTPOnly bool    `flag:"--http-only,--httpOnly" help:"Hide them from scripts"`
	Secure   bool    `flag:"--secure" help:"Send them only over HTTPS"`
	SameSite string  `flag:"--same-site,--sameSite" oneof:"Strict|Lax|None" help:"When other sites may send them"`
	Expires  float64 `flag:"--expires" value:"seconds" help:"When they end, in Unix time"`
}

func cookieCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{Name: "cookies", Aliases: []string{"cookies get"}, Summary: "List the session's cookies", Category: "state", PrivateOutput: true, PageText: true},
			func(ctx context.Context, c *call, _ none) (result, error) {
				c.Page.AwaitCookies(ctx)
				cookies, err := c.Session.Cookies(ctx)
				return command.Lines(linesOf(cookies, func(cookie session.Cookie) string { return cookie.Name + "=" + cookie.Value }), fields{"cookies": cookies}), err
			}),
		command.Define(spec{Name: "cookies set", Summary: "Set a cookie, or those of a file", Category: "state"}, setCookies),
		command.Define(spec{Name: "cookies clear", Summary: "Remove all cookies", Category: "state"}, func(ctx context.Context, c *call, _ none) (result, error) {
			c.Page.AwaitCookies(ctx)
			return cleared("Cookies"), c.Session.ClearCookies(ctx)
		}),
	}
}

func setCookies(ctx context.Context, c *call, args setCookieArgs) (_ result, err error) {
	var cookies []session.Cookie
	switch {
	case args.File != "" && args.Name == "":
		cookies, err = cookiefile.Read(c.Path(args.File))
	case args.File == "" && args.Value != nil:
		cookies = []session.Cookie{{Name: args.Name, Value: *args.Value}}
	default:
		err = errors.New("cookies set takes a name and a value, or --curl and a file")
	}
	for i := range cookies {
		err = cmp.Or(err, args.complete(&cookies[i], page.OriginOf(c.Page.URL())))
	}
	if err == nil {
		c.Page.AwaitCookies(ctx)
		err = c.Session.SetCookies(ctx, cookies)
	}
	if err != nil {
		return result{}, err
	}
	// The browser drops a cookie that breaks its rules without a word.
	kept, err := c.Session.Cookies(ctx)
	for _, cookie := range cookies {
		expired := cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix())
		if err == nil && !expired && !slices.ContainsFunc(kept, func(k session.Cookie) bool { return k.Name == cookie.Name && k.Value == cookie.Value }) {
			err = fmt.Errorf("the browser did not keep the cookie %s; SameSite=None and names with __Secure- or __Host- need --secure", cookie.Name)
		}
	}
	return command.Done(fields{"set": true}), err
}

func (args setCookieArgs) complete(cookie *session.Cookie, origin string) error {
	cookie.URL, cookie.Domain = cmp.Or(args.URL, cookie.URL), cmp.Or(args.Domain, cookie.Domain)
	cookie.Path, cookie.SameSite, cookie.Expires = cmp.Or(args.Path, cookie.Path, "/"), cmp.Or(args.SameSite, cookie.SameSite), cmp.Or(args.Expires, cookie.Expires)
	cookie.HTTPOnly, cookie.Secure = cookie.HTTPOnly || args.HTTPOnly, cookie.Secure || args.Secure
	if cookie.Domain != "" || cookie.URL != "" {
		return nil
	}
	if cookie.URL = origin; origin == "" {
		return errors.New("a cookie needs a site: open one first, or give --url or --domain")
	}
	return nil
}
