import { focusedElement, frameIdOf, queryDeep } from "./dom";

// A "show password" button turns the field into plain text, but what it holds stays secret.
const oncePasswords = new WeakSet<Element>();

export function isPassword(element: Element | null): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password" || element.autocomplete.endsWith("-password")) oncePasswords.add(element);
  return oncePasswords.has(element);
}

export function passwords(): string[] {
  return queryDeep(document, "input")
    .filter(isPassword)
    .map((field) => (field as HTMLInputElement).value);
}

/** Where keys would go: into a child frame, or into an element that may be secret. */
export function keyboardTarget(): { frame: string; secret: boolean } {
  const focused = focusedElement();
  const frame = (focused && frameIdOf(focused)) ?? "";
  return { frame, secret: isPassword(focused) };
}
