// Finds out which hover brought an element into view, be it by a style or by a script.

import { boxesOf, closest, eachChildElement, elementAt, isInside, parentOf } from "../dom";
import { hasFetched } from "./arrivals";
import { meantBy } from "./report";

/** How long after the pointer comes a menu may open. */
const slowestMenu = 1200;
const nearby = 32;

/** The outermost elements that have been seen hidden. */
const hidden = new Set<Element>();
const openers = new Map<Element, Element>();
let hovered: { element: Element; until: number } | undefined;
let survey: ReturnType<typeof setTimeout> | undefined;
let place = "";
let surveyTime = 0;
let scrolledAt = 0;

const shows = (element: Element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** What is fading in already needs no pointer. */
const isWaiting = (element: Element) => !element.checkVisibility() || element.getAnimations().length === 0;

/** A dialog that opens by itself covers what the pointer was on, and a menu does not. */
function isReachable(opener: Element): boolean {
  return boxesOf(opener).some(({ x, y, width, height }) =>
    [0.15, 0.5].some((part) => isInside(elementAt(x + width * part, y + height * part), opener)),
  );
}

export function noteHidden(): void {
  const began = performance.now();
  const visit = (element: Element) => {
    if (shows(element) || getComputedStyle(element).display === "contents") eachChildElement(element, visit);
    else if (!element.matches("script,style,option,template,input[type=hidden]") && isWaiting(element))
      hidden.add(element);
  };
  if (document.body) visit(document.body);
  surveyTime = performance.now() - began;
}

function isNear(a: DOMRect, b: DOMRect): boolean {
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < nearby;
}

/** Other things appear while the pointer happens to rest somewhere; a menu belongs to its opener or floats beside it. */
function couldOpen(opener: Element, shown: Element): boolean {
  if (isInside(opener, shown) || opener.matches("html,body")) return false;
  const floats = (element: Element | null) => element && /absolute|fixed/.test(getComputedStyle(element).position);
  const float = [shown, shown.firstElementChild].find(floats);
  if (float && isNear(opener.getBoundingClientRect(), float.getBoundingClientRect())) return true;
  const parent = parentOf(shown);
  const home = parent?.closest("tr,li,[role=row]") ?? parent;
  return home !== null && home !== document.body && isInside(opener, home) && !hasFetched();
}

function noteShown(added: Element[] = []): void {
  const shown = added.slice(0, 50).filter(shows);
  for (const element of hidden) {
    if (!element.isConnected) hidden.delete(element);
    else if (shows(element) && hidden.delete(element)) shown.push(element);
  }
  for (const element of added.slice(0, 50)) {
    if (!element.isConnected || shows(element)) continue;
    if (isWaiting(element)) hidden.add(element);
    else shown.push(element);
  }
  for (const element of shown) {
    const opener = hovered && performance.now() < hovered.until && hovered.element;
    if (opener && couldOpen(opener, element)) openers.set(element, opener);
  }
  for (const element of openers.keys()) if (!shows(element) && openers.delete(element)) hidden.add(element);
}

export function onPageChange(added: Element[]): void {
  const isScrolling = performance.now() < scrolledAt + 150;
  if (hovered && performance.now() < hovered.until) noteShown(isScrolling ? [] : added);
  surveySoon();
}

// A large page gets at most a tenth of its time taken.
function surveySoon(): void {
  if (survey) return;
  survey = setTimeout(
    () => {
      survey = undefined;
      noteShown();
      noteHidden();
    },
    50 + 10 * surveyTime,
  );
}

/** What a list draws as it scrolls under the pointer is not the pointer's doing. */
export function onPageScroll(): void {
  scrolledAt = performance.now();
}

export function onPointerMove(event: PointerEvent): void {
  // A page that shifts under a resting pointer sends these events too.
  if (place === `${event.clientX} ${event.clientY}`) return;
  place = `${event.clientX} ${event.clientY}`;
  const hit = elementAt(event.clientX, event.clientY);
  const element = hit && meantBy(hit);
  if (!element || element === hovered?.element || event.buttons) return;
  hovered = { element, until: performance.now() + slowestMenu };
  noteShown();
  for (const fade of [40, 150, 400]) setTimeout(() => hovered?.element === element && noteShown(), fade);
}

export const hiddenNow = (): Set<Element> => new Set(hidden);

export function shownByHover(): Element[] {
  noteShown();
  return [...openers.keys()];
}

/** The elements to hover over, in order, before target shows. What shows from now on is the gesture's doing. */
export function takeHovers(target: Element | undefined): Element[] {
  const chain: Element[] = [];
  for (let at = target; at; ) {
    const menu = closest(at, (ancestor) => openers.has(ancestor));
    at = menu ? openers.get(menu) : undefined;
    if (menu) openers.delete(menu);
    if (at && isReachable(at)) chain.unshift(at);
  }
  for (const menu of openers.keys()) hidden.add(menu);
  openers.clear();
  if (hovered) hovered.until = 0;
  noteShown();
  surveySoon();
  return chain;
}
