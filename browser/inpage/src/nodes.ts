// Numbers for elements, and what each one was when a snapshot gave it a ref.

import { parentOf, queryDeep, rendering, squeeze } from "./dom";
import { describe, labelTextOf, nameOf } from "./names";
import { Missing } from "./outcome";
import { roleOf } from "./roles";

/** What tells an element from all others. */
export interface Identity {
  role: string;
  name: string;
  repeated: boolean;
  /** How many levels up its row is; 0 when it has none. */
  rowLevel: number;
  rowText: string;
  unique: boolean;
  route: string;
}

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const identities = new Map<number, Identity>();
let lastId = 0;
let nextSweep = 50_000;
let lastActedOn = 0;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (!id) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    if (elements.size > nextSweep) sweep();
  }
  return id;
}

function sweep(): void {
  for (const [id, element] of elements) {
    if (element.deref()) continue;
    elements.delete(id);
    identities.delete(id);
  }
  nextSweep = elements.size * 2 + 50_000;
}

export function elementOf(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export const currentRoute = (): string => location.pathname + location.hash;

export const textOfRow = (row: Element): string => squeeze((row.textContent ?? "").slice(0, 2000));

export function remember(id: number, identity: Identity): void {
  identities.set(id, identity);
}

/** The name under which a snapshot lists an element: a clickable box goes by its text. */
export function listedName(element: Element, role: string): string {
  if (role !== "generic") return nameOf(element, role);
  return (
    labelTextOf(element) || squeeze((element as HTMLElement).innerText ?? "").slice(0, 100) || nameOf(element, role)
  );
}

function rowTextAt(element: Element, level: number): string {
  let row: Element | null = element;
  for (let up = 0; up < level && row; up++) row = parentOf(row);
  return level && row ? textOfRow(row) : "";
}

/** Notes that an action is about to reach id, or the page at large, and accepts what the one before it changed. */
export function noteAction(id = 0): void {
  const element = elementOf(lastActedOn);
  const known = identities.get(lastActedOn);
  if (element && known && !hasTakenAnotherRow(element, known)) {
    known.role = roleOf(element);
    known.name = listedName(element, known.role);
    known.rowText = rowTextAt(element, known.rowLevel);
  }
  lastActedOn = id;
}

// Frameworks hand the elements of a removed row to the next one.
function hasTakenAnotherRow(element: Element, known: Identity): boolean {
  const rowText = known.repeated && rowTextAt(element, known.rowLevel);
  if (rowText === false || rowText === known.rowText) return false;
  return [...identities.values()].some((other) => other.name === known.name && other.rowText === rowText);
}

/** The element behind a ref. It is the same one, or its certain replacement, or this throws. */
export function resolveRef(id: number, ref: string, acting: boolean): Element {
  const known = identities.get(id);
  const element = elementOf(id) ?? (known && findAgain(known));
  if (!element || !known) {
    const was = known ? ` (${known.role} "${known.name}")` : "";
    throw new Missing(`${ref}${was} is no longer on the page; take a new snapshot`);
  }
  if (ids.get(element) !== id) {
    identities.set(idOf(element), known);
    elements.set(id, new WeakRef(element));
  }
  const changedItself = lastActedOn === idOf(element) && !hasTakenAnotherRow(element, known);
  if (acting && !changedItself && rendering(element) === "shown") checkUnchanged(element, known, ref);
  return element;
}

function checkUnchanged(element: Element, known: Identity, ref: string): void {
  const role = roleOf(element);
  const isEditor = role === "generic" && (element as HTMLElement).isContentEditable;
  if (role !== known.role || (!isEditor && listedName(element, role) !== known.name)) {
    throw new Error(`${ref} was ${known.role} "${known.name}" and is now ${describe(element)}; take a new snapshot`);
  }
  const rowText = known.repeated ? rowTextAt(element, known.rowLevel) : known.rowText;
  if (rowText !== known.rowText) {
    const [before, now] = [known.rowText, rowText].map((text) => text.slice(0, 80));
    throw new Error(`${ref} was in the row "${before}" and is now in "${now}"; take a new snapshot`);
  }
}

function findAgain(known: Identity): Element | undefined {
  if (!known.unique || known.route !== currentRoute()) return undefined;
  const twins = queryDeep(document, "*").filter(
    (element) =>
      roleOf(element) === known.role &&
      rendering(element) === "shown" &&
      listedName(element, known.role) === known.name &&
      rowTextAt(element, known.rowLevel) === known.rowText,
  );
  return twins.length === 1 ? twins[0] : undefined;
}
