#!/usr/bin/env bash
set -euo pipefail

reel open SITE/gestures.html
reel fill 'role=textbox[name="Name"]' 'Zoë "$HOME"'
reel fill 'role=textbox[name="City"]' -- -Oslo
reel press Enter
reel fill 'role=textbox[name="Notes"]' $'one\ntwo'
reel check 'role=checkbox[name="Gift wrap"]'
reel select 'role=combobox[name="Size"]' Large
reel hover 'text=Shop'
reel click 'role=button[name="Teas"]'
reel hover 'text=More'
reel click 'role=button[name="About"]'
reel hover 'text="Milk"'
reel click 'role=listitem >> has="Milk" >> role=button[name="Remove"]'
reel dblclick 'text="Milk"'
reel drag 'text="Card"' 'text="Done"'
reel mouse move X Y --in '#pad'
reel mouse down
reel mouse up
reel hover "text=\"it's \$(file) \`here\`\""
reel mouse down right
reel mouse up right
reel scroll down 900 --selector '#rows'
reel click 'role=button[name="Row 32"]'
reel click 'title=Payment >> role=button[name="Pay"]'
reel click 'role=button[name="Rename"]'
reel dialog accept Ada
reel wait --load networkidle
reel click 'role=button[name="Tell"]'
reel click 'role=button[name="Load"]'
reel wait --load networkidle
reel click 'role=button[name="Use"]'
reel upload 'role=button[name="Attach"]' 'UPLOADS/a b.txt'
reel download 'role=link[name="Export"]' 'downloads/report 1.txt'
reel click 'role=link[name="Help"]'
reel expect url '*/help.html'
reel tab '*/gestures.html'
