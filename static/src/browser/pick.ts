// The two ways to an element's card: pointing at it in the preview, and its row in Elements.

import { button, element } from "../dom";
import { attempt, onClick } from "../notices";
import { request } from "../server";
import type { Box, ElementCard } from "./card";
import { shownSession } from "./commands";
import type { Picture } from "./picture";

const toggle = button("pick");
const outline = element("pick-outline");
const isPicking = () => toggle.ariaPressed === "true";

function setPicking(on: boolean): void {
  toggle.ariaPressed = String(on);
  outline.hidden = true;
}

export function startPicking(picture: Picture, card: ElementCard): void {
  const { canvas } = picture;
  const elementUnder = (event: MouseEvent) =>
    request<{ handle: string; box: Box }>("POST", "element-at", { session: shownSession(), ...picture.pointAt(event) });

  // One question at a time, always about the newest place.
  let wanted: MouseEvent | undefined;
  const follow = async (event: MouseEvent) => {
    const idle = !wanted;
    wanted = event;
    for (let asked: MouseEvent | undefined; idle && asked !== wanted; ) {
      asked = wanted;
      const found = await elementUnder(asked).catch(() => undefined);
      outline.hidden = !found || !isPicking() || !canvas.matches(":hover");
      if (found) drawOutline(found.box, picture);
    }
    if (idle) wanted = undefined;
  };

  for (const type of ["mousedown", "mousemove", "mouseup", "click"] as const) {
    const take = (event: MouseEvent) => {
      if (!isPicking() || event.target !== canvas) return;
      event.stopPropagation(); // The page must not see it.
      if (type === "mousemove") attempt(() => follow(event));
      if (type !== "click") return;
      setPicking(false);
      attempt(async () => card.open((await elementUnder(event)).handle, event.clientX, event.clientY));
    };
    element("stage").addEventListener(type, take, true);
  }
  canvas.addEventListener("mouseleave", () => outline.toggleAttribute("hidden", true));
  onClick(toggle, () => setPicking(!isPicking()));
  document.addEventListener("keydown", (event) => event.key === "Escape" && setPicking(false));
}

function drawOutline(box: Box, { canvas, page }: Picture): void {
  const scale = canvas.offsetWidth / page.width;
  const [left, top] = [Math.max(box.x, 0), Math.max(box.y, 0)];
  Object.assign(outline.style, {
    left: `${canvas.offsetLeft + left * scale}px`,
    top: `${canvas.offsetTop + top * scale}px`,
    width: `${(Math.min(box.x + box.width, page.width) - left) * scale}px`,
    height: `${(Math.min(box.y + box.height, page.height) - top) * scale}px`,
  });
}

/** A row's card opens from its dots, by a right click, or by Space. */
export function offerCardsOnRows(card: ElementCard): void {
  const list = element("element-list");
  const open = (event: Event, row: Element | null) => {
    const handle = row instanceof HTMLElement && row.dataset.selector;
    if (!handle) return;
    event.preventDefault();
    event.stopPropagation();
    const { right, top } = row.getBoundingClientRect();
    attempt(() => card.open(handle, right, top - 16));
  };
  const within = (event: Event, selector: string) => (event.target as Element).closest(selector);
  const active = () => list.querySelector('[aria-selected="true"]');
  list.addEventListener("click", (event) => within(event, ".more") && open(event, within(event, ".element")), true);
  list.addEventListener("contextmenu", (event) => open(event, within(event, ".element") ?? active()));
  list.addEventListener("keydown", (event) => event.key === " " && open(event, active()));
}
