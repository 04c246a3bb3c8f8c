// Package inpage embeds the code that Reel runs inside pages, in a world that they cannot reach.
package inpage

import _ "embed" // for the bundles

// Source defines the global `reel`; src/main.ts lists its operations.
//
//go:embed dist/inpage.js
var Source string

// Axe is axe-core, which defines the global `axe`. Its licences are in dist/axe.LICENSE.txt.
//
//go:embed dist/axe.js
var Axe string
