package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"reel/browser/home"
	"reel/browser/secret"
	"reel/browser/vault"
)

// Key is the caller's key for files that hold logins.
func (c *Call) Key() vault.Key { return vault.KeyIn(c.Env) }

// Vault holds the saved logins of the call's namespace.
func (c *Call) Vault() vault.Logins {
	return vault.Logins{Dir: home.Path(c.inNamespace("auth")), Key: c.Key()}
}

// SecretsIn lists the secrets that a line brings: in addresses and headers, and from variables such as API_KEY.
func (c *Call) SecretsIn(line *Line) []string {
	values := secret.InHeaders(c.Settings.Headers)
	words := strings.Join(line.Words, "\n")
	used := slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return len(value) < secret.ShortestToken || !strings.Contains(words, value)
	})
	return slices.Concat(values, secret.InAddresses(words), secret.InEnvironment(used))
}

// Masked is the outcome without the secrets. Its data is masked only if the call prints that.
func (c *Call) Masked(o Outcome, secrets *secret.Set) Outcome {
	o.Text, o.Warnings = secrets.Mask(o.Text), slices.Clone(o.Warnings)
	for i, warning := range o.Warnings {
		o.Warnings[i] = secrets.Mask(warning)
	}
	if usage, ok := errors.AsType[*UsageError](o.Err); ok {
		o.Err = &UsageError{usage.Type, secrets.Mask(usage.Message)}
	} else if o.Err != nil {
		o.Err = errors.New(secrets.Mask(o.Err.Error()))
	}
	if c.Settings.JSON {
		data, _ := json.Marshal(o.Data)
		if masked := secrets.MaskJSON(data); !bytes.Equal(masked, data) {
			o.Data = json.RawMessage(masked)
		}
	}
	return o
}
