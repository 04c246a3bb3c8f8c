// What a picture of the page does not show: the cursor, the browser's own popups, and copying.

import { intoFrame } from "./details";
import { elementAt, focusedElement, isInside, squeeze } from "./dom";
import { isEditable } from "./fields";
import { nameOf } from "./names";
import { idOf } from "./nodes";
import { isPassword } from "./passwords";
import type { Point } from "./pointer";

function isOverText(element: Element, { x, y }: Point): boolean {
  const range = document.createRange();
  return [...element.childNodes].some((node) => {
    if (!(node instanceof Text)) return false;
    range.selectNode(node);
    return [...range.getClientRects()].some(
      (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
    );
  });
}

/** The cursor at a point, or the frame that decides it with the point in there. */
export function cursorAt(point: Point): { cursor: string } | ({ frame: string } & Point) {
  listen();
  const element = elementAt(point.x, point.y);
  if (!element) return { cursor: "default" };
  const inner = intoFrame(element, point);
  if (inner) return inner;
  const style = getComputedStyle(element);
  const keyword = style.cursor.match(/[a-z-]+$/)?.[0] ?? "auto"; // An image is followed by the keyword that stands in for it.
  if (keyword !== "auto") return { cursor: keyword };
  const isText = isEditable(element) || (style.userSelect !== "none" && isOverText(element, point));
  return { cursor: isText ? "text" : "default" };
}

const attributesOf = (element: Element, names: string[]) =>
  Object.fromEntries(
    names.filter((name) => element.hasAttribute(name)).map((name) => [name, element.getAttribute(name)]),
  );

function optionsOf(list: HTMLSelectElement) {
  const values = new Set([...list.options].map(({ value }) => value));
  const labels = new Set<string>();
  return [...list.options].flatMap((option) => {
    const label = squeeze(option.label);
    // A label reads better in a script, if the select command would take it for this option.
    const goesByLabel = !values.has(label) && !labels.has(label);
    labels.add(label);
    if (getComputedStyle(option).display === "none") return [];
    const group = option.closest("optgroup")?.label;
    const choice = goesByLabel ? label : option.value;
    return { label, choice, group, selected: option.selected, disabled: option.matches(":disabled") };
  });
}

/** The control whose popup the browser has open. */
export function openPicker(): object {
  listen();
  if (!CSS.supports("selector(:open)")) return {};
  const css = "select:open,input:open:not([type=file],[list])";
  const focused = focusedElement();
  const control = focused?.matches(css) ? focused : document.querySelector(css);
  if (!control || getComputedStyle(control).appearance === "base-select") return {}; // The page draws that one.
  const about = { node: idOf(control), name: nameOf(control) };
  if (control instanceof HTMLSelectElement) return { ...about, type: "select", options: optionsOf(control) };
  const { type, value } = control as HTMLInputElement;
  return { ...about, type, attributes: { ...attributesOf(control, ["min", "max", "step"]), value } };
}

/** Held here, since the page may keep nothing of an input that it made for one click. */
let fileInput: HTMLInputElement | undefined;
let pressed: WeakRef<Element> | undefined;

export function adoptChooser(input: HTMLInputElement): void {
  fileInput = input;
}

/** The file input whose chooser has opened. One outside the page goes by the element that the person pressed. */
export function chooser(): object {
  if (!fileInput) throw new Error("no file chooser is open");
  const [focused, hit] = [focusedElement(), pressed?.deref()];
  const isControl = focused && focused !== document.body && (!hit || isInside(hit, focused));
  const element = fileInput.isConnected ? fileInput : ((isControl ? focused : hit) ?? document.documentElement);
  const attributes = attributesOf(fileInput, ["accept", "multiple", "webkitdirectory"]);
  return { node: idOf(element), type: "file", attributes, detached: !fileInput.isConnected };
}

const copyMoment = 1000;
let listening = false;
let copiedAt = Number.NEGATIVE_INFINITY;
let answerCopy: ((copied: boolean) => void) | undefined;

function noteCopy(): void {
  copiedAt = answerCopy ? Number.NEGATIVE_INFINITY : performance.now();
  answerCopy?.(true);
}

/** Begins when a person first comes near, so a page that only scripts drive has no listeners of ours. */
function listen(): void {
  if (listening) return;
  listening = true;
  const onCopy = (event: Event) => {
    const selected = String(getSelection()) !== "" && !isPassword(focusedElement());
    setTimeout(() => event.isTrusted && (selected || event.defaultPrevented) && noteCopy());
  };
  for (const type of ["copy", "cut"]) addEventListener(type, onCopy, true);
  navigator.clipboard?.addEventListener("clipboardchange", noteCopy);
  const onPress = (event: Event) => {
    pressed = event.type === "pointerdown" ? new WeakRef(event.composedPath()[0] as Element) : undefined;
  };
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, onPress, { capture: true, passive: true });
}

export function awaitCopy(): Promise<boolean> | boolean {
  const justCopied = performance.now() - copiedAt < copyMoment;
  copiedAt = Number.NEGATIVE_INFINITY;
  answerCopy?.(false);
  if (justCopied) return true;
  return new Promise((resolve) => {
    const timer = setTimeout(() => answerCopy?.(false), copyMoment);
    answerCopy = (copied) => {
      clearTimeout(timer);
      answerCopy = undefined;
      resolve(copied);
    };
  });
}
