// Text fields, checkboxes and lists.

import { closest, focusedElement, isInert, isInside, isVisible, queryDeep, shownText, squeeze, topModal } from "./dom";
import { describe } from "./names";
import { NotYet } from "./outcome";
import { checkEnabled } from "./pointer";
import { checkReachable } from "./reach";
import { isEditingHost, roleOf } from "./roles";
import { checkedState, isCheckable } from "./states";

type TextField = HTMLInputElement | HTMLTextAreaElement;

export const isTextField = (element: Element): element is TextField =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !/^(checkbox|radio|button|submit|reset|image|file)$/.test(element.type));

export const isEditable = (element: Element) =>
  isTextField(element) || (element as HTMLElement).isContentEditable === true;

/** Code editors and terminals take keys through an unseen textarea that does not hold their text. */
export const isEditorProxy = (field: Element): boolean =>
  field instanceof HTMLTextAreaElement &&
  (field.offsetWidth <= 2 ||
    getComputedStyle(field).opacity === "0" ||
    (field.parentElement?.offsetHeight === 0 && getComputedStyle(field.parentElement).overflow === "hidden"));

export function selectAll(field: Element): void {
  if (!isTextField(field)) getSelection()?.selectAllChildren(field);
  else if (field.selectionStart !== 0 || field.selectionEnd !== field.value.length) field.select();
}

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
  if (isInside(focusedElement(), target)) return;
  const modal = topModal();
  if (modal && !isInside(target, modal)) throw new NotYet(`${describe(element)} is behind ${describe(modal)}`);
  throw new NotYet(`${describe(element)} ${isInert(target) ? "is inert" : "does not take the focus"}`);
}

export function textField(element: Element): Element {
  const field = controlFor(element, isEditable);
  const hint = element.localName === "iframe" ? '; for an editor in it, add ">> body"' : "";
  if (!field) throw new Error(`${describe(element)} is not a text field${hint}`);
  checkUsable(field);
  if (field.matches("[readonly],[aria-readonly=true]")) throw new NotYet(`${describe(field)} is read-only`);
  checkReachable(field);
  return field;
}

// A form's `value` is its field of that name.
const hasValue = (element: Element): element is Element & { value: unknown } =>
  "value" in element && !(element instanceof HTMLFormElement);

export function fieldValue(element: Element): string {
  const field = controlFor(element, (control) => hasValue(control) || isEditable(control)) ?? element;
  return hasValue(field) ? String(field.value) : shownText(field);
}

/** The input events that stand for a choice made through us, which the recorder tells from a page's own. */
export const announced = new WeakSet<Event>();

function announce(element: Element): void {
  const input = new Event("input", { bubbles: true, composed: true });
  announced.add(input);
  element.dispatchEvent(input);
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
  const before = input.value;
  input.value = text;
  announce(input);
  if (before !== trial.value && input.isConnected && input.value === before) {
    // A page that stores the value first may put it back in a moment, and the next try finds it there.
    throw new NotYet(`the page did not keep the value: ${describe(input)} holds "${before}"`);
  }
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
  selectAll(field);
  return true;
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

const listRoles = ["[role=combobox]", "[aria-haspopup]", "[role=listbox]"];

/** The part of a scripted list that says whether it is open. */
export function scriptedList(element: Element): Element | undefined {
  const parts = listRoles.map((css) => controlFor(element, (control) => control.matches(css)));
  return parts.find(Boolean) ?? closest(element, (at) => at.matches(listRoles.join())) ?? undefined;
}

/** Whether a widget is drawn in place of a native list, which it hides and follows. */
function hasStandIn(list: Element): boolean {
  const widget = list.parentElement?.closest(listRoles.join()) ?? list.nextElementSibling;
  const css = `${listRoles.join()},[class*=chosen],[class*=select]`;
  return widget !== null && widget.localName !== "select" && widget.matches(css) && isVisible(widget);
}

/** Chooses options of a native list by value or label. Returns their values, or null for a scripted list. */
export function choose(element: Element, wanted: string[]): string[] | null {
  const list = controlFor(element, (control) => control instanceof HTMLSelectElement) as HTMLSelectElement | undefined;
  if (!list) {
    if (scriptedList(element)) return null;
    throw new Error(`${describe(element)} is not a list to select from; click it and then its option`);
  }
  if (hasStandIn(list)) checkEnabled(list);
  else checkUsable(list);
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
