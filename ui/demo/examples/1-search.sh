#!/usr/bin/env bash
# Searches the demo shop. Press Run, or select a few lines to run only those.
set -euo pipefail

SHOP="${REEL_DEMO_URL:?run this in the workbench}"

reel open "$SHOP"
reel fill 'placeholder=Search products' coffee
reel press Enter
reel wait --text 'Results for'

# A snapshot lists what is on the page.
reel snapshot -i

found=$(reel get count '.goods li')
echo "Found $found products"
[ "$found" -eq 2 ]
