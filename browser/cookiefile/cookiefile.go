// Package cookiefile reads cookies in the forms that browsers and their extensions hand out.
package cookiefile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"reel/browser/session"
	"reel/browser/textfile"
)

// Read takes a JSON list, a cookies.txt, a copied cURL command or a Cookie header. Its errors quote no value.
func Read(path string) (cookies []session.Cookie, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "["):
		cookies, err = fromJSON(text)
	case strings.HasPrefix(start, "{"):
		err = errors.New("cookies in JSON must be a list; `state load` reads a state file")
	case curlStart.MatchString(start):
		cookies, err = fromCurl(start)
	case tableRow.MatchString(text):
		cookies, err = fromTable(text)
	default:
		cookies, err = fromHeader(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(cookies) == 0 {
		return nil, fmt.Errorf("%s holds no cookies", path)
	}
	return cookies, nil
}

var (
	curlStart  = regexp.MustCompile(`^curl(\.exe)?\s`)
	tableRow   = regexp.MustCompile(`(?i)\t(TRUE|FALSE)\t`)
	headerName = regexp.MustCompile(`(?i)^\s*cookie:`)
	cmdEscape  = regexp.MustCompile(`(?s)\^(.)`)
)

// fromJSON also knows the names that extensions and Selenium give to a cookie's end and its SameSite.
func fromJSON(text string) (cookies []session.Cookie, err error) {
	var list []struct {
		session.Cookie
		ExpirationDate, Expiry float64
	}
	if err := textfile.ParseJSON(text, &list); err != nil {
		return nil, fmt.Errorf("not a JSON list of cookies: %w", err)
	}
	sameSite := map[string]string{"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}
	for i, item := range list {
		if item.Name == "" && item.Value == "" {
			return nil, fmt.Errorf("cookie %d has no name and no value", i+1)
		}
		item.Expires, item.SameSite = cmp.Or(item.Expires, item.ExpirationDate, item.Expiry), sameSite[strings.ToLower(item.SameSite)]
		cookies = append(cookies, item.Cookie)
	}
	return cookies, nil
}

// fromTable reads the cookies.txt of curl, wget and extensions.
func fromTable(text string) (cookies []session.Cookie, err error) {
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimSpace(line), "#HttpOnly_")
		if line == "" || line[0] == '#' {
			continue
		}
		cells := append(strings.Split(line, "\t"), "") // An empty value has gone with the spaces.
		if len(cells) < 7 {
			return nil, fmt.Errorf("line %d lacks some of the seven columns of a cookies.txt, which tabs separate", i+1)
		}
		expires, err := strconv.ParseInt(cmp.Or(cells[4], "0"), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("line %d: the fifth column must be the cookie's end in Unix time", i+1)
		}
		domain := strings.TrimPrefix(cells[0], ".")
		if strings.EqualFold(cells[1], "true") {
			domain = "." + domain
		}
		cookies = append(cookies, session.Cookie{
			Domain: domain, Path: cells[2], Secure: strings.EqualFold(cells[3], "true"), Expires: float64(expires),
			Name: cells[5], Value: cells[6], HTTPOnly: httpOnly,
		})
	}
	return cookies, nil
}

// fromCurl reads what "Copy as cURL" writes, for bash or for Windows' cmd.
func fromCurl(text string) ([]session.Cookie, error) {
	if strings.Contains(text, `^"`) || strings.Contains(text, "^\n") {
		text = strings.NewReplacer("$", `\$`, "`", "\\`").Replace(cmdEscape.ReplaceAllString(text, "$1"))
	}
	flag := ""
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		var literal string
		if err == nil {
			literal, err = expand.Literal(nil, word)
		}
		switch {
		case err != nil:
			return nil, errors.New("the cURL command is not whole; copy it again")
		case flag == "-b" || flag == "--cookie" || (flag == "-H" || flag == "--header") && headerName.MatchString(literal):
			return fromHeader(literal)
		}
		flag = literal
	}
	return nil, nil
}

// fromHeader takes pairs that semicolons or line ends separate.
func fromHeader(text string) (cookies []session.Cookie, err error) {
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for pair := range strings.SplitSeq(headerName.ReplaceAllString(line, ""), ";") {
			name, value, paired := strings.Cut(pair, "=")
			if name = strings.TrimSpace(name); name == "" && !paired {
				continue
			}
			if !paired || strings.ContainsAny(name, " \t") {
				return nil, fmt.Errorf("line %d is not name=value pairs, as in a Cookie header", i+1)
			}
			cookies = append(cookies, session.Cookie{Name: name, Value: strings.TrimSpace(value)})
		}
	}
	return cookies, nil
}
