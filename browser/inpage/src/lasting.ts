// Writes the selector that is likeliest to mean the same element tomorrow. Each one is tried on the page first.

import { eachChild, frameOwner, isInside, parentOf, rendering, shownText } from "./dom";
import { isEditable } from "./fields";
import { isAuthored, isLastingClass, isPassing, lastingPart } from "./generated";
import { comparable, locateAll, type Step } from "./locate";
import { labelTextOf, nameOf } from "./names";
import { idOf } from "./nodes";
import { InFrame, NotYet } from "./outcome";
import { isControl, isEditingHost, roleOf, standardRoleOf } from "./roles";

const css = (value: string): Step => ({ kind: "css", value });
const handleOf = (element: Element): Step => ({ kind: "node", value: "", number: idOf(element) });

function matches(steps: Step[]): Element[] {
  try {
    return locateAll({ text: "", steps });
  } catch (error) {
    if (error instanceof InFrame) return [];
    throw error;
  }
}

function means(steps: Step[], element: Element): boolean {
  const found = matches(steps);
  return found.length === 1 && found[0] === element;
}

const needsQuotes = (text: string) => /^["']|>>|[=(,]["']/.test(text);

/** What shows only under the pointer, and so is not there when a replay looks for the element. */
let fleeting: Element[] = [];

const isFleeting = (element: Element) => fleeting.some((shown) => isInside(element, shown));

/** The words of element before the first that shows only under the pointer. */
function steadyWords(text: string, element: Element): string {
  const inside = fleeting.filter((shown) => shown !== element && isInside(shown, element));
  const starts = inside.map((shown) =>
    text.indexOf(comparable(nameOf(shown) || shownText(shown)).split(" ")[0] || "\0"),
  );
  return text.slice(0, Math.min(text.length, ...starts.filter((start) => start >= 0))).trim();
}

/** A step that finds by words: all of them if they last, and else the part that does. */
function worded(kind: Step["kind"], text: string, element: Element, role?: string): Step[] {
  const whole = comparable(text);
  const part = lastingPart(steadyWords(whole, element));
  if (!part) return [];
  if (role) return [{ kind, value: role, name: part }];
  if (needsQuotes(part) && part !== whole) return [];
  return [{ kind, value: part, exact: needsQuotes(part) || (part === whole && (kind === "text" || kind === "has")) }];
}

/** The role that a selector can spell, if element has one that tells anything. */
function spelledRole(element: Element): string | undefined {
  if (isEditingHost(element) && roleOf(element) === "generic") return "textbox";
  const role = standardRoleOf(element);
  return /^[a-z]+$/.test(role) && !/^(generic|none|paragraph)$/.test(role) ? role : undefined;
}

function testId(element: Element): Step[] {
  const value = element.getAttribute("data-testid");
  return value && !isPassing(value) ? [{ kind: "testid", value, exact: !/^[\w.:/-]+$/.test(value) }] : [];
}

function roleAndName(element: Element): Step[] {
  const role = spelledRole(element);
  // The browser names every file input alike, in its own language.
  return role && !element.matches("input[type=file]") ? worded("role", nameOf(element), element, role) : [];
}

/** Later lines are often a menu or details, which do not always show. */
function byFirstLine(element: Element): Step[] {
  const [first = "", ...more] = shownText(element).trim().split("\n");
  return worded("text", first, element).map((step) =>
    more.length && !needsQuotes(step.value) ? { ...step, exact: false } : step,
  );
}

/** The ways in which a person would name element, best first. */
function names(element: Element): Step[] {
  const holdsInput = isEditable(element) || element.matches("select,iframe,frame");
  const attributes = ["placeholder", "alt", "title"] as const;
  return [
    ...testId(element),
    ...roleAndName(element),
    ...worded("label", labelTextOf(element), element),
    ...(holdsInput ? [] : byFirstLine(element)),
    ...attributes.flatMap((name) => worded(name, element.getAttribute(name) ?? "", element)),
  ];
}

const tagOf = (element: Element) => CSS.escape(element.localName);
const classesOf = (element: Element) => [...element.classList].filter(isLastingClass).slice(0, 4);

/** CSS that its author meant to tell element from others. */
function marks(element: Element): Step[] {
  const having = (name: string) => {
    const value = element.getAttribute(name);
    const lasts = value && value.length <= 80 && !isPassing(value) && !/[\\"\p{Cc}]/u.test(value);
    return lasts ? [`[${name}="${value}"]`] : [];
  };
  const id = element.getAttribute("id") ?? "";
  const choice = element.matches("[type=radio],[type=checkbox]") ? having("value") : [];
  const attributes = [
    ...["data-test", "data-test-id", "data-cy", "data-qa", "name"].flatMap(having),
    ...having("name").flatMap((name) => choice.map((value) => name + value)),
    ...["href", "src", "for"].flatMap(having).filter((mark) => !/\d/.test(mark)),
  ];
  return [...(isAuthored(id) ? [`#${id}`] : []), ...attributes.map((mark) => tagOf(element) + mark)].map(css);
}

/** What sort of thing element is, which others may be too. */
function sorts(element: Element): Step[] {
  const role = spelledRole(element);
  const tag = tagOf(element);
  const type = element instanceof HTMLInputElement && element.type !== "text" && `input[type="${element.type}"]`;
  const classes = classesOf(element).map((name) => css(`${tag}.${name}`));
  const byRole: Step[] = role && !element.matches("[type=file],[type=password]") ? [{ kind: "role", value: role }] : [];
  return [...byRole, ...(type ? [css(type)] : []), ...classes, css(tag)];
}

/** The texts that could tell a row from its neighbours: headings first, and never what element itself says. */
function phrasesOf(row: Element, element: Element): Step[] {
  const holders = new Set<Element>();
  const gather = (parent: Element) =>
    eachChild(parent, (child) => {
      if (holders.size >= 12) return;
      if (child instanceof Text && child.data.trim()) holders.add(parent);
      else if (child instanceof Element && rendering(child) === "shown" && !isEditable(child)) gather(child);
    });
  gather(row);
  const rank = (holder: Element) => {
    if (holder.closest("h1,h2,h3,h4,h5,h6,th,legend")) return 0;
    const text = holder.textContent ?? "";
    return !/\p{L}{2}/u.test(text) || isPassing(text) ? 3 : holder.closest("button,select") ? 2 : 1;
  };
  return [...holders]
    .filter((holder) => !isFleeting(holder) && (row === element || !isInside(holder, element)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, 5)
    .flatMap((holder) => worded("has", shownText(holder), holder));
}

const rows = "tr,li,article,[role=row],[role=listitem]";
const rowRoles = /^(row|listitem|article|treeitem|group)$/;
const areaRoles = /^(dialog|alertdialog|navigation|main|banner|contentinfo|complementary|search|form|menu|listbox)$/;

/** The ways to name container by itself: as a named part of the page, or as the row or card that holds a text. */
function* containerNames(container: Element, element: Element): Generator<Step[]> {
  const role = spelledRole(container) ?? "";
  const named = isControl(role) || role.endsWith("cell") ? [] : roleAndName(container);
  for (const step of [...testId(container), ...named]) yield [step];
  if (areaRoles.test(role)) yield [{ kind: "role", value: role }];
  const kinds = [
    ...testId(container),
    ...(rowRoles.test(role) ? [{ kind: "role", value: role } as Step] : []),
    ...classesOf(container).map((name) => css(`.${name}`)),
    ...(container.matches("section,form,table,details") || container.localName.includes("-")
      ? [css(tagOf(container))]
      : []),
  ];
  // The one box of its sort is no card, and what it says may change.
  const repeated = kinds.filter((kind) => kind.kind === "role" || matches([kind]).length > 1).slice(0, 3);
  const phrases = repeated.length ? phrasesOf(container, element) : [];
  for (const kind of repeated) for (const phrase of phrases) yield [kind, phrase];
}

const containerMarks = (container: Element) => marks(container).map((step) => [step]);
const containerClasses = (container: Element) => classesOf(container).map((name) => [css(`.${name}`)]);

/** The ancestors of element in which step means only it, nearest first, with rows before mere wrappers. */
function containersFor(step: Step, element: Element): Element[] {
  const containers: Element[] = [];
  for (let at = parentOf(element); at && at !== document.body; at = parentOf(at)) {
    if (at.localName === "slot" || !matches([handleOf(at), step]).includes(element)) continue;
    if (!means([handleOf(at), step], element)) break;
    containers.push(at);
  }
  const isPlain = (at: Element) => Number(!rowRoles.test(roleOf(at)) && !at.hasAttribute("data-testid"));
  return containers.sort((a, b) => isPlain(a) - isPlain(b));
}

function* scoped(steps: Step[], element: Element): Generator<Step[]> {
  const places = steps.map((step) => ({ step, containers: containersFor(step, element) }));
  for (const namesOf of [containerNames, containerMarks, containerClasses]) {
    for (const { step, containers } of places) {
      for (const container of containers) for (const scope of namesOf(container, element)) yield [...scope, step];
    }
  }
}

/** Whether element is one of many that each row shows only under the pointer. */
function isRowControl(element: Element): boolean {
  if (!isControl(roleOf(element)) || !element.closest(rows)) return false;
  const name = nameOf(element);
  const isTwin = (other: Element) => {
    const row = other.closest(rows);
    return row !== null && rendering(other) !== "shown" && rendering(row) === "shown" && nameOf(other) === name;
  };
  return matches([css(tagOf(element))]).some(isTwin);
}

function* candidates(element: Element): Generator<Step[]> {
  if (element === document.body) yield [css("body")];
  const named = names(element);
  if (isRowControl(element)) yield* scoped(named.slice(0, 2), element);
  for (const step of named) yield [step];
  yield* scoped(named.slice(0, 2), element);
  const marked = marks(element);
  for (const step of marked) yield [step];
  if (!isEditable(element)) yield* containerNames(element, element);
  const sorted = sorts(element);
  const inRow = element.parentElement?.closest(rows);
  // Being the only one of its sort says little, unless the sort is rare.
  const telling = sorted.filter(({ kind, value }) => kind === "css" && /[.[]|^(canvas|i?frame)$/.test(value));
  if (!inRow) for (const step of telling) yield [step];
  yield* scoped([...marked.slice(0, 1), ...sorted], element);
  for (const step of sorted) yield [step];
}

/** Element by its place: among its namesakes, or else below the nearest ancestor that can be named. */
function byPlace(element: Element): Step[] {
  for (const step of [...names(element), ...marks(element)]) {
    // Whole names keep the count from taking in a longer one.
    for (const counted of step.kind === "css" ? [step] : [{ ...step, exact: true }, step]) {
      const number = matches([counted]).indexOf(element);
      if (number >= 0) return [counted, { kind: "nth", value: "", number }];
    }
  }
  let anchor: Step[] = [];
  for (let at = parentOf(element); at && at !== document.body && !anchor.length; at = parentOf(at)) {
    const ways = [...containerNames(at, element), ...containerMarks(at), ...containerClasses(at)];
    anchor = ways.find((way) => means(way, at) && matches([...way, css(tagOf(element))]).includes(element)) ?? [];
  }
  const sort = sorts(element).find((step) => matches([...anchor, step]).includes(element)) ?? css("*");
  const found = matches([...anchor, sort]);
  return found.length === 1
    ? [...anchor, sort]
    : [...anchor, sort, { kind: "nth", value: "", number: found.indexOf(element) }];
}

/** Asks for the whole name where a longer one holds it, since that one would match while element is not there yet. */
function tightened(steps: Step[], element: Element): Step[] {
  const last = steps.at(-1) as Step;
  if (last.exact || !(last.name || /^(label|placeholder|alt|title)$/.test(last.kind))) return steps;
  const words = (last.name ?? last.value).toLowerCase();
  const sort = last.name
    ? { kind: last.kind, value: last.value }
    : css(last.kind === "label" ? "input,select,textarea" : `[${last.kind}]`);
  const textOf = (other: Element) => other.getAttribute(last.kind) ?? nameOf(other);
  const before = steps.slice(0, -1);
  const hasRival = matches([...before, sort]).some(
    (other) => other !== element && textOf(other).toLowerCase().includes(words),
  );
  const exact = [...before, { ...last, exact: true }];
  return hasRival && means(exact, element) ? exact : steps;
}

/** The steps of the most lasting selector that matches element and nothing else in its document. */
export function lastingSteps(element: Element, shownByHover: Element[] = []): Step[] {
  fleeting = shownByHover.filter((shown) => !isInside(element, shown));
  for (const steps of candidates(element)) if (means(steps, element)) return tightened(steps, element);
  const steps = byPlace(element);
  if (!means(steps, element)) throw new Error("no selector reaches this element");
  return steps;
}

export function lastingOfFrame(frame: string): Step[] {
  const owner = frameOwner(frame);
  if (!owner?.isConnected) throw new NotYet("its frame has left the page");
  return lastingSteps(owner);
}
