// Package inpage embeds the code that Reel runs inside pages, in a world that they cannot reach.
package inpage

import _ "embed" // for the bundles

// Source defines the global `reel`; src/main.ts lists its operations.
//
//go:embed dist/inpage.js
var Source string
