// Package vault keeps passwords and state files encrypted at rest.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"strings"

	"reel/browser/environ"
)

// KeyVariable holds the user's key.
const KeyVariable = "AGENT_BROWSER_ENCRYPTION_KEY"

// Key encrypts as agent-browser does its state files: AES-256-GCM under the SHA-256 of this text, with the nonce in front.
// The empty one stands for none.
type Key string

// KeyIn is the key of an environment.
func KeyIn(env []string) Key {
	return Key(strings.TrimSuffix(environ.Get(env, KeyVariable), "\r")) // An env file saved on Windows leaves one.
}

// IsWeak reports a key that is short enough to guess.
func (k Key) IsWeak() bool { return k != "" && len(k) < 32 }

func (k Key) cipher() cipher.AEAD {
	sum := sha256.Sum256([]byte(k))
	block, _ := aes.NewCipher(sum[:]) // Neither fails with a key of this size.
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (k Key) seal(plain []byte) []byte { return k.cipher().Seal(nil, nil, plain, nil) }

func (k Key) open(sealed []byte) (plain []byte, fits bool) {
	plain, err := k.cipher().Open(nil, nil, sealed, nil)
	return plain, err == nil
}
