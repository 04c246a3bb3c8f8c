package ui_test

import (
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

func TestElements(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	rows := s.text(".element")
	s.shows(rows, `^@e1 textbox User\n@e2 textbox Password\n@e3 button Sign in\n@e4 button Add\n`)

	picture := s.eval("picture.toDataURL()")
	plain := picture()
	s.hover(s.find("option", "@e4 button Add"))
	s.lacks(picture, plain)
	s.click(s.find("option", "@e4 button Add"))
	s.shows(rows, `button Add\n@e\d+ button Added\n`)

	s.fill("Filter elements", "BUTTON add")
	s.shows(rows, `^@e\d+ button Add\n@e\d+ button Added$`)
	s.press("Refresh")
	s.shows(s.log, `button "Added"|link "New tab"`)
	s.reel("focus", "@e1")

	s.must(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}}.Call(s.page.Browser()))
	s.press("Copy snapshot")
	s.equals(s.text(".toast"), "Snapshot copied")
	s.equals(s.eval("navigator.clipboard.readText().then(text => text.trim())"), s.reel("snapshot", "-i"))

	s.press("Close browser")
	s.equals(rows, "")
	s.visit("/form.html", "Form")
	s.equals(rows, "@e4 button Add")
}

func TestTwentyThousandElements(t *testing.T) {
	s := newScreen(t)
	s.visit("/many.html", "Many")
	s.equals(s.text("#element-count"), "20,000")
	s.find("listbox", "Elements of the page").MustFocus()
	s.page.Keyboard.MustType(input.End, input.Enter)
	s.shows(s.text(".element"), "@e20000 link Item 20000$")
	s.shows(s.value("Address"), "#20000$")
	if count := len(s.page.MustElements(".element")); count > 60 {
		t.Errorf("%d rows exist at once", count)
	}
	s.fill("Filter elements", "item 12345")
	s.equals(s.text(".element"), "@e12345 link Item 12345")
}
