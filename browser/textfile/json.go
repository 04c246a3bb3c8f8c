package textfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ParseJSON decodes what a person may have typed. Its errors name the line and the mistake, and quote no value.
func ParseJSON(text string, value any) error {
	err := json.Unmarshal([]byte(text), value)
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(0, offset-1)], "\n") }
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		_, size := utf8.DecodeLastRuneInString(text[:syntax.Offset]) // The offset lies after the wrong character.
		at := int(syntax.Offset) - size
		return fmt.Errorf("line %d: %s", lineAt(syntax.Offset), cmp.Or(usualMistake(text[:at], text[at:], err), err.Error()))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s must be %s", lineAt(min(mismatch.Offset, int64(len(text)))), named(mismatch.Field), spelled(mismatch.Type.Kind()))
	}
	return err
}

// named is what a person calls the value at a path of keys and indexes, such as cookies.2.name.
func named(path string) string {
	parent, last, nested := strings.CutLast(path, ".")
	if !nested {
		parent, last = "", path
	}
	if index, err := strconv.Atoi(last); err == nil {
		return fmt.Sprintf("entry %d of %s", index+1, named(parent))
	}
	return cmp.Or(last, "this")
}

func usualMistake(before, rest string, err error) string {
	starts := func(characters string) bool { return strings.IndexAny(rest, characters) == 0 }
	switch {
	case strings.Contains(err.Error(), "unexpected end"):
		return "it ends too soon; a bracket or a quote is not closed"
	case strings.Contains(err.Error(), "escape"):
		return `a backslash must be doubled, as in "a\\b"`
	case starts("/#"):
		return "JSON allows no comments"
	case starts("}]") && strings.HasSuffix(strings.TrimSpace(before), ","):
		return "JSON allows no comma before a closing bracket"
	case starts("'‘’“”„"):
		return `JSON needs plain double quotes, as in "a"`
	case starts("\u00a0"):
		return "a no-break space stands where a plain one should"
	}
	return ""
}

func spelled(kind reflect.Kind) string {
	return cmp.Or(map[reflect.Kind]string{
		reflect.String: "text in double quotes", reflect.Bool: "true or false, without quotes", reflect.Float64: "a number, without quotes",
		reflect.Slice: "a list in [ ]", reflect.Map: "an object in { }", reflect.Struct: "an object in { }",
	}[kind], "a whole number, without quotes or a point")
}
