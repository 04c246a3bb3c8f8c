// What the recorder tells the engine, and the element that a gesture is about.

import { closest, parentOf } from "../dom";
import { isEditable } from "../fields";
import { lastingSteps } from "../lasting";
import type { Step } from "../locate";
import { forgetLabels } from "../names";
import type { Point } from "../pointer";
import { isControl, isEditingHost, roleOf } from "../roles";
import { forgetSheets } from "../sheets";

export interface Scroll {
  within?: Step[];
  left: number;
  top: number;
}

/** Mirrors report in browser/page/recording.go; live.Step says what the fields mean. */
export interface Report {
  kind: string;
  id?: number;
  node?: number;
  target?: Step[];
  hovers?: Step[][];
  scrolls?: Scroll[];
  values?: string[];
  modifiers?: string[];
  points?: Point[];
  password?: boolean;
  fresh?: boolean;
  pause?: number;
  depth?: number;
}

/** The engine's binding, which only our world has. */
declare const reelRecord: (json: string) => void;

export const report = (what: Report): void => reelRecord(JSON.stringify(what));

export function selectorOf(element: Element, shownByHover?: Element[]): Step[] {
  forgetLabels();
  forgetSheets();
  return lastingSteps(element, shownByHover);
}

const hasHand = (element: Element | null) => element !== null && getComputedStyle(element).cursor === "pointer";

/** What a person who points at hit means: the control around it, and not the icon or the word that it is drawn with. */
export function meantBy(hit: Element): Element {
  if (isEditable(hit)) return closest(hit, isEditingHost) ?? hit;
  const drawing = closest(hit, (at) => at.localName === "svg" && at.getBoundingClientRect().width <= 64);
  const start = drawing ?? hit;
  const control = closest(start, (at) => isControl(roleOf(at)) || at.matches("label,[draggable=true]"));
  // An item that holds other controls, such as a list or a branch, is no one thing to press.
  if (control && !(control !== start && control.matches("[role=listbox],:has([role=group],[role=menu])")))
    return control;
  if (start.hasAttribute("data-testid") || start.textContent?.trim() || start instanceof HTMLCanvasElement)
    return start;
  return (hasHand(start) && closest(start, (at) => !hasHand(parentOf(at)) || Boolean(at.textContent?.trim()))) || start;
}

export const modifiersOf = (event: MouseEvent | KeyboardEvent): string[] => [
  ...(event.ctrlKey || event.metaKey ? ["ControlOrMeta"] : []),
  ...(event.altKey ? ["Alt"] : []),
  ...(event.shiftKey ? ["Shift"] : []),
];
