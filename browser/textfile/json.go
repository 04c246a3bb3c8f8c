package textfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// ParseJSON decodes what a person may have typed. Its errors name the line and the mistake, and quote no value.
func ParseJSON(text string, value any) error {
	err := json.Unmarshal([]byte(text), value)
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:max(0, offset-1)], "\n") }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("it is empty")
	case errors.As(err, &syntax):
		return fmt.Errorf("line %d: %s", lineAt(syntax.Offset), cmp.Or(usualMistake(text[:syntax.Offset-1], text[syntax.Offset-1:], err), err.Error()))
	case errors.As(err, &mismatch):
		name := cmp.Or(mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], "this")
		return fmt.Errorf("line %d: %s must be %s", lineAt(min(mismatch.Offset, int64(len(text)))), name, spelled(mismatch.Type.Kind()))
	}
	return err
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
