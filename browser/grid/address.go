// Package grid borrows browsers from a Selenium Grid 4, and moves files to and from the machines that they run on.
package grid

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Address is where a Grid is. The zero value is no Grid.
type Address struct {
	URL            string // holds no credentials, so messages may show it
	User, Password string
}

// Parse reads an address. Its error does not quote it, since it may hold a password.
func Parse(text string) (Address, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	// An @ after the host is what is left of a password with a slash in it.
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(text, "?#") || strings.Contains(u.Path, "@") {
		return Address{}, errors.New("--grid takes an address such as http://host:4444 or https://user:password@host; percent-encode any / ? # or % in the password")
	}
	password, _ := u.User.Password()
	user := u.User.Username()
	u.User = nil
	return Address{strings.TrimRight(u.String(), "/"), user, password}, nil
}

// IsSet reports whether there is a Grid.
func (a Address) IsSet() bool { return a.URL != "" }

// Secrets are the parts of the address that nothing may show. A name with no password is a token.
func (a Address) Secrets() []string {
	if a.User+a.Password == "" {
		return nil
	}
	return []string{cmp.Or(a.Password, a.User), a.basic()}
}

func (a Address) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(a.User + ":" + a.Password))
}

func (a Address) header() http.Header {
	header := http.Header{}
	if a.User+a.Password != "" {
		header.Set("Authorization", "Basic "+a.basic())
	}
	return header
}

// call makes one WebDriver request, and reads the value of its answer into result.
func (a Address) call(ctx context.Context, method, path string, parameters, result any) error {
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters)
	}
	request, err := http.NewRequestWithContext(ctx, method, a.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = a.header()
	request.Header.Set("Content-Type", "application/json; charset=utf-8") // The Grid insists on the charset.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach the Grid at %s: %w", a.URL, cmp.Or(errors.Unwrap(err), err))
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return fmt.Errorf("the Grid at %s broke off: %w", a.URL, err)
	}
	if response.StatusCode == http.StatusOK && json.Unmarshal(body, &struct{ Value any }{result}) == nil {
		return nil
	}
	return a.refusal(response, body)
}

func (a Address) refusal(response *http.Response, body []byte) error {
	var problem struct{ Value struct{ Message string } }
	_ = json.Unmarshal(body, &problem)
	message, _, _ := strings.Cut(problem.Value.Message, "\nHost info:") // What follows describes its JVM.
	message, _, _ = strings.Cut(message, "\nBuild info:")
	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("the Grid at %s wants a name and password, or other ones; its address may hold user:password@", a.URL)
	case message == "":
		return fmt.Errorf("%s answers %s, and not as a Selenium Grid does", a.URL, response.Status)
	}
	return fmt.Errorf("the Grid at %s says: %s", a.URL, strings.TrimSpace(message))
}
