// Finds the point at which a real pointer reaches an element, and verifies the press.

import {
  boxesOf,
  closest,
  elementAt,
  frameOwner,
  isDisabled,
  isInert,
  isInside,
  isVisible,
  parentOf,
  queryDeep,
} from "./dom";
import { describe, labelsOf } from "./names";
import { NotYet } from "./outcome";

export interface Point {
  x: number;
  y: number;
}

export interface Aim extends Point {
  scrolled: boolean;
}

const spots = [
  [0.5, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.1, 0.5],
  [0.9, 0.5],
] as const;

// A shape, such as a slice of a ring, may miss all of those.
const grid = Array.from({ length: 121 }, (_, i) => [((i % 11) + 0.5) / 11, (Math.floor(i / 11) + 0.5) / 11] as const);

// A frame that is out of sight draws nothing, so a timer stands in.
export const nextFrame = (): Promise<unknown> =>
  new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });

const isPressable = (element: Element) => element.matches("a[href],button,[role=button],[role=link],label,summary");

/** Whether hit is the picture that a wrapper draws over its one transparent checkbox. */
function isDrawnBy(target: Element, hit: Element): boolean {
  const wrapper = target.matches("input[type=checkbox],input[type=radio]") && target.parentElement;
  if (!wrapper || !isInside(hit, wrapper) || getComputedStyle(target).opacity !== "0") return false;
  return wrapper.querySelectorAll("input,a,button").length === 1 && hit.getBoundingClientRect().height < 64;
}

function receives(target: Element, hit: Element | null): boolean {
  if (isInside(hit, target)) return true;
  if (!hit) return false;
  const pressed = closest(hit, isPressable);
  if (labelsOf(target).includes(pressed as Element)) return true;
  if (isDrawnBy(target, hit)) return true;
  // The text or icon of a button often lets the pointer through to it.
  return pressed !== null && pressed === closest(target, isPressable);
}

export function pointsOn(element: Element): Point[] {
  return boxesOf(element).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const tried = element instanceof SVGGeometryElement || isBackdrop(element) ? [...spots, ...grid] : spots;
    return width < 1 || height < 1 ? [] : tried.map(([x, y]) => ({ x: left + width * x, y: top + height * y }));
  });
}

/** Whether element is the page itself, or a sheet over all of it. A press on it means the room beside its content. */
export function isBackdrop(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const covers = width > innerWidth * 0.95 && height > innerHeight * 0.95;
  if (element === document.body) return !document.body.isContentEditable;
  return covers && getComputedStyle(element).position === "fixed";
}

/** A point on element, preferring one where the press does not land on a control of its own inside it. */
function openPoint(element: Element): Point | undefined {
  const isBare = ({ x, y }: Point) => {
    const hit = elementAt(x, y);
    if (element !== document.body) return hit === element;
    return (
      isInside(hit, element) && !closest(hit, (at) => isPressable(at) || at.matches("input,select,textarea,iframe"))
    );
  };
  const bare = isBackdrop(element) && pointsOn(element).find(isBare);
  if (bare) return bare;
  let second: Point | undefined;
  const actsItself = isPressable(element) || element.hasAttribute("onclick");
  for (const point of pointsOn(element)) {
    const hit = elementAt(point.x, point.y);
    if (!receives(element, hit)) continue;
    const inner = closest(hit, (at) => at === element || isPressable(at));
    if (!actsItself || inner === element || inner?.getRootNode() !== element.getRootNode()) return point;
    second ??= point;
  }
  return second;
}

export function scrollTo(element: Element, block: ScrollLogicalPosition = "center"): void {
  const map = element instanceof HTMLAreaElement && element.closest("map");
  const image = map && document.querySelector(`img[usemap="#${CSS.escape(map.name || map.id)}"]`);
  if (image) {
    scrollTo(image, block);
    return;
  }
  const boxed = element.getClientRects().length ? element : (element.firstElementChild ?? element.parentElement);
  boxed?.scrollIntoView({ block, inline: "center", behavior: "instant" });
}

// The document's own list leaves out shadow roots.
function animationsAround(element: Element): Animation[] {
  const animations: Animation[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) animations.push(...at.getAnimations());
  return animations.filter(({ playState }) => playState === "running");
}

const endOf = ({ effect }: Animation) => Number(effect?.getComputedTiming().endTime);

/** Lets a list finish closing around element, since some ignore or undo a click that comes meanwhile. */
export async function afterClosing(element: Element | undefined): Promise<void> {
  await nextFrame();
  const brief = element ? animationsAround(element).filter((animation) => endOf(animation) <= 1000) : [];
  const limit = new Promise((resolve) => setTimeout(resolve, 1000));
  await Promise.race([limit, Promise.allSettled(brief.map(({ finished }) => finished))]);
}

async function checkStill(element: Element, scrolled: boolean): Promise<void> {
  const animations = animationsAround(element);
  const ending = animations.filter((animation) => Number.isFinite(endOf(animation)));
  const placedByScript = closest(element, (at) => /transform|translate|left|top/.test(at.getAttribute("style") ?? ""));
  if (!scrolled && !ending.length && !placedByScript) return;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await nextFrame();
  if (ending.length || placedByScript) await nextFrame();
  // What never stops is pressed on the move; the guard below still verifies the press.
  const endless = animations.length > ending.length;
  if (!element.isConnected || (!endless && place() !== before))
    throw new NotYet(`${describe(element)} is still moving`);
}

/** The element to press for target: itself, or the label of a hidden checkbox. */
function pressable(target: Element): Element {
  const tiny = () => boxesOf(target).every((box) => box.width <= 1 || box.height <= 1);
  const hasStandIn = target.matches("input[type=checkbox],input[type=radio],input[type=file]");
  const label = hasStandIn && (!isVisible(target) || tiny() || !openPoint(target)) && labelsOf(target).find(isVisible);
  if (label) return label;
  if (!isVisible(target)) throw new NotYet(`${describe(target)} is not visible`);
  return target;
}

export function checkEnabled(element: Element): void {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  if (isDisabled(control)) throw new NotYet(`${describe(control)} is disabled`);
}

/** Brings target into view and returns where to press it. */
export async function aimAt(target: Element, mustScroll: boolean): Promise<Aim> {
  const element = pressable(target);
  let scrolled = false;
  // Sticky bars may cover the middle of the view, or either edge.
  for (const block of ["center", "end", "start", "center"] as const) {
    if ((scrolled || !mustScroll) && openPoint(element)) break;
    scrollTo(element, block);
    scrolled = true;
  }
  await checkStill(element, scrolled);
  const point = openPoint(element);
  if (!point) {
    const centre = pointsOn(element)[0];
    throw new NotYet(`${describe(element)} is ${obstacleAt(centre, element)}`);
  }
  return { ...point, scrolled };
}

function obstacleAt(point: Point | undefined, element: Element): string {
  const hit = point && elementAt(point.x, point.y);
  if (!hit) return "outside the viewport, and scrolling does not bring it in";
  if (isInert(element)) return "inert";
  if (getComputedStyle(element).pointerEvents === "none") return "not taking pointer events";
  return `covered by ${describe(hit)}`;
}

/** The address that element leads to. */
export function linkOf(element: Element): string {
  const link = closest(element, (at) => at.matches(":any-link")) ?? queryDeep(element, ":any-link")[0];
  const href = link?.getAttribute("href");
  const address = typeof href === "string" && URL.parse(href, document.baseURI);
  if (!address || address.protocol === "javascript:") throw new Error(`${describe(element)} is not a link to a page`);
  if (/^(file|chrome|view-source):$/.test(address.protocol) && address.protocol !== location.protocol) {
    throw new Error(`a web page may not link to ${address.href}`);
  }
  return address.href;
}

/** Turns a point in a child frame into a point in this one. */
export function fromFrame(frame: string, inner: Point): Point {
  const owner = frameOwner(frame) as HTMLElement | undefined;
  if (!owner?.isConnected) throw new NotYet("its frame has left the page");
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const [scaleX, scaleY] = [box.width / (owner.offsetWidth || 1), box.height / (owner.offsetHeight || 1)];
  return {
    x: box.left + (owner.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scaleX,
    y: box.top + (owner.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scaleY,
  };
}

/** Like fromFrame, once the pointer can reach the frame there. */
export async function aimThrough(frame: string, inner: Aim): Promise<Aim> {
  const owner = frameOwner(frame);
  if (owner) await checkStill(owner, inner.scrolled);
  // The browser routes input by the last picture that it drew.
  if (inner.scrolled) await nextFrame();
  const point = fromFrame(frame, inner);
  const hit = elementAt(point.x, point.y);
  if (hit !== owner) throw new NotYet(`its frame is ${obstacleAt(point, owner as Element)}`);
  return { ...point, scrolled: inner.scrolled };
}

interface Guard {
  target: Element | null;
  verdict?: string;
  until: number;
}

let guard: Guard | undefined;

function onPointerEvent(event: MouseEvent): void {
  if (!guard || !event.isTrusted || performance.now() > guard.until) return;
  if (guard.verdict === undefined) {
    const hit = elementAt(event.clientX, event.clientY);
    const missed = !guard.target || !receives(guard.target, hit);
    guard.verdict = missed ? `${hit ? describe(hit) : "something else"} came under the pointer instead` : "";
    if (!missed && guard.target && isDisabled(guard.target)) guard.verdict = `${describe(guard.target)} is disabled`;
  }
  if (!guard.verdict) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Swallows the next press unless it reaches target. With no target, the press is meant for a child frame. */
export function armGuard(target: Element | null): void {
  guard = { target, until: performance.now() + 2000 };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"] as const) {
    addEventListener(type, onPointerEvent, true);
  }
}

export function disarmGuard(): void {
  const verdict = guard?.verdict;
  guard = undefined;
  if (verdict) throw new NotYet(verdict);
}
