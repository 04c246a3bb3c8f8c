// Package static embeds the workbench's front end. `npm run build` makes dist from src.
package static

import "embed"

// Files holds the bundles, their licence notices and the icon.
//
//go:embed dist icon.svg
var Files embed.FS
