package links

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// This file recognises the links that do something, although a GET should not.

const mayAct = "it may log out or change something"

var (
	leaving = []string{"logout", "logoff", "signout", "signoff", "abmelden", "déconnexion", "deconnexion"}
	verbs   = []string{
		"delete", "remove", "destroy", "unsubscribe", "revoke", "cancel", "deactivate", "disable", "disconnect",
		"approve", "reject", "reset", "clear", "purge", "trash", "toggle", "vote", "upvote", "downvote",
	}
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// readsAsAction reports words that begin with a verb such as "delete", or that hold "log out" in any spelling.
func readsAsAction(text string) bool {
	words := wordsOf(text)
	for i, word := range words {
		if slices.Contains(leaving, word) || i > 0 && slices.Contains(leaving, words[i-1]+word) {
			return true
		}
	}
	return len(words) > 0 && slices.Contains(verbs, words[0]) || strings.Contains(strings.Join(words, ""), "addtocart")
}

// leadsToAction looks at each part of an address's path and query.
func leadsToAction(address string) bool {
	_, rest, _ := strings.Cut(withoutFragment(address), "://")
	_, rest, _ = strings.Cut(rest, "/")
	if plain, err := url.PathUnescape(rest); err == nil {
		rest = plain
	}
	return slices.ContainsFunc(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?&=;", r) }), readsAsAction)
}
