// The card for one element: its lasting selector, lines to insert, and its details.

import { button, element, make, part, showPairs } from "../dom";
import { onClick, toast } from "../notices";
import { request } from "../server";
import { shownSession } from "./commands";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Offer {
  label: string;
  line: string;
}

type Fact = [name: string, value: string];

/** Mirrors describeElement in ui/pick.go. */
interface Described {
  details: { selector: string; tag: string; role: string; name: string; attributes: Fact[]; styles: Fact[]; box: Box };
  actions: Offer[];
  expectations: Offer[];
}

const card = element("element-card");
const margin = 8;

export class ElementCard {
  private readonly insert: (line: string) => unknown;

  constructor(insert: (line: string) => unknown) {
    this.insert = insert;
    onClick(button("copy-selector"), async () => {
      await navigator.clipboard.writeText(element("element-selector").textContent);
      card.hidePopover();
      toast("Selector copied");
    });
  }

  /** Opens beside a point of the workbench. */
  async open(handle: string, x: number, y: number): Promise<void> {
    const { details, actions, expectations } = await request<Described>("POST", "element", {
      session: shownSession(),
      handle,
    });
    const { selector, tag, role, name, attributes, styles, box } = details;
    part(card, ".role").textContent = role === "generic" ? tag : role;
    part(card, ".name").textContent = name;
    element("element-selector").textContent = selector;
    this.showOffers("element-actions", actions);
    this.showOffers("element-expectations", expectations);
    showPairs(element("element-attributes"), [["tag", tag], ...attributes]);
    const [left, top, width, height] = [box.x, box.y, box.width, box.height].map((length) => Number(length.toFixed(1)));
    showPairs(element("element-box"), [
      ["size", `${width} × ${height}`],
      ["at", `${left}, ${top}`],
    ]);
    showPairs(element("element-styles"), styles);
    card.showPopover();
    card.style.left = `${Math.max(margin, Math.min(x + margin, innerWidth - card.offsetWidth - margin))}px`;
    card.style.top = `${Math.max(margin, Math.min(y + margin, innerHeight - card.offsetHeight - margin))}px`;
    part(card, ".facts").scrollTop = 0;
    part(card, ".offers button").focus();
  }

  private showOffers(id: string, offers: Offer[]): void {
    const choices = offers.map(({ label, line }) => {
      const choice = Object.assign(make("button", "", label), { title: line });
      onClick(choice, () => {
        card.hidePopover();
        return this.insert(line);
      });
      return choice;
    });
    element(id).replaceChildren(...choices);
  }
}
