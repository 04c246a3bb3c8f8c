// Follows text on its way into a field: that it goes there, and that it stays.

import { closest, focusedElement, isInside, isVisible } from "./dom";
import { fieldValue, isEditable, isEditorProxy, isTextField, selectAll } from "./fields";
import { describe } from "./names";
import { NotYet } from "./outcome";
import { isPassword } from "./passwords";
import { nextFrame } from "./pointer";
import { isEditingHost } from "./roles";

interface Entry {
  field: Element;
  before: string;
  replaces: boolean;
  /** Until when the first input is checked. */
  until: number;
  arrived: boolean;
  taken: boolean;
  thief?: Element;
}

let entry: Entry | undefined;

const hasFocus = (field: Element) => isInside(focusedElement(), closest(field, isEditingHost) ?? field);

// A page's timers may move the focus or the caret between our focusing and the text's arrival.
function onBeforeInput(event: InputEvent): void {
  if (!entry || entry.arrived || !event.isTrusted || performance.now() > entry.until) return;
  const { field } = entry;
  if (hasFocus(field) || !isVisible(field)) {
    entry.arrived = true;
    if (entry.replaces && isTextField(field) && !isEditorProxy(field) && hasFocus(field)) selectAll(field);
    return;
  }
  entry.thief = focusedElement() ?? document.body;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function expectEntry(field: Element, replaces: boolean): void {
  const until = isEditable(field) ? performance.now() + 2000 : 0;
  entry = { field, replaces, until, before: fieldValue(field), arrived: false, taken: false };
  addEventListener("beforeinput", onBeforeInput, true);
}

/** Ends the watch on the first input, and says what took the focus before it, if anything did. */
function diversion(): string {
  if (!entry) return "";
  const { field, thief, until } = entry;
  entry.until = 0;
  return thief && until ? `${describe(field)} loses the focus to ${describe(thief)}` : "";
}

// Masks add and drop punctuation and change case, so only letters and digits are compared.
export const essence = (value: string) => value.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

/** Whether a short number has become another. Setting a point into bare digits is what a mask does. */
function isAnotherNumber(value: string, text: string): boolean {
  const short = /^-?\d{1,6}(\.\d+)?$/;
  if (!short.test(text) || !short.test(value)) return false;
  return ![value, value.replace(".", "")].some((digits) => Number(digits) === Number(text));
}

function holds(value: string, text: string, before: string): boolean {
  // An emptied mask shows its blanks, or zero.
  if (!text) return /^0*$/.test(essence(value)) || value.includes("__");
  if (value === "" || !essence(value).includes(essence(text)) || isAnotherNumber(value, text)) return false;
  // Unchanged, it may have only what a mask adds, such as a country code or cents.
  return value !== before || /^\d{0,3}$/.test(essence(value).replace(essence(text), ""));
}

/** Throws until the field holds text. Returns why the text must be sent again, if it must. */
export function checkFilled(text: string): string {
  const diverted = diversion();
  if (!entry || diverted) return diverted;
  const { field, before, arrived } = entry;
  if (!field.isConnected || isEditorProxy(field) || (text && !text.trim())) return "";
  const value = fieldValue(field);
  // A page that moved the focus on has taken the text, as one-time-code boxes do.
  if (holds(value, text, before) || (!hasFocus(field) && (arrived || value !== before))) return "";
  const found = isPassword(field) ? "something else" : `"${value.slice(0, 80)}"`;
  throw new NotYet(`the page did not keep the text: ${describe(field)} holds ${found}`);
}

/** Gives a page that reformats or moves on after a key the moment that a hand would. Returns as checkFilled does. */
export async function afterKey(character: string): Promise<string> {
  const diverted = diversion();
  const field = focusedElement();
  if (diverted || !field || !isTextField(field) || isEditorProxy(field)) return diverted;
  const { value, selectionStart, maxLength } = field;
  const typed = value.slice(0, selectionStart ?? undefined).endsWith(character);
  const changed = entry !== undefined && fieldValue(entry.field) !== entry.before;
  if (entry && (changed || (typed && entry.arrived))) entry.taken = true;
  if (typed && value.length !== maxLength) return "";
  await nextFrame();
  await new Promise((resolve) => setTimeout(resolve));
  return "";
}

/** Throws if the keys left no trace in a plain field. */
export function checkTyped(): void {
  if (!entry) return;
  const { field, before, taken } = entry;
  if (taken || !isTextField(field) || isEditorProxy(field) || !hasFocus(field) || field.value !== before) return;
  if (field.validity.badInput) return; // Half a date or number has no value yet.
  throw new NotYet(`the page took none of the keys: ${describe(field)} is unchanged`);
}
