package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/chromium"
	"reel/browser/command"
	"reel/browser/devtools"
	"reel/browser/emulate"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
)

type viewportArgs struct {
	Width  int     `arg:"width"`
	Height int     `arg:"height"`
	Scale  float64 `arg:"scale,optional" default:"1"`
}

type deviceArgs struct {
	Name string `arg:"name,words"`
}

type geoArgs struct {
	Latitude  float64 `arg:"latitude"`
	Longitude float64 `arg:"longitude"`
}

type offlineArgs struct {
	State string `arg:"state,optional" oneof:"on|off|true|false" value:"on|off" default:"on"`
}

type headersArgs struct {
	Headers command.Headers `arg:"json" secret:"yes"`
}

type credentialsArgs struct {
	User     string `arg:"user"`
	Password string `arg:"password" secret:"yes"`
}

type mediaArgs struct {
	Preferences []string `arg:"preference,optional" oneof:"dark|light|no-preference|reduced-motion"`
}

type scriptArgs struct {
	Source string `arg:"js,words"`
}

func emulationCommands() []*command.Command {
	about := func(name, summary string, aliases ...string) spec {
		return spec{Name: name, Summary: summary, Aliases: aliases, Category: "emulate"}
	}
	credentials := about("set credentials", "Sign in by HTTP authentication", "set auth")
	credentials.Details = "They go only to the current page's origin and to those that `open` names."
	return []*command.Command{
		action("set viewport", "emulate", "Set the size of the tabs", setViewport),
		command.Define(about("set device", "Pass for a phone or tablet, such as \"iPhone 15\" or \"Pixel 9\"; \"Desktop\" ends that"), setDevice),
		command.Define(about("set geo", "Set the position that pages may read", "set geolocation"), setGeo),
		command.Define(about("set offline", "Cut the network off, or bring it back"), func(ctx context.Context, c *call, args offlineArgs) (result, error) {
			offline := args.State == "on" || args.State == "true"
			return overridden(ctx, c, fields{"offline": offline}, proto.NetworkEmulateNetworkConditions{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1})
		}),
		command.Define(about("set headers", "Add headers to every request, whatever its site; {} removes them"), func(ctx context.Context, c *call, args headersArgs) (result, error) {
			c.Sessions.Secrets.Add(secret.InHeaders(args.Headers)...)
			return overridden(ctx, c, fields{"set": true}, devtools.Raw{Method: "Network.setExtraHTTPHeaders", Params: devtools.Params{"headers": args.Headers}})
		}),
		command.Define(credentials, func(ctx context.Context, c *call, args credentialsArgs) (result, error) {
			if c.IsPerson() {
				return command.Done(fields{"set": true}), c.Session.SetLoginAt(ctx, page.OriginOf(c.Page.URL()), session.Login(args))
			}
			return command.Done(fields{"set": true}), errors.Join(c.Session.Trust(ctx, page.OriginOf(c.Page.URL()), nil), c.Session.SetLogin(ctx, session.Login(args)))
		}),
		command.Define(about("set media", "Set the colour scheme and motion that pages are told to prefer"), setMedia),
		command.Define(spec{Name: "addinitscript", Summary: "Run a script first in every new document, and print its id", Category: "eval"},
			func(_ context.Context, c *call, args scriptArgs) (result, error) {
				id := c.Session.AddInitScript(args.Source)
				return result{Text: id, Data: fields{"added": true, "identifier": id}}, nil
			}),
		command.Define(spec{Name: "removeinitscript", Summary: "Stop running one; those of --init-script count from 1", Category: "eval"},
			func(ctx context.Context, c *call, args idArgs) (result, error) {
				ctx, cancel := page.Bound(ctx)
				defer cancel()
				return command.Done(fields{"removed": true, "identifier": args.ID}), c.Session.RemoveInitScript(ctx, args.ID)
			}),
	}
}

func overridden(ctx context.Context, c *call, data fields, requests ...proto.Request) (result, error) {
	for _, request := range requests {
		if err := c.Session.Override(ctx, request); err != nil {
			return result{}, err
		}
	}
	return command.Done(data), nil
}

func sizeFields(width, height int, scale float64, mobile bool) fields {
	return fields{"width": width, "height": height, "deviceScaleFactor": scale, "mobile": mobile}
}

func setViewport(ctx context.Context, c *call, args viewportArgs) (result, error) {
	const longestSide = 16384 // in device pixels; Chromium draws nothing larger
	if min(args.Width, args.Height) < 1 || args.Scale <= 0 || float64(max(args.Width, args.Height))*args.Scale > longestSide {
		return result{}, fmt.Errorf("each side, times the scale, must be from 1 to %d", longestSide)
	}
	defer c.Session.NameDevice("")
	return overridden(ctx, c, sizeFields(args.Width, args.Height, args.Scale, false),
		session.Viewport(args.Width, args.Height, args.Scale, false), proto.EmulationSetTouchEmulationEnabled{})
}

func setDevice(ctx context.Context, c *call, args deviceArgs) (result, error) {
	if strings.EqualFold(args.Name, "Desktop") {
		if err := c.Session.Override(ctx, proto.EmulationSetUserAgentOverride{UserAgent: c.Session.Options.UserAgent}); err != nil {
			return result{}, err
		}
		return setViewport(ctx, c, viewportArgs{chromium.DefaultWidth, chromium.DefaultHeight, 1})
	}
	device, err := emulate.FindDevice(args.Name)
	if err != nil {
		return result{}, err
	}
	data := sizeFields(device.Width, device.Height, device.Scale, true)
	data["device"] = args.Name
	defer c.Session.NameDevice(device.Name)
	return overridden(ctx, c, data, session.Viewport(device.Width, device.Height, device.Scale, true),
		proto.EmulationSetUserAgentOverride{UserAgent: device.UserAgent}, proto.EmulationSetTouchEmulationEnabled{Enabled: true, MaxTouchPoints: new(5)})
}

func setGeo(ctx context.Context, c *call, args geoArgs) (result, error) {
	if max(args.Latitude, -args.Latitude) > 90 || max(args.Longitude, -args.Longitude) > 180 {
		return result{}, errors.New("a latitude is from -90 to 90, and a longitude from -180 to 180")
	}
	if err := c.Session.Allow(ctx, "geolocation"); err != nil {
		return result{}, err
	}
	return overridden(ctx, c, fields{"latitude": args.Latitude, "longitude": args.Longitude},
		proto.EmulationSetGeolocationOverride{Latitude: &args.Latitude, Longitude: &args.Longitude, Accuracy: new(1.0)})
}

func setMedia(ctx context.Context, c *call, args mediaArgs) (result, error) {
	schemes := slices.DeleteFunc(slices.Clone(args.Preferences), func(preference string) bool { return preference == "reduced-motion" })
	motion := ""
	if len(schemes) < len(args.Preferences) {
		motion = "reduce"
	}
	if len(schemes) > 1 {
		return result{}, errors.New("only one colour scheme can be preferred")
	}
	return overridden(ctx, c, fields{"set": true}, session.Media(strings.Join(schemes, ""), motion))
}
