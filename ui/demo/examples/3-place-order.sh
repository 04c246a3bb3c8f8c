#!/usr/bin/env bash
# Fills the cart, checks out and checks the receipt.
set -euo pipefail

SHOP="${REEL_DEMO_URL:?run this in the workbench}"

# Every product has the same button, so >> says which.
add_to_cart() {
  reel click "testid=$1 >> text=Add to cart"
}

reel open "$SHOP/cart"
while [ "$(reel get text testid=cart-count)" != 0 ]; do
  reel click 'button[name=remove]'
done
reel click 'text=Keep shopping'

add_to_cart mug
add_to_cart lantern
reel click 'role=link[name="Cart 2"]'
reel click 'text=Check out'

reel fill label=Name 'Café Nord'
reel fill label=Address '1 Harbour Road'
reel select label=Delivery Express
reel check 'label=Gift wrap'
reel click 'role=button[name="Place order"]'

reel wait --text 'Thank you, Café Nord'
reel get text testid=receipt | grep -F '$52.00, Express'
