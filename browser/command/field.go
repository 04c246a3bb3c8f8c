package command

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// field is one argument or setting, declared by the tags of a struct field:
//
//	arg:"name"       a positional argument; add ",optional", or ",words" to join all that remain into one text
//	flag:"-f,--full" a flag; a slice may be repeated, and a pointer tells whether it was given
//	value:"ms"       what help calls the flag's value
//	bare:""          the flag's value may be left out, and is then empty
//	oneof:"a|b"      the values allowed, in any letter case
//	default:"5"      the value when none is given
//	secret:"yes"     withheld from events unless the handler reveals it
//	help:"..."
type field struct {
	index                   []int
	tag                     reflect.StructTag
	kind                    reflect.Kind
	name                    string // of a positional argument
	flags                   []string
	variable, fallback      string // Every call asks for these, and reading a tag is slow.
	optional, words, repeat bool
}

var fieldCache sync.Map

var unmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, member := range reflect.VisibleFields(t) {
		if member.Tag == "" {
			continue
		}
		options := strings.Split(member.Tag.Get("arg"), ",")
		f := field{
			index: member.Index, tag: member.Tag, kind: member.Type.Kind(), name: options[0],
			variable: variableOf(member.Tag.Get("env")), fallback: member.Tag.Get("default"),
			flags:    strings.FieldsFunc(member.Tag.Get("flag"), func(r rune) bool { return r == ',' }),
			optional: slices.Contains(options[1:], "optional"), words: slices.Contains(options[1:], "words"),
			repeat: member.Type.Kind() == reflect.Slice && !reflect.PointerTo(member.Type).Implements(unmarshaler),
		}
		if f.kind == reflect.Pointer {
			f.kind = member.Type.Elem().Kind()
		}
		fields = append(fields, f)
	}
	fieldCache.Store(t, fields)
	return fields
}

func (f field) label() string {
	if len(f.flags) > 0 {
		return f.flags[len(f.flags)-1]
	}
	return "<" + f.name + ">"
}

func (f field) choices() []string {
	return strings.FieldsFunc(f.tag.Get("oneof"), func(r rune) bool { return r == '|' })
}

func (f field) mayBeBare() bool {
	_, bare := f.tag.Lookup("bare")
	return bare
}

// needsValue reports a flag that always takes the word after it.
func (f field) needsValue() bool { return len(f.flags) > 0 && f.kind != reflect.Bool && !f.mayBeBare() }

// set parses text into the field of a struct.
func (f field) set(parent reflect.Value, text string) error {
	if allowed := f.choices(); len(allowed) > 0 {
		i := slices.IndexFunc(allowed, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return fmt.Errorf("must be one of %s, not %q", strings.Join(allowed, ", "), text)
		}
		text = allowed[i]
	}
	return setValue(parent.FieldByIndex(f.index), text)
}

func setValue(value reflect.Value, text string) error {
	if value.Kind() == reflect.Pointer {
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		value = value.Elem()
	}
	if custom, ok := reflect.TypeAssert[encoding.TextUnmarshaler](value.Addr()); ok {
		return custom.UnmarshalText([]byte(text))
	}
	switch value.Kind() {
	case reflect.Slice:
		value.Set(reflect.Append(value, reflect.ValueOf(text)))
	case reflect.Bool:
		value.SetBool(IsOn(text))
	case reflect.Int:
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return fmt.Errorf("must be a whole number from 0 up, not %q", text)
		}
		value.SetInt(int64(n))
	case reflect.Float64:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return fmt.Errorf("must be a number, not %q", text)
		}
		value.SetFloat(n)
	case reflect.String:
		value.SetString(text)
	default:
		return errors.New("has a type that no argument can have")
	}
	return nil
}

// IsOn reads the value of a switch, in a flag or a variable.
func IsOn(text string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(strings.TrimSpace(text)))
}

func withDefaults(t reflect.Type) reflect.Value {
	value := reflect.New(t).Elem()
	for _, f := range fieldsOf(t) {
		if f.fallback != "" {
			_ = f.set(value, f.fallback)
		}
	}
	return value
}
