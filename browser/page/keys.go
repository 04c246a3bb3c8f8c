package page

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// Key is a key as DOM events describe it.
type Key struct {
	input.KeyInfo
	shifted bool
}

// IsCharacter reports whether the key types something.
func (k Key) IsCharacter() bool { return utf8.RuneCountInString(k.Key) == 1 }

// rod spells Enter and Tab as the characters that they type.
func keyOf(known input.Key) Key {
	info := known.Info()
	if info.Key == "\r" || info.Key == "\t" {
		info.Key = strings.TrimPrefix(info.Code, "Numpad")
	}
	return Key{KeyInfo: info}
}

type keyTable struct {
	byCharacter map[rune]Key
	byName      map[string]Key // by lower-case key, code and nickname
	shifted     map[string]Key // by code
}

var usKeyboard = sync.OnceValue(func() keyTable {
	table := keyTable{map[rune]Key{}, map[string]Key{}, map[string]Key{}}
	for _, plain := range "abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./ " {
		key := keyOf(input.Key(plain))
		table.byCharacter[plain], table.byName[strings.ToLower(key.Code)] = key, key
		if upper, ok := input.Key(plain).Shift(); ok {
			shifted := Key{KeyInfo: upper.Info(), shifted: true}
			table.byCharacter[rune(upper)], table.shifted[key.Code] = shifted, shifted
		}
	}
	for _, named := range []input.Key{
		input.NumpadEnter, input.ShiftRight, input.ControlRight, input.AltRight, input.MetaRight,
		input.Enter, input.Tab, input.Escape, input.Backspace, input.Delete, input.Insert, input.Home, input.End,
		input.PageUp, input.PageDown, input.ArrowLeft, input.ArrowUp, input.ArrowRight, input.ArrowDown, input.CapsLock,
		input.ShiftLeft, input.ControlLeft, input.AltLeft, input.MetaLeft, input.ContextMenu, input.Pause,
		input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9, input.F10, input.F11, input.F12,
	} {
		key := keyOf(named)
		table.byName[strings.ToLower(key.Key)], table.byName[strings.ToLower(key.Code)] = key, key
	}
	primary := "control"
	if input.IsMac {
		primary = "meta"
	}
	for nickname, name := range map[string]string{
		"return": "enter", "esc": "escape", "del": "delete", "ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "controlormeta": primary,
	} {
		table.byName[nickname] = table.byName[name]
	}
	table.byCharacter['\n'], table.byCharacter['\t'] = table.byName["enter"], table.byName["tab"]
	return table
})

// characterKey is the key that types a character; outside a US keyboard it has no code.
func characterKey(character rune) Key {
	if key, ok := usKeyboard().byCharacter[character]; ok {
		return key
	}
	return Key{Key: string(character)}
}

// Chord is keys that go down in order and come up in reverse, such as Control+Shift+a.
type Chord struct {
	Text string
	keys []Key
}

// Types reports whether the chord puts a character into a field.
func (c Chord) Types() bool {
	return !slices.ContainsFunc(c.keys, func(key Key) bool { return !key.IsCharacter() && key.Key != "Shift" })
}

// UnmarshalText reads key names joined by "+".
func (c *Chord) UnmarshalText(text []byte) error {
	*c = Chord{Text: string(text)}
	for rest := string(text); rest != "" || len(c.keys) == 0; {
		name := rest
		if i := strings.IndexByte(rest[min(1, len(rest)):], '+'); i >= 0 && i+2 < len(rest) {
			name, rest = rest[:i+1], rest[i+2:]
		} else {
			rest = ""
		}
		key, known := usKeyboard().byName[strings.ToLower(name)]
		if character, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
			key, known = characterKey(character), true
		}
		if !known {
			return fmt.Errorf("there is no key named %q; keys look like Enter, ArrowDown, a or Control+a, and `keyboard type` types text", name)
		}
		c.keys = append(c.keys, key)
	}
	return nil
}

var modifierBits = map[string]int{
	"Alt": input.ModifierAlt, "Control": input.ModifierControl, "Meta": input.ModifierMeta, "Shift": input.ModifierShift,
}

// Chromium on macOS leaves these shortcuts to the menu bar, and on Linux knows them only with Control.
var editingCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo"}

// event builds the protocol's event for the key going down or up with the given modifiers held.
func (k Key) event(down bool, modifiers int) proto.InputDispatchKeyEvent {
	event := proto.InputDispatchKeyEvent{
		Type: proto.InputDispatchKeyEventTypeKeyUp, Modifiers: modifiers,
		Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Location: new(k.Location % 3), IsKeypad: k.Location == 3,
	}
	if !down {
		return event
	}
	event.Type = proto.InputDispatchKeyEventTypeRawKeyDown
	isShortcut := modifiers&(input.ModifierControl|input.ModifierMeta|input.ModifierAlt) != 0
	switch {
	case k.Key == "Enter":
		event.Type, event.Text = proto.InputDispatchKeyEventTypeKeyDown, "\r"
	case k.IsCharacter() && !isShortcut:
		event.Type, event.Text = proto.InputDispatchKeyEventTypeKeyDown, k.Key
	case modifiers == input.ModifierMeta || input.IsMac && modifiers == input.ModifierControl:
		if command := editingCommands[strings.ToLower(k.Key)]; command != "" {
			event.Commands = []string{command}
		}
	}
	event.UnmodifiedText = event.Text
	return event
}
