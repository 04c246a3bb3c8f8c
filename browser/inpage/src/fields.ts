// Text fields, checkboxes and lists.

import { closest, focusedElement, isInside, isVisible, queryDeep, shownText, squeeze } from "./dom";
import { describe } from "./names";
import { NotYet } from "./outcome";
import { isPassword } from "./passwords";
import { checkEnabled } from "./pointer";
import { isEditingHost, roleOf } from "./roles";
import { checkedState, isCheckable } from "./states";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const isTextField = (element: Element): element is TextField =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !/^(checkbox|radio|button|submit|reset|image|file)$/.test(element.type));

const isEditable = (element: Element) => isTextField(element) || (element as HTMLElement).isContentEditable === true;

/** The control that element stands for: itself, its label's, or the only one inside it. */
export function controlFor(element: Element, fits: (control: Element) => boolean): Element | undefined {
  if (fits(element)) return element;
  const labelled = (closest(element, (at) => at.localName === "label") as HTMLLabelElement | null)?.control;
  if (labelled && fits(labelled)) return labelled;
  const inside = queryDeep(element, "input:not([type=hidden]),textarea,select,[contenteditable],[role]").filter(fits);
  return inside.length === 1 ? inside[0] : undefined;
}

export function checkUsable(element: Element): void {
  if (!isVisible(element)) throw new NotYet(`${describe(element)} is not visible`);
  checkEnabled(element);
}

export function focus(element: Element): void {
  const host = (element as HTMLElement).isContentEditable && closest(element, isEditingHost);
  const target = host || element;
  (target as HTMLElement).focus?.();
  if (!isInside(focusedElement(), target)) throw new NotYet(`${describe(element)} does not take the focus`);
}

export function textField(element: Element): Element {
  const field = controlFor(element, isEditable);
  if (!field) throw new Error(`${describe(element)} is not a text field`);
  checkUsable(field);
  if (field.matches("[readonly],[aria-readonly=true]")) throw new NotYet(`${describe(field)} is read-only`);
  return field;
}

export function fieldValue(element: Element): string {
  const field = controlFor(element, (control) => "value" in control || isEditable(control)) ?? element;
  return "value" in field ? String(field.value) : shownText(field);
}

function announce(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

const pickerFormats: Record<string, string> = {
  date: "2031-04-09",
  time: "17:45",
  "datetime-local": "2031-04-09T17:45",
  month: "2031-04",
  week: "2031-W15",
  color: "#336699",
  range: "a number on one of its steps",
};

function setPicker(input: HTMLInputElement, text: string): void {
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = text;
  const isTime = input.type === "datetime-local" && trial.value !== "";
  const isSameNumber = input.type === "range" && text !== "" && Number(text) === trial.valueAsNumber;
  if (trial.value.toLowerCase() !== text.toLowerCase() && !isTime && !isSameNumber) {
    throw new Error(`${describe(input)} does not take "${text}"; it wants a value like ${pickerFormats[input.type]}`);
  }
  input.value = text;
  announce(input);
}

/** Focuses field and selects what it holds. Returns false when the value is set already, with no keys needed. */
export function beginFill(field: Element, text: string): boolean {
  if (isTextField(field) && field.maxLength >= 0 && field.type !== "number" && text.length > field.maxLength) {
    throw new Error(`${describe(field)} takes at most ${field.maxLength} characters, not ${text.length}`);
  }
  if (field instanceof HTMLInputElement && field.type === "number" && Number.isNaN(Number(text))) {
    throw new Error(`${describe(field)} takes only a number`);
  }
  focus(field);
  if (field instanceof HTMLInputElement && pickerFormats[field.type]) {
    setPicker(field, text.trim());
    return false;
  }
  if (isTextField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
  return true;
}

/** Masks add and drop punctuation and change case, so only letters and digits are compared. */
export function checkFilled(field: Element, text: string): void {
  const essence = (value: string) => value.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const value = fieldValue(field);
  const holds = text ? value !== "" && essence(value).includes(essence(text)) : essence(value) === "";
  // A page that moved the focus has taken the text, as one-time-code boxes do.
  if (holds || !text.trim() !== !text || !isInside(focusedElement(), closest(field, isEditingHost) ?? field)) return;
  const found = isPassword(field) ? "something else" : `"${value.slice(0, 80)}"`;
  throw new NotYet(`the page did not keep the text: ${describe(field)} holds ${found}`);
}

/** Focuses element with the caret after its text, unless the caret is in it already. */
export function beginTyping(element: Element): Element {
  const field = controlFor(element, isEditable) ? textField(element) : element;
  checkUsable(field);
  if (isInside(focusedElement(), field)) return field;
  focus(field);
  if (isTextField(field) && field.selectionStart !== null)
    field.setSelectionRange(field.value.length, field.value.length);
  else if (isEditable(field)) getSelection()?.modify("move", "forward", "documentboundary");
  return field;
}

export function checkbox(element: Element): Element {
  const fits = (control: Element) => isCheckable(roleOf(control));
  const box = controlFor(element, fits) ?? closest(element, fits);
  if (!box) throw new Error(`${describe(element)} is not a checkbox, radio button or switch`);
  return box;
}

export const isChecked = (element: Element): boolean => checkedState(checkbox(element)) === "true";

/** Chooses options of a native list by value or label. Returns their values, or null for a scripted list. */
export function choose(element: Element, wanted: string[]): string[] | null {
  const list = controlFor(element, (control) => control instanceof HTMLSelectElement) as HTMLSelectElement | undefined;
  if (!list) {
    if (controlFor(element, (control) => control.matches("[role=combobox],[role=listbox],[aria-haspopup]")))
      return null;
    throw new Error(`${describe(element)} is not a list to select from; click it and then its option`);
  }
  checkUsable(list);
  if (wanted.length > 1 && !list.multiple) throw new Error(`${describe(list)} takes one option, not ${wanted.length}`);
  const options = [...list.options];
  const chosen = wanted.map((text) => {
    const option =
      options.find(({ value }) => value === text) ??
      options.find(({ label }) => squeeze(label) === squeeze(text)) ??
      options.find(({ label }) => squeeze(label).toLowerCase() === squeeze(text).toLowerCase());
    const offered = () => options.slice(0, 20).map(({ label }) => `"${label}"`);
    if (!option) throw new NotYet(`${describe(list)} has no option "${text}"; it has ${offered().join(", ")}`);
    checkEnabled(option);
    return option;
  });
  list.focus();
  for (const option of options) option.selected = chosen.includes(option);
  announce(list);
  if (list.isConnected && chosen.some((option) => option.isConnected && !option.selected)) {
    throw new Error(`the page did not keep the choice in ${describe(list)}`);
  }
  return chosen.map(({ value }) => value);
}
