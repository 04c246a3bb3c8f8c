package commands

import "reel/browser/command"

func diagnosticCommands() []*command.Command { return nil }
