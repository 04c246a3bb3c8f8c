// Actions scroll by themselves, so a scroll counts only if the page drew the next target because of it.

import { isInside } from "../dom";
import { birthOf } from "./arrivals";
import { type Scroll, selectorOf } from "./report";

interface Leg {
  scroller: Element;
  began: number;
  height: number;
  left: number;
  top: number;
}

const places = new WeakMap<Element, [number, number]>();
let legs: Leg[] = [];
let byHand = false;

export function onHandScroll(): void {
  byHand = true;
}

export function onScroll({ target }: Event): void {
  const scroller = target instanceof Element ? target : document.scrollingElement;
  if (!scroller) return;
  const [left, top] = places.get(scroller) ?? [0, 0];
  places.set(scroller, [scroller.scrollLeft, scroller.scrollTop]);
  if (!byHand) return;
  let leg = legs.at(-1);
  // A list that grows at its end cannot be scrolled in one go.
  if (leg?.scroller !== scroller || scroller.scrollHeight > leg.height * 1.05) {
    leg = { scroller, began: performance.now(), height: scroller.scrollHeight, left: 0, top: 0 };
    legs.push(leg);
  }
  leg.left += scroller.scrollLeft - left;
  leg.top += scroller.scrollTop - top;
}

export function takeScrolls(target: Element | undefined): Scroll[] {
  const own = target ? legs.filter(({ scroller }) => isInside(target, scroller)) : [];
  legs = [];
  byHand = false;
  if (!target || !own[0] || birthOf(target) < own[0].began) return [];
  return own.map(({ scroller, left, top }) => ({
    within: scroller === document.scrollingElement ? undefined : selectorOf(scroller),
    left: Math.round(left),
    top: Math.round(top),
  }));
}
