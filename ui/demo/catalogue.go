package demo

import (
	"fmt"
	"slices"
	"strings"
)

type product struct {
	ID, Name, Note string
	Price          cents
}

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

// Each product's picture is the symbol of its ID in assets/goods.svg.
var catalogue = []product{
	{"mug", "Enamel mug", "For coffee by the fire", 1400},
	{"lantern", "Storm lantern", "Light for twenty hours", 3800},
	{"tent", "Ridge tent", "Sleeps two, pitches in a minute", 18900},
	{"kettle", "Trail kettle", "One litre, for coffee or tea", 2950},
	{"compass", "Brass compass", "Points north, mostly", 2200},
	{"pack", "Canvas pack", "Room for a long weekend", 7400},
}

func search(query string) []product {
	return slices.DeleteFunc(slices.Clone(catalogue), func(p product) bool {
		return !strings.Contains(strings.ToLower(p.Name+" "+p.Note), strings.ToLower(strings.TrimSpace(query)))
	})
}

// cart counts products by ID.
type cart map[string]int

type cartLine struct {
	product
	Count int
	Sum   cents
}

func (c cart) lines() (lines []cartLine) {
	for _, p := range catalogue {
		if count := c[p.ID]; count > 0 {
			lines = append(lines, cartLine{p, count, p.Price * cents(count)})
		}
	}
	return lines
}

func (c cart) count() (count int) {
	for _, line := range c.lines() {
		count += line.Count
	}
	return count
}

func (c cart) sum() (sum cents) {
	for _, line := range c.lines() {
		sum += line.Sum
	}
	return sum
}
