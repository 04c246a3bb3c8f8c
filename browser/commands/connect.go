package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/relay"
)

type connectArgs struct {
	Endpoint string `arg:"port|url" secret:"yes"`
}

func connectCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{
			Name: "connect", Summary: "Attach the session to a running browser", Needs: command.Daemon, Category: "navigate",
			Details: "Closing the session leaves that browser and its tabs open.",
		}, func(ctx context.Context, c *call, args connectArgs) (result, error) {
			c.Settings.Endpoint = args.Endpoint
			_, err := c.Open(ctx)
			return command.Done(fields{"launched": true}), err
		}),
		command.Define(spec{
			Name: "get cdp-url", Summary: "Print an address at which other tools can drive the session", Category: "eval", Needs: command.Session,
			Details: "It is on loopback, holds a secret, and lasts until the session closes.", PrivateOutput: true,
		}, func(_ context.Context, c *call, _ none) (result, error) {
			address, err := relay.Address(c.Session)
			return result{Text: "ws://" + address, Data: fields{"cdpUrl": "ws://" + address}}, err
		}),
		command.Define(spec{
			Name: "inspect", Summary: "Print an address that opens DevTools on the current tab", Category: "eval", Needs: command.Session,
			Details: "Paste it into the address bar of any Chromium browser.", PrivateOutput: true,
		}, func(_ context.Context, c *call, _ none) (result, error) {
			address, err := relay.Address(c.Session)
			tools := "devtools://devtools/bundled/inspector.html?ws=" + address + "/" + string(c.Page.ID)
			return result{Text: tools, Data: fields{"opened": false, "url": tools}}, err
		}),
	}
}
