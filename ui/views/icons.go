// Package views holds the workbench's HTML. The code in static/src finds its parts by id.
package views

// icons are stroked paths on a 16 by 16 grid.
var icons = map[string]string{
	"left":     "M13 8H3M7.5 3.5 3 8l4.5 4.5",
	"right":    "M3 8h10M8.5 3.5 13 8l-4.5 4.5",
	"up":       "M8 13V3M3.5 7.5 8 3l4.5 4.5",
	"down":     "M8 3v10M3.5 8.5 8 13l4.5-4.5",
	"reload":   "M13.2 9.5A5.4 5.4 0 1 1 12.4 4.8L13.5 6M13.5 2.5V6H10",
	"save":     "M2.5 2.5H11L13.5 5v8.5h-11zM5 13.5V9h6v4.5M5.5 2.5v3h4",
	"power":    "M8 2v5.5M4.7 4.2a5.2 5.2 0 1 0 6.6 0",
	"kill":     "M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM6 6l4 4M10 6l-4 4",
	"theme":    "M13.5 9.7A5.8 5.8 0 1 1 6.3 2.5a5.2 5.2 0 0 0 7.2 7.2z",
	"plus":     "M8 3v10M3 8h10",
	"play":     "M4.5 2.8 12.8 8l-8.3 5.2z",
	"stop":     "M4 4h8v8H4z",
	"pencil":   "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4 12 6.5",
	"trash":    "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9M6.7 7v4M9.3 7v4",
	"copy":     "M5.5 5.5h8v8h-8zM10.5 3.3v-.8h-8v8h.8",
	"search":   "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2",
	"close":    "M4.5 4.5l7 7M11.5 4.5l-7 7",
	"check":    "M3 8.5l3.3 3.3L13 4.5",
	"chevron":  "M4 6l4 4 4-4",
	"enter":    "M13 3.5v6H3M6 6.5l-3 3 3 3",
	"tab":      "M2.5 8h8M7.5 5l3 3-3 3M13.5 4v8",
	"pageUp":   "M4 7.5l4-4 4 4M4 12.5l4-4 4 4",
	"pageDown": "M4 3.5l4 4 4-4M4 8.5l4 4 4-4",
	"spark":    "M7 3.5l1.4 3.6L12 8.5 8.4 9.9 7 13.5 5.6 9.9 2 8.5l3.6-1.4zM12.5 2v3M11 3.5h3",
	"sliders":  "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
	"window":   "M1.5 2.5h13v11h-13zM1.5 5.5h13M3.4 4h.1M5 4h.1",
	"file":     "M3.5 2h6l3 3v9h-9zM6 7.5 7.5 9 6 10.5M8.7 11h1.5",
}
