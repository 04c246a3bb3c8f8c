package session

import (
	"context"
	"slices"

	"reel/browser/page"
	"reel/browser/secret"
)

type withheld struct{ secret.Set }

// Withhold keeps a password that no caller gave from all output of the session's commands.
func (s *Session) Withhold(password string) {
	s.manager.Secrets.Add(password)
	s.Withheld().Add(password)
}

// Withheld are those passwords.
func (s *Session) Withheld() *secret.Set { return &Keep[withheld](s).Set }

// Credentials lists what signs the session in: the values of its longer cookies, and the tokens in its requests' headers.
func (s *Session) Credentials(ctx context.Context) []string {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	cookies, _ := s.Cookies(ctx)
	return append(State{Cookies: cookies}.Secrets(), s.Log.Credentials()...)
}

// Secrets lists the longer cookies, and the storage items whose names speak of credentials.
func (state State) Secrets() (values []string) {
	for _, stored := range state.Origins {
		values = append(values, page.SecretsIn(slices.Concat(stored.Local, stored.PerTab))...)
	}
	for _, cookie := range state.Cookies {
		if len(cookie.Value) >= secret.ShortestToken {
			values = append(values, cookie.Value)
		}
	}
	return values
}
