package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ShortestToken is the length below which a cookie or header is a setting such as "true", whose masking would garble text.
const ShortestToken = 8

var loginInAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://([^/\s:@]*):([^/?#\s]+)@`) })

// InAddresses lists the password of each user:password@ in a text, as it is written, meant and sent.
func InAddresses(text string) (values []string) {
	if !strings.Contains(text, "@") || !strings.Contains(text, "://") {
		return nil
	}
	for _, match := range loginInAddress().FindAllStringSubmatch(text, -1) {
		user, _ := url.PathUnescape(match[1])
		password, _ := url.PathUnescape(match[2])
		values = append(values, match[2], password, base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	}
	return values
}

// IsCredential reports the name of a header or storage item that holds one.
func IsCredential(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"cookie", "authorization", "token", "api-key", "apikey", "secret"},
		func(word string) bool { return strings.Contains(name, word) })
}

// InHeaders lists the credentials among headers, without a scheme such as Bearer.
func InHeaders(headers map[string]string) (values []string) {
	for name, value := range headers {
		if !strings.Contains(value, ";") { // A list of cookies is no scheme and a token.
			value = value[strings.LastIndexByte(value, ' ')+1:]
		}
		if len(value) >= ShortestToken && IsCredential(name) {
			values = append(values, value)
		}
	}
	return values
}
