package vault

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reel/browser/textfile"
)

// Login is a name and password for the site at an address.
type Login struct {
	URL              string    `json:"url"`
	Username         string    `json:"username"`
	Password         string    `json:"password"`
	UsernameSelector string    `json:"usernameSelector,omitempty"`
	PasswordSelector string    `json:"passwordSelector,omitempty"`
	SubmitSelector   string    `json:"submitSelector,omitempty"`
	Created          time.Time `json:"created"`
}

// Logins is a folder of logins, a file for each. With no Key it uses one of its own, in a file beside the folder.
type Logins struct {
	Dir string
	Key Key
}

const version = 1

// entry is the file of a login. Its address is sealed too, so that nobody can point the password elsewhere.
type entry struct {
	Version int    `json:"version"`
	OwnKey  bool   `json:"ownKey"`
	Sealed  []byte `json:"sealed"`
}

// ErrUnknown reports a name that no login has.
var ErrUnknown = errors.New("not found; `auth list` lists the saved logins")

// saving is enough of a lock, since a folder belongs to one daemon.
var saving sync.Mutex

func (l Logins) path(name string) string { return filepath.Join(l.Dir, name+".json") }

func (l Logins) keyPath() string { return l.Dir + ".key" }

func (l Logins) ownKey() (Key, error) {
	text, err := textfile.Read(l.keyPath())
	if text = strings.TrimSpace(text); err == nil && text == "" {
		err = fmt.Errorf("%s is empty", l.keyPath())
	}
	return Key(text), err
}

// Names lists the logins.
func (l Logins) Names() (names []string, err error) {
	files, err := os.ReadDir(l.Dir)
	for _, file := range files {
		if name, isLogin := strings.CutSuffix(file.Name(), ".json"); isLogin {
			names = append(names, name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return names, err
}

// Read decrypts a login.
func (l Logins) Read(name string) (login Login, err error) {
	var e entry
	var plain []byte
	switch err = textfile.ReadJSON(l.path(name), &e); {
	case e.Version > version:
		err = fmt.Errorf("%s has format %d, which needs a newer Reel", l.path(name), e.Version)
	case err != nil:
		err = unknownIfMissing(name, err)
	case e.Version != version:
		err = fmt.Errorf("%s is not a login that Reel saved", l.path(name))
	case e.OwnKey:
		plain, err = l.unlockWithOwnKey(name, e.Sealed)
	default:
		plain, err = l.Key.unlock("the login "+name, e.Sealed)
	}
	if err == nil {
		err = json.Unmarshal(plain, &login)
	}
	return login, err
}

func (l Logins) unlockWithOwnKey(name string, sealed []byte) ([]byte, error) {
	key, err := l.ownKey()
	if err != nil {
		return nil, fmt.Errorf("cannot read the key of the login %s: %w", name, err)
	}
	plain, fits := key.open(sealed)
	if !fits {
		return nil, fmt.Errorf("%s does not open the login %s: that has another key, or is damaged", l.keyPath(), name)
	}
	return plain, nil
}

// Save adds a login, or replaces one that it can read.
func (l Logins) Save(name string, login Login) (err error) {
	saving.Lock()
	defer saving.Unlock()
	if _, err := l.Read(name); err != nil && !errors.Is(err, ErrUnknown) {
		return fmt.Errorf("%w; it stays as it is, until `auth delete %s`", err, name)
	}
	key := l.Key
	if key == "" {
		if key, err = l.ownKey(); errors.Is(err, fs.ErrNotExist) {
			key = Key(rand.Text() + rand.Text())
			err = textfile.Write(l.keyPath(), []byte(key+"\n"), 0o600)
		}
	}
	if err = errors.Join(err, os.MkdirAll(l.Dir, 0o700)); err != nil {
		return err
	}
	plain, _ := json.Marshal(login)
	data, _ := json.MarshalIndent(entry{Version: version, OwnKey: l.Key == "", Sealed: key.seal(plain)}, "", "  ")
	return textfile.Write(l.path(name), append(data, '\n'), 0o600)
}

// Delete removes a login, which takes no key.
func (l Logins) Delete(name string) error { return unknownIfMissing(name, os.Remove(l.path(name))) }

func unknownIfMissing(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the login %s was %w", name, ErrUnknown)
	}
	return err
}
