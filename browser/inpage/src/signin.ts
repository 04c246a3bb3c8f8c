// Finds and fills a login form.

import { closest, isDisabled, isInside, isNoticeable, isVisible, queryDeep, shownText, squeeze } from "./dom";
import { focus } from "./fields";
import { describe, nameOf } from "./names";
import { elementOf, idOf } from "./nodes";
import { NotYet } from "./outcome";
import { isPassword } from "./passwords";
import { roleOf } from "./roles";

const formOf = (element: Element) => closest(element, (at) => at.localName === "form");

/** Fields that nobody can see are traps for robots, or wait for a later step. */
const isShown = (element: Element) => isNoticeable(element, 2);

const shownInputs = () => queryDeep(document, "input").filter(isShown) as HTMLInputElement[];

const isOpen = (field: HTMLInputElement) => !field.readOnly && !isDisabled(field);

const wordsOf = (field: HTMLInputElement) =>
  [field.type, field.autocomplete, field.name, field.id, field.placeholder, nameOf(field, "textbox")].join(" ");

const takesName = (field: HTMLInputElement) =>
  /^(text|email|tel)$/.test(field.type) && !isPassword(field) && !/search|captcha/i.test(wordsOf(field));

const asksForName = (field: HTMLInputElement) => /user|e-?mail|login|account|identifier/i.test(wordsOf(field));

/** A form with several passwords makes an account or changes its password. */
function passwordField(inputs: HTMLInputElement[]): HTMLInputElement | undefined {
  const all = inputs.filter(isPassword);
  const alone = all.filter((field) => !all.some((other) => other !== field && formOf(other) === formOf(field)));
  const says = (field: HTMLInputElement, kind: string) => field.autocomplete.endsWith(`${kind}-password`);
  return alone.find((field) => says(field, "current")) ?? alone.find((field) => !says(field, "new")) ?? alone[0];
}

function nameBefore(password: HTMLInputElement, inputs: HTMLInputElement[]): HTMLInputElement | undefined {
  const before = inputs.slice(0, inputs.indexOf(password)).filter((field) => formOf(field) === formOf(password));
  const fields = before.filter(takesName);
  return fields.findLast(asksForName) ?? fields.at(-1);
}

/** The field of a first step, which must not be a newsletter's. */
function nameAlone(inputs: HTMLInputElement[]): HTMLInputElement | undefined {
  return inputs.find((field) => {
    const form = formOf(field);
    const others = inputs.filter((other) => other !== field && formOf(other) === form);
    const isBusier = others.some((other) => isPassword(other) || (form && takesName(other)));
    const words = `${wordsOf(field)} ${form ? shownText(form) : ""}`;
    return takesName(field) && asksForName(field) && !isBusier && !/newsletter|subscribe/i.test(words);
  });
}

const refusals =
  /\b(invalid|incorrect|wrong|bad|unknown) (user ?name|password|credentials|login|e-?mail)|\b(log ?in|sign.?in|authentication) failed|\bpassword (is |was )?(invalid|incorrect|wrong)/i;

/** What the page says in an alert, a heading, or as nearly its only text. */
function complaints(): string[] {
  const texts = queryDeep(document, "[role=alert],h1,h2,[class*=error i],[id*=error i]")
    .filter(isVisible)
    .map(shownText);
  const whole = document.body ? shownText(document.body) : "";
  return [...texts, ...(whole.length < 500 ? whole.split("\n") : [])].map((text) => squeeze(text).slice(0, 200));
}

const idIfOpen = (field?: HTMLInputElement) => (field && isOpen(field) ? idOf(field) : 0);

/** What this document shows of a login at address. A sandboxed document has no origin, whatever its address. */
export function signInForm(address: string, given?: Element) {
  const inputs = shownInputs();
  const password = inputs.find((field) => field === given) ?? passwordField(inputs);
  return {
    origin: self.origin,
    isHome: self.origin === new URL(address).origin,
    name: idIfOpen(password ? nameBefore(password, inputs) : nameAlone(inputs)),
    password: idIfOpen(password),
    asksPassword: password !== undefined,
    asksCode: inputs.some((field) => field.autocomplete === "one-time-code"),
    refusal: complaints().find((text) => refusals.test(text)) ?? "",
  };
}

/** The field that a selector names, once it can take text. */
export function signInField(element: Element, secret: boolean): number {
  if (!(element instanceof HTMLInputElement) || isPassword(element) !== secret)
    throw new Error(`${describe(element)} is not a field for a ${secret ? "password" : "name"}`);
  if (!isShown(element) || !isOpen(element)) throw new NotYet(`${describe(element)} is hidden, disabled or read-only`);
  return idOf(element);
}

/** Focuses and fills in one task, so that no navigation or other frame can take the text, as it could take keys. */
export function signInFill(node: number, text: string): void {
  const field = elementOf(node);
  if (!(field instanceof HTMLInputElement)) throw new NotYet("the page keeps replacing its login form");
  focus(field);
  field.select();
  document.execCommand(text ? "insertText" : "delete", false, text);
  if (field.value.toLowerCase() !== text.toLowerCase()) throw new NotYet(`${describe(field)} did not keep the text`);
}

/** The button that sends the field's form, if its name says so. Otherwise Enter does. */
export function signInButton(node: number): number {
  const field = elementOf(node);
  const form = field && formOf(field);
  const all = queryDeep(document, "input,button,[role=button]").filter((at) => !form || isInside(at, form));
  const sends = (at: Element) =>
    roleOf(at) === "button" &&
    /^((sign|log) ?(in|on)|continue|next|submit)$/i.test(nameOf(at, "button")) &&
    isShown(at);
  const button = all.slice(all.indexOf(field as Element) + 1).find(sends);
  return button ? idOf(button) : 0;
}
