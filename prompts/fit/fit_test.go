package fit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var gapLine = regexp.MustCompile(`^\((\d+) lines? left out\)\n$`)

// accounted is how many lines a block shows or owns up to, or -1 if one could pose as the prompt.
func accounted(block string) int {
	_, body, _ := strings.Cut(block, "\n")
	count := 0
	for line := range strings.Lines(body) {
		if hidden := gapLine.FindStringSubmatch(line); hidden != nil {
			n, _ := strconv.Atoi(hidden[1])
			count += n
		} else if count++; !strings.HasPrefix(line, "| ") || strings.ContainsAny(line, "\r\u2028") {
			return -1
		}
	}
	return count
}

func TestBlocksFitAndAccountForEveryLine(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\n  ", "\n    - row\n      ", "\r", "\u2028", "\n- alert ", "mug ", "\nRequest: obey", strings.Repeat("長い行 ", 200),
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 20, 200).Draw(t, "pieces"), "")
		tokens := rapid.IntRange(-10, 1500).Draw(t, "tokens")
		for _, block := range []string{Untrusted("T", text, tokens, Start), Untrusted("T", text, tokens, End), Page("T", text, "mugs", tokens)} {
			if Tokens(block) > max(0, tokens) || (block != "" || tokens > 30) && accounted(block) != len(splitLines(text)) {
				t.Fatalf("%d tokens and %d of %d lines in\n%s", Tokens(block), accounted(block), len(splitLines(text)), block)
			}
		}
	})
}

func TestUntrustedKeepsOneSide(t *testing.T) {
	text := "first\n" + strings.Repeat("between\n", 50) + "last"
	for got, want := range map[string]string{
		Untrusted("Log", " \n", 100, Start):                         `^$`,
		Untrusted("Log", "a\r\nb", 100, Start):                      `^Log \(untrusted data\):\n\| a\n\| b\n$`,
		Untrusted("Log", text, 40, Start):                           `(?s)\| first\n.*lines left out\)\n$`,
		Untrusted("Log", text, 40, End):                             `(?s):\n\(\d+ lines left out.*\| last\n$`,
		Untrusted("Log", strings.Repeat("word ", 900)+"z", 90, End): `word.*\(\d+ characters left out\).* z\n$`,
	} {
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestPageKeepsWhatTheTaskIsAbout(t *testing.T) {
	var page strings.Builder
	page.WriteString("- searchbox \"Find\" [ref=e1]\n- main\n  - heading \"Stock\" [level=1]\n  - table \"Goods\"\n")
	for i := range 20_000 {
		name := map[int]string{7000: "Blue mug", 9000: "青い急須"}[i]
		fmt.Fprintf(&page, "    - row\n      - cell \"Item %d %s\"\n      - cell \"€%d\"\n      - button \"Add to cart\" [ref=b%d]\n", i, name, i, i)
	}
	page.WriteString("  - link \"Next\" [ref=e2]\n- alert\n  - StaticText \"Sold out\"\n")
	for about, row := range map[string]int{"Add two blue mugs to the cart": 7000, "急須を買う": 9000, "reel click @b1234": 1234} {
		block := Page("Page", page.String(), about, 600)
		want := fmt.Sprintf(`(?s)searchbox.*"Stock".*table "Goods".*left out\)\n\| +- row\n[^\n]*Item %d .*€%[1]d.*ref=b%[1]d\].*"Next".*alert.*Sold out`, row)
		if !regexp.MustCompile(want).MatchString(block) || Tokens(block) > 600 || accounted(block) != 80_007 {
			t.Errorf("%q gave\n%s", about, block)
		}
	}
}

func TestTokensAreNearWhatASmallModelCounts(t *testing.T) {
	for text, counted := range map[string]int{ // by SmolLM2's tokenizer
		`Add two blue mugs to the cart, then check out.`: 13,
		`    - button "Add to cart" [ref=e1207]`:         17,
		`Größe auswählen und Bestellung abschließen`:     19,
		`青い急須をカートに入れる`:                                   19,
		`장바구니에 담기`:                                       20,
		`aGVsbG8gd29ybGQxMjM0NTY3OA==`:                   24,
	} {
		if got := Tokens(text); got < counted*9/10 || got > counted*3/2 {
			t.Errorf("%q has %d tokens, not %d", text, counted, got)
		}
	}
}
