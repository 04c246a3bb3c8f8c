// Begins a gesture, with all that must happen before it can be repeated.

import { idOf } from "../nodes";
import { forgetChanges, isFresh } from "./arrivals";
import { shownByHover, takeHovers } from "./hovers";
import { type Report, selectorOf } from "./report";
import { takeScrolls } from "./scrolls";

let count = 0;
let latest = 0;

export const isLatest = (gesture: Report): boolean => gesture.id === latest;

/** Goes on with a gesture after the one that followed it has been taken back. With none, the next one is new. */
export function resume(gesture?: Report): void {
  latest = gesture?.id ?? 0;
}

/** It must be called before the page reacts, while the page is as a replay will find it. */
export function beginGesture(kind: string, element: Element | undefined): Report {
  latest = ++count;
  const gesture: Report = { kind, id: latest };
  const shown = shownByHover();
  const hovers = takeHovers(element);
  const scrolls = takeScrolls(element);
  if (element) {
    Object.assign(gesture, { node: idOf(element), target: selectorOf(element, shown), fresh: isFresh(element) });
    Object.assign(gesture, { hovers: hovers.map((opener) => selectorOf(opener, shown)), scrolls });
  }
  forgetChanges();
  return gesture;
}
