package selector_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reel/browser/selector"
	"reel/browser/testkit"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]selector.Step{
		"@e12":                        {{Kind: "ref", Value: "@e12", Number: 12}},
		"e3":                          {{Kind: "ref", Value: "@e3", Number: 3}},
		"em":                          {{Kind: "css", Value: "em"}},
		`a[title="x >> y"] > b`:       {{Kind: "css", Value: `a[title="x >> y"] > b`}},
		"(//a)[2]":                    {{Kind: "xpath", Value: "(//a)[2]"}},
		"text=Don't >> text=it's":     {{Kind: "text", Value: "Don't"}, {Kind: "text", Value: "it's"}},
		`label="A \"b\""`:             {{Kind: "label", Value: `A "b"`, Exact: true}},
		`role=Button[name='a]']`:      {{Kind: "role", Value: "button", Name: new("a]")}},
		"role=link[name=Go] >> nth=1": {{Kind: "role", Value: "link", Name: new("Go")}, {Kind: "nth", Number: 1}},
	} {
		if got, err := selector.Parse(text); err != nil || !reflect.DeepEqual(got.Steps, want) {
			t.Errorf("Parse(%q) = %+v, %v; want %+v", text, got.Steps, err, want)
		}
	}
	for _, text := range []string{"", "a >>", "text=", "nth=0", "a >> nth=x", "a >> @e1", "@1", "role=button[id=1]", `role=button[name="x`} {
		if _, err := selector.Parse(text); err == nil {
			t.Errorf("Parse(%q) succeeded", text)
		}
	}
}

func TestAnyTextSurvivesQuoting(t *testing.T) {
	testkit.SeedProperties(t)
	tricky := rapid.StringOf(rapid.RuneFrom([]rune(`ab é"'\>=[](,`)))
	step := rapid.Custom(func(t *rapid.T) selector.Step {
		if rapid.Bool().Draw(t, "role") {
			return selector.Step{Kind: selector.Role, Value: "button", Name: new(tricky.Draw(t, "name")), Exact: rapid.Bool().Draw(t, "exact")}
		}
		return selector.Step{Kind: rapid.SampledFrom(selector.ByText).Draw(t, "kind"), Value: tricky.Draw(t, "value"), Exact: true}
	})
	rapid.Check(t, func(t *rapid.T) {
		built := selector.Of(rapid.SliceOfN(step, 1, 4).Draw(t, "steps")...)
		if parsed, err := selector.Parse(built.Text); err != nil || !reflect.DeepEqual(parsed, built) {
			t.Fatalf("%s reads back as %+v, %v", built.Text, parsed.Steps, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"@e1", `role=button[name="Save"][exact]`, "a >> text='b' >> nth=-1", "node=1.2", `text="\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := selector.Parse(text)
		if (err == nil) == parsed.IsZero() || len(parsed.Steps) > strings.Count(text, ">>")+1 {
			t.Fatalf("Parse(%q) = %+v, %v", text, parsed, err)
		}
	})
}
