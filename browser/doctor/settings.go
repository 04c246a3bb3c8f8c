package doctor

import (
	"context"
	"errors"

	"reel/browser/session"
	"reel/browser/textfile"
	"reel/browser/vault"
)

func checkSettings(_ context.Context, v Visit) (findings []Finding) {
	warnings, err := v.TakeComplaints()
	if err == nil {
		err = readNamedFiles(v)
	}
	if err != nil {
		findings = Found(Fail, err.Error(), "correct or remove it, since browser commands refuse to run")
	}
	for _, warning := range warnings {
		findings = append(findings, Found(Warn, warning, "correct or remove that entry")...)
	}
	if v.Key().IsWeak() {
		findings = append(findings, Found(Warn, vault.KeyVariable+" is short enough to guess", "make one with `openssl rand -hex 32`, and save your logins again")...)
	}
	if findings == nil {
		return Found(Pass, "files and variables are in order", "")
	}
	return findings
}

// readNamedFiles reads all that a new session would.
func readNamedFiles(v Visit) error {
	options, unfit := v.SessionOptions()
	rules, unread := v.OwnGuards()
	problems := []error{unfit, unread, v.Table.CheckNames(rules)}
	if options.State != "" {
		_, err := session.ReadState(options.State, v.Key())
		problems = append(problems, err)
	}
	for _, path := range options.InitScripts {
		_, err := textfile.Read(path)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
