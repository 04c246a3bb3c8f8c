package commands

import (
	"context"
	"errors"

	"reel/browser/command"
	"reel/browser/guard"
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
			Name: "get cdp-url", Summary: "Print an address at which other tools can drive the session", Category: "eval", Also: guard.Categories, Needs: command.Session,
			Details: "It is on loopback, holds a secret, and lasts until the session closes.", PrivateOutput: true,
		}, func(_ context.Context, c *call, _ none) (result, error) {
			address, err := relayAddress(c)
			return result{Text: "ws://" + address, Data: fields{"cdpUrl": "ws://" + address}}, err
		}),
		command.Define(spec{
			Name: "inspect", Summary: "Print an address that opens DevTools on the current tab", Category: "eval", Also: guard.Categories, Needs: command.Session,
			Details: "Paste it into the address bar of any Chromium browser.", PrivateOutput: true,
		}, func(_ context.Context, c *call, _ none) (result, error) {
			address, err := relayAddress(c)
			tools := "devtools://devtools/bundled/inspector.html?ws=" + address + "/" + string(c.Page.ID)
			return result{Text: tools, Data: fields{"opened": false, "url": tools}}, err
		}),
	}
}

// relayAddress hands out the whole protocol, which can do anything, so a policy must allow everything.
func relayAddress(c *call) (string, error) {
	if c.Guards.Domains != "" {
		return "", errors.New("with --allowed-domains no other tool may drive the session, since it could choose its own way out")
	}
	return relay.Address(c.Session)
}
