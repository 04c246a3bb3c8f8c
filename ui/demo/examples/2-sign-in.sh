#!/usr/bin/env bash
# Signs in to the demo shop. The login outlasts Close browser and a restart.
set -euo pipefail

SHOP="${REEL_DEMO_URL:?run this in the workbench}"
PASSWORD="${DEMO_PASSWORD:-trail-mix-42}"

reel open "$SHOP/login"
reel fill label=Email demo@example.com
reel fill label=Password "$PASSWORD"
reel click 'role=button[name="Sign in"]'
reel wait --url "$SHOP/"
reel get text testid=account
