package testkit

import (
	"flag"
	"testing"
)

// SeedProperties makes rapid's property tests the same on every run, unless -rapid.seed asks for others.
func SeedProperties(t *testing.T) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}
