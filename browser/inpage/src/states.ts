// The states and values that a snapshot prints beside a role and name.

import { isDisabled } from "./dom";
import { shownValue } from "./names";
import { isControl, isEditingHost } from "./roles";

const checkable = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

export const isCheckable = (role: string): boolean => checkable.test(role);

export function checkedState(element: Element): string {
  if (element instanceof HTMLInputElement) return element.indeterminate ? "mixed" : String(element.checked);
  return element.getAttribute("aria-checked") ?? "false";
}

function expandedState(element: Element, role: string): string | null {
  if (role === "DisclosureTriangle") return String(element.parentElement?.hasAttribute("open"));
  return element.getAttribute("aria-expanded") ?? (role === "combobox" ? "false" : null);
}

function levelOf(element: Element): string {
  return element.getAttribute("aria-level")?.match(/^\d+$/)?.[0] ?? element.localName.match(/^h(\d)$/)?.[1] ?? "2";
}

export function statesOf(element: Element, role: string, pageDisables: boolean): string {
  if (role === "heading") return `level=${levelOf(element)}`;
  if (!isControl(role)) return "";
  const states: string[] = [];
  if (isCheckable(role)) states.push(`checked=${checkedState(element)}`);
  const expanded = expandedState(element, role);
  if (expanded === "true" || expanded === "false") states.push(`expanded=${expanded}`);
  if (element instanceof HTMLOptionElement ? element.selected : element.getAttribute("aria-selected") === "true") {
    states.push("selected");
  }
  if (pageDisables ? isDisabled(element) : role !== "link" && element.matches(":disabled")) states.push("disabled");
  if (role !== "link" && role !== "button" && element.matches(":required,[aria-required=true]"))
    states.push("required");
  return states.join(", ");
}

export function printedValue(element: Element, role: string): string {
  if (role === "link" || (role === "listbox" && element instanceof HTMLSelectElement)) return "";
  const scripted = role === "textbox" || role === "combobox" || isEditingHost(element);
  return shownValue(element) ?? (scripted ? ((element as HTMLElement).innerText ?? "").trim() : "");
}
