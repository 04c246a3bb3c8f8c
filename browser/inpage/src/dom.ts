// The page as it is drawn: shadow roots, slots and visibility.

export type Root = Document | ShadowRoot;

const closedRoots = new WeakMap<Element, ShadowRoot>();
let hasClosedRoots = false;
let shadowsSeen = false;
const frameIds = new WeakMap<Element, string>();
const frameOwners = new Map<string, WeakRef<Element>>();

export function adoptClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  hasClosedRoots = true;
}

export function adoptFrame(owner: Element, id: string): void {
  frameIds.set(owner, id);
  frameOwners.set(id, new WeakRef(owner));
}

export const frameIdOf = (owner: Element): string | undefined => frameIds.get(owner);
export const frameOwner = (id: string): Element | undefined => frameOwners.get(id)?.deref();

export function shadowOf(element: Element): ShadowRoot | undefined {
  const root = element.shadowRoot ?? (hasClosedRoots ? closedRoots.get(element) : undefined);
  if (root) shadowsSeen = true;
  return root;
}

/** Whether any search so far has come across a shadow root. */
export const hasSeenShadows = (): boolean => shadowsSeen;

/** Scope, followed by every shadow root below it. */
export function rootsIn(scope: Root | Element): (Root | Element)[] {
  const roots = [scope];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) roots.push(own);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(walker.currentNode as Element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function queryDeep(scope: Root | Element, css: string): Element[] {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll(css)]);
}

/** Visits the children that are drawn inside element: a shadow root's, a slot's, or its own. */
export function eachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
  if (assigned?.length) {
    for (const child of assigned) visit(child);
    return;
  }
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

/** Like eachChild without the text, whose nodes are costly to touch. */
export function eachChildElement(element: Element, visit: (child: Element) => void): void {
  if (element.localName === "slot") {
    eachChild(element, (child) => child instanceof Element && visit(child));
    return;
  }
  for (let child = (shadowOf(element) ?? element).firstElementChild; child; child = child.nextElementSibling)
    visit(child);
}

/** The element that element is drawn inside. */
export function parentOf(element: Element): Element | null {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const shadow = shadowOf(parent);
  if (!shadow) return parent;
  // assignedSlot is null in a closed root.
  return [...shadow.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(element)) ?? parent;
}

export function closest(element: Element | null, test: (ancestor: Element) => boolean): Element | null {
  let at = element;
  while (at && !test(at)) at = parentOf(at);
  return at;
}

export const isInside = (element: Element | null, ancestor: Element): boolean =>
  closest(element, (at) => at === ancestor) !== null;

const withVisibility = { visibilityProperty: true };

/** Whether element is drawn, and if not, whether something inside it still could be. */
export function rendering(element: Element): "shown" | "hollow" | "gone" {
  if (element.checkVisibility(withVisibility)) return "shown";
  if (element.checkVisibility()) return "hollow";
  const style = getComputedStyle(element);
  if (style.display !== "contents") return "gone";
  return style.visibility === "visible" ? "shown" : "hollow";
}

/** The boxes that element takes up, or else those of its content. */
export function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element);
  const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length || getComputedStyle(element).overflow !== "visible") return own;
  const boxes: DOMRect[] = [];
  eachChild(element, (child) => {
    if (child instanceof Element) {
      if (rendering(child) !== "gone") boxes.push(...boxesOf(child));
    } else if (child instanceof Text) {
      const range = document.createRange();
      range.selectNode(child);
      boxes.push(...[...range.getClientRects()].filter(hasArea));
    }
  });
  return boxes;
}

/** The bounds of an image map's area, on each shown image that uses the map. */
function boxesOfArea(area: HTMLAreaElement): DOMRect[] {
  const map = area.closest("map");
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [...(area.getRootNode() as ParentNode).querySelectorAll<HTMLImageElement>("img[usemap]")]
    .filter((image) => image.useMap === `#${map?.name || map?.id}` && rendering(image) === "shown")
    .map((image) => image.getBoundingClientRect())
    .map((box) =>
      ys.length ? new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top) : box,
    );
}

export function isVisible(element: Element): boolean {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element).length > 0;
  const list = element instanceof HTMLOptionElement && element.closest("select");
  if (list) return isVisible(list);
  return rendering(element) === "shown" && boxesOf(element).length > 0;
}

/** Whether a person would see it: not transparent, not moved off the page, and over so many pixels each way. */
export function isNoticeable(element: Element, pixels: number): boolean {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  const hasRoom = width > pixels && height > pixels && right + scrollX > 0 && bottom + scrollY > 0;
  return hasRoom && isVisible(element) && element.checkVisibility({ opacityProperty: true });
}

export function isDisabled(element: Element): boolean {
  const control = closest(element, (at) => at.matches("button,input,select,textarea,option")) ?? element;
  // A custom element passes its attribute on to the control inside it.
  const declares = (at: Element) =>
    at.getAttribute("aria-disabled") === "true" ||
    (at.localName.includes("-") && at.matches("[disabled]:not([disabled=false])"));
  return control.matches(":disabled") || closest(element, declares) !== null;
}

export const isInert = (element: Element): boolean => closest(element, (at) => at.hasAttribute("inert")) !== null;

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const root = shadowOf(hit);
    let inner = root?.elementFromPoint(x, y);
    // Slotted text answers with its host, so look at what is drawn under it.
    if (inner === hit) inner = root?.elementsFromPoint(x, y).find((under) => under.getRootNode() === root);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/** The modal dialog that opened last. All else is inert, so nothing else can be hit or have the focus. */
export function topModal(): Element | null {
  const modalAround = (element: Element | null) => closest(element, (at) => at.matches("dialog:modal"));
  return modalAround(elementAt(innerWidth / 2, innerHeight / 2)) ?? modalAround(focusedElement());
}

export const squeeze = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** The text that a reader sees in element, shadow roots included. */
export function shownText(element: Element): string {
  const composed = element instanceof HTMLSlotElement || element.querySelector("slot") || rootsIn(element).length > 1;
  if (!composed) return element instanceof HTMLElement ? element.innerText : (element.textContent ?? "");
  let text = "";
  const gather = (node: Node) => {
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || rendering(node) !== "shown") return;
    const edge = /^(inline|contents)/.test(getComputedStyle(node).display) && node.localName !== "br" ? "" : "\n";
    text += edge;
    eachChild(node, gather);
    text += edge;
  };
  eachChild(element, gather);
  return text.replace(/ *\n\s*/g, "\n").trim();
}
