package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/page"
)

type keyOnlyArgs struct {
	Key *string `arg:"key,optional"`
}

type itemArgs struct {
	Key   string `arg:"key"`
	Value string `arg:"value" secret:"yes"`
}

func storageCommands() []*command.Command {
	return append(areaCommands("storage local", page.Local), areaCommands("storage session", page.PerTab)...)
}

func areaCommands(name string, area page.Area) []*command.Command {
	about := func(verb, summary string) spec {
		return spec{Name: name + verb, Summary: summary + " " + string(area), Category: "state", PrivateOutput: verb == "", PageText: verb == ""}
	}
	read := about("", "Print one item, or all, of")
	read.Aliases = []string{name + " get"}
	return []*command.Command{
		command.Define(read, func(ctx context.Context, c *call, args keyOnlyArgs) (result, error) {
			items, err := c.Page.ReadStorage(ctx, area)
			found := storageResult(items, args.Key)
			found.Secrets = page.SecretsIn(items)
			return found, err
		}),
		command.Define(about(" set", "Set an item of"), func(ctx context.Context, c *call, args itemArgs) (result, error) {
			return command.Done(fields{"set": true}), c.Page.WriteStorage(ctx, area, []page.Item{{Name: args.Key, Value: args.Value}})
		}),
		command.Define(about(" clear", "Empty"), func(ctx context.Context, c *call, _ none) (result, error) {
			return cleared("Storage"), c.Page.ClearStorage(ctx, area)
		}),
	}
}

func storageResult(items []page.Item, key *string) result {
	values := fields{}
	for _, item := range items {
		values[item.Name] = item.Value
	}
	if key == nil {
		return command.Lines(linesOf(items, func(item page.Item) string { return item.Name + ": " + item.Value }), fields{"data": values})
	}
	text, found := values[*key].(string)
	if !found {
		text = "null"
	}
	return result{Text: *key + ": " + text, Data: fields{"key": *key, "value": values[*key]}}
}
