// Turns presses into clicks, ticks and drags. A press is reported at once, since the page may not outlive it, and
// amended when it turns out to be more.

import { closest, elementAt, focusedElement, isDisabled, isInside, isVisible, shadowOf } from "../dom";
import { isChecked, isEditable } from "../fields";
import { isBackdrop, type Point } from "../pointer";
import { isControl, roleOf } from "../roles";
import { isCheckable } from "../states";
import { birthOf, hasChanged } from "./arrivals";
import { onFilesDropped } from "./files";
import { beginGesture, isLatest } from "./gesture";
import { hiddenNow } from "./hovers";
import { meantBy, modifiersOf, type Report, report, selectorOf } from "./report";
import { onHandScroll } from "./scrolls";

interface Press extends Point {
  gesture: Report;
  element: Element;
  at: number;
  held: boolean;
  hidden: Set<Element>;
  /** The last thing that the pointer crossed, other than what it carries. */
  crossed?: Element;
}

const dragDistance = 8;
/** How long a page gets to show that a click did something. */
const reaction = 300;
/** Their values are recorded, and the presses that lead there are the browser's business. */
export const pickers =
  "select,option,input:is([type=range],[type=color],[type^=date],[type=time],[type=month],[type=week])";

let press: Press | undefined;
let before: Press | undefined;

function isOnScrollbar(event: PointerEvent, hit: Element | null): boolean {
  if (!hit) return true;
  const scrolls = hit.scrollHeight > hit.clientHeight || hit.scrollWidth > hit.clientWidth;
  const box = hit === document.documentElement ? new DOMRect() : hit.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left - hit.clientLeft, event.clientY - box.top - hit.clientTop];
  const hasBars = hit === document.documentElement || /auto|scroll/.test(getComputedStyle(hit).overflow);
  return scrolls && hasBars && (x >= hit.clientWidth || y >= hit.clientHeight);
}

/** Whether element is only the room around other things. */
function isBlank(element: Element): boolean {
  if (element.matches("html,body")) return true;
  if (isControl(roleOf(element)) || isEditable(element) || getComputedStyle(element).cursor === "pointer") return false;
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = closest(elementAt(x + width / 2, y + height / 2), (at) => isControl(roleOf(at)));
  return middle !== null && isInside(middle, element) && !element.matches("label,tr,li,[draggable=true]");
}

function pressedBy(hit: Element): Element {
  const element = meantBy(hit);
  const control = element instanceof HTMLLabelElement ? element.control : null;
  if (control && (isCheckable(roleOf(control)) || isVisible(control))) return control;
  return isBlank(element) && (element === document.documentElement || !isBackdrop(element)) ? document.body : element;
}

function kindOf(event: PointerEvent, element: Element): string {
  if (event.button === 2) return "rightclick";
  const opensTab = event.button === 1 || event.ctrlKey || event.metaKey;
  if (opensTab && element.matches("a[href]:not([href^='#'],[href^='javascript:'])")) return "newtab";
  if (element instanceof HTMLCanvasElement) return "draw";
  if (!isCheckable(roleOf(element)) || modifiersOf(event).length) return "click";
  return isChecked(element) && !roleOf(element).endsWith("radio") ? "uncheck" : "check";
}

function pointOn(element: Element, event: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: Math.round(event.clientX - left), y: Math.round(event.clientY - top) };
}

export function onPointerDown(event: PointerEvent): void {
  const hit = elementAt(event.clientX, event.clientY);
  [before, press] = [press, undefined];
  if (!hit || isOnScrollbar(event, hit)) {
    onHandScroll();
    return;
  }
  const element = pressedBy(hit);
  const kind = kindOf(event, element);
  if (hit.closest(pickers) || element.matches(pickers) || isDisabled(element)) return;
  if (event.button !== 0 && kind !== "rightclick" && kind !== "newtab") return;
  const gesture = beginGesture(kind, element);
  if (kind === "draw") gesture.points = [pointOn(element, event)];
  if (kind === "click") gesture.modifiers = modifiersOf(event);
  press = {
    gesture,
    element,
    x: event.clientX,
    y: event.clientY,
    at: performance.now(),
    held: true,
    hidden: hiddenNow(),
  };
  report(gesture);
  if (element === document.body && focusedElement() === document.body) {
    afterReaction(gesture, () => !hasChanged() && report({ kind: "void", id: gesture.id }));
  }
}

function afterReaction(gesture: Report, check: () => unknown): void {
  setTimeout(
    () => (press?.gesture === gesture && press.held ? afterReaction(gesture, check) : isLatest(gesture) && check()),
    reaction,
  );
}

/** What lies under the pointer, seen through the thing that it carries and the likeness that the page draws of that. */
function under(event: MouseEvent): Element | undefined {
  const carried = (element: Element) => {
    if (!press?.held) return false;
    const floats = closest(element, (at) => /absolute|fixed/.test(getComputedStyle(at).position));
    return isInside(element, press.element) || (floats !== null && birthOf(floats) > press.at);
  };
  const top = elementAt(event.clientX, event.clientY);
  const stack = [top ?? [], document.elementsFromPoint(event.clientX, event.clientY)].flat();
  const hit = stack.find((element) => !carried(element) && !shadowOf(element));
  return hit && settled(meantBy(hit));
}

/** A gap that opens for the drop is not there to aim at, so the item that it opens in stands for it. */
function settled(zone: Element): Element | undefined {
  if (!press?.held) return zone;
  const { at, hidden, element } = press;
  const isNew = (candidate: Element) => birthOf(candidate) > at;
  const item = closest(zone, (candidate) => !isNew(candidate) && !closest(candidate, (above) => hidden.has(above)));
  if (item === zone || (item && !isInside(element, item))) return item;
  return isNew(zone) ? undefined : zone;
}

const isAround = (element: Element) => press?.held === true && isInside(press.element, element);

export function onHeldMove(event: MouseEvent): void {
  if (!press?.held) return;
  const { points } = press.gesture;
  if (!points) {
    const element = under(event);
    if (element && !isAround(element)) press.crossed = element;
    return;
  }
  const [point, last] = [pointOn(press.element, event), points.at(-1) as Point];
  if (Math.hypot(point.x - last.x, point.y - last.y) >= (event.type === "pointerup" ? 3 : 24)) points.push(point);
}

/** A sorted list has already made room, so the pointer is over the carried item's new place. */
export function onDrop(event: MouseEvent): void {
  if (!press?.held && event instanceof DragEvent && event.dataTransfer?.files.length) {
    onFilesDropped();
    return;
  }
  const element = under(event);
  const zone = element && !isAround(element) ? element : (press?.crossed ?? element);
  if (zone?.isConnected) report({ kind: "drop", target: selectorOf(zone) });
  if (press) press.held = false;
}

/** An HTML drag that ends with no drop may still have sorted a list on its way. */
export function onDragEnd(event: DragEvent): void {
  if (!press?.held) return;
  if (event.dataTransfer?.dropEffect === "none") report({ kind: "void", id: press.gesture.id });
  else if (press.crossed && document.elementFromPoint(event.clientX, event.clientY)?.localName !== "iframe")
    onDrop(event);
  press.held = false;
}

export function onPointerUp(event: PointerEvent): void {
  if (!press?.held) return;
  const { gesture, element } = press;
  const moved = Math.hypot(event.clientX - press.x, event.clientY - press.y) > dragDistance;
  onHeldMove(event);
  if (gesture.points) report(gesture);
  else if (moved && !isEditable(element) && event.button === 0) {
    if (getSelection()?.type === "Range" && !hasChanged()) report({ kind: "void", id: gesture.id });
    else if (press.crossed) onDrop(event);
  }
  press.held = false;
  if (!gesture.kind.endsWith("check")) return;
  // `check` insists on its result, so a box that the page does not tick is only clicked.
  const isRefused = () => element.isConnected && isChecked(element) !== (gesture.kind === "check");
  afterReaction(gesture, () => isRefused() && report({ ...gesture, kind: "click" }));
}

/** The second press may land on what the first one drew, so the first one names the target. */
export function onMouseDown(event: MouseEvent): void {
  if (event.detail < 2 || event.button !== 0 || !press || !before) return;
  const isSelecting = isEditable(before.element) && isEditable(press.element);
  if (!isSelecting && (event.detail > 2 || before.gesture.kind !== "click" || press.gesture.kind !== "click")) return;
  if (!isSelecting && before.gesture.id !== (press.gesture.id ?? 0) - 1) return;
  report({ kind: "void", id: press.gesture.id });
  if (!isSelecting) report({ ...before.gesture, kind: "dblclick" });
}
