// Finds the elements that a selector means. browser/selector parses the text into steps.

import { closest, frameIdOf, isVisible, queryDeep, type Root, rootsIn, shownText, squeeze } from "./dom";
import { describe, labelsOf, labelTextOf, nameOf } from "./names";
import { elementOf, resolveRef } from "./nodes";
import { InFrame, Missing, NotYet } from "./outcome";
import { candidatesFor, hasRole, isControl, roleOf } from "./roles";
import { leadToOneAddress } from "./rows";

export interface Step {
  kind:
    | "ref"
    | "node"
    | "css"
    | "xpath"
    | "text"
    | "label"
    | "placeholder"
    | "alt"
    | "title"
    | "testid"
    | "role"
    | "has"
    | "nth";
  value: string;
  name?: string;
  exact?: boolean;
  number?: number;
}

export interface Query {
  text: string;
  steps: Step[];
}

type Scope = Root | Element;

class BadCss extends Error {}

// Icon fonts put private characters into names.
export const comparable = (text: string) => squeeze(text.replace(/[\p{Co}\u200b\u00ad]/gu, "")).normalize();

/** Keeps the best matches: visible before hidden, then exact before another case before partial. */
function best(elements: Element[], textOf: (element: Element) => string, wanted: string, exact?: boolean): Element[] {
  const needle = comparable(wanted);
  const lower = needle.toLowerCase();
  const tiers: Element[][] = [[], [], [], [], [], []];
  for (const element of elements) {
    const text = comparable(textOf(element));
    const folded = text.toLowerCase();
    const tier = text === needle ? 0 : exact ? -1 : folded === lower ? 1 : lower && folded.includes(lower) ? 2 : -1;
    if (tier >= 0) tiers[tier + (isShown(element) ? 0 : 3)]?.push(element);
  }
  return tiers.find((tier) => tier.length) ?? [];
}

const isShown = (element: Element) => isVisible(element) || labelsOf(element).some(isVisible);

const isTextButton = (element: Element): element is HTMLInputElement =>
  element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);

/** The innermost elements that hold the text. */
function holdersOf(scope: Scope, wanted: string): Element[] {
  const compact = (text: string) => comparable(text).replaceAll(" ", "").toLowerCase();
  const needle = compact(wanted);
  // Most of a large page is ruled out by its text as it stands, which is cheaper than comparing.
  const loose =
    /^[ -~]*$/.test(wanted) &&
    new RegExp([...needle].map((letter) => letter.replace(/\W/, "\\$&")).join("[^!-~]*"), "i");
  const mayHold = (text: string) => (loose ? loose.test(text) : compact(text).includes(needle));
  const holders: Element[] = [];
  const search = (node: Scope): boolean => {
    if (node instanceof Element && /^(script|style|head|noscript|template|textarea)$/.test(node.localName))
      return false;
    if (!(node instanceof Document) && !mayHold(node.textContent ?? "")) return false;
    let deeper = false;
    let ownText = "";
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child instanceof Element && search(child)) deeper = true;
      else if (child instanceof Text) ownText += child.data;
      else if (child instanceof Element && !child.matches("script,style,head")) ownText += child.textContent;
    }
    const holder = node instanceof ShadowRoot ? node.host : node;
    const holds = holder instanceof Element && compact(ownText).includes(needle);
    if (holds) holders.push(holder);
    return holds || deeper;
  };
  for (const root of rootsIn(scope)) {
    search(root);
    holders.push(...[...root.querySelectorAll("input")].filter(isTextButton));
  }
  return holders;
}

function byText(scopes: Scope[], step: Step): Element[] {
  const holders = [...new Set(scopes.flatMap((scope) => holdersOf(scope, step.value)))];
  const textOf = (element: Element) => {
    if (isTextButton(element)) return element.value;
    // CSS may change the case of what is shown, and people quote either form.
    const written = element.textContent ?? "";
    return comparable(written) === comparable(step.value) ? written : shownText(element);
  };
  return best(holders, textOf, step.value, step.exact);
}

function byCss(scope: Scope, css: string): Element[] {
  let found: Element[];
  try {
    found = queryDeep(scope, css);
  } catch {
    throw new BadCss(`"${css}" is not a valid CSS selector; to find by text, write text=${css}`);
  }
  // A descendant combinator may cross into a shadow root.
  const [, outer, inner] =
    (!found.length && css.match(/^([^,]*[^\s>+~,])\s+([^\s>+~,"'()[\]]+(?:\[[^\]]*\])*)$/)) || [];
  if (!outer || !inner || !CSS.supports(`selector(${outer})`)) return found;
  return byCss(scope, outer).flatMap((host) => queryDeep(host, inner));
}

function byXPath(scope: Scope, path: string): Element[] {
  const relative = scope instanceof Element && path.startsWith("/") ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
}

function apply(step: Step, scopes: Scope[], acting: boolean): Element[] {
  const each = (find: (scope: Scope) => Element[]) => [...new Set(scopes.flatMap(find))];
  const all = (css: string) => each((scope) => queryDeep(scope, css));
  switch (step.kind) {
    case "ref":
      return [resolveRef(step.number ?? 0, step.value, acting)];
    case "node":
      return [elementOf(step.number ?? 0) ?? []].flat();
    case "nth":
      return [scopes.at(step.number ?? 0) ?? []].flat() as Element[];
    case "css":
      return each((scope) => byCss(scope, step.value));
    case "xpath":
      return each((scope) => byXPath(scope, step.value));
    case "text":
      return byText(scopes, step);
    case "has": {
      const kept = new Set(scopes);
      return [...new Set(byText(scopes, step).flatMap((holder) => closest(holder, (at) => kept.has(at)) ?? []))];
    }
    case "testid":
      return all(`[data-testid="${CSS.escape(step.value)}"]`);
    case "label": {
      const labelled = all("input,select,textarea,button,meter,progress,output,[aria-label],[aria-labelledby]");
      return best(labelled, labelTextOf, step.value, step.exact);
    }
    case "role": {
      const matches = all(candidatesFor(step.value)).filter((element) => hasRole(element, step.value));
      if (step.name !== undefined) return best(matches, (element) => nameOf(element), step.name, step.exact);
      return matches.some(isShown) ? matches.filter(isShown) : matches;
    }
    default:
      return best(all(`[${step.kind}]`), (element) => element.getAttribute(step.kind) ?? "", step.value, step.exact);
  }
}

/** A lazy frame loads only once it comes near the view. */
function wake(owner: Element): void {
  if (owner instanceof HTMLIFrameElement && owner.loading === "lazy" && owner.contentDocument?.URL === "about:blank") {
    owner.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
}

/** The shown option of a scripted list with a value or a label. */
export function locateOption(wanted: string): Element {
  const options = queryDeep(document, "[role=option],[role^=menuitem],[role=treeitem]").filter(isVisible);
  const named = best(options, (option) => nameOf(option), wanted, true);
  const valued = options.filter((option) =>
    ["value", "data-value"].some((name) => option.getAttribute(name) === wanted),
  );
  const found = [named, valued, best(options, (option) => nameOf(option), wanted)].find((tier) => tier.length);
  if (found) return breakTie(found, { text: `role=option[name="${wanted}"]`, steps: [] });
  const offered = options.slice(0, 20).map((option) => `"${nameOf(option)}"`);
  throw new Missing(`the list has no option "${wanted}"; it shows ${offered.join(", ") || "none"}`);
}

export function locateAll(query: Query, acting = false): Element[] {
  let scopes: Scope[] = [document];
  query.steps.forEach((step, i) => {
    const frame = i > 0 && !/^(nth|has)$/.test(step.kind) && scopes[0] instanceof Element && frameIdOf(scopes[0]);
    if (frame) {
      wake(scopes[0] as Element);
      throw new InFrame(frame, i);
    }
    scopes = apply(step, scopes, acting);
  });
  return scopes as Element[];
}

let sought: { selector: string; element?: Element } | undefined;

/** The first selector that was looked for since this was last asked, and what it found. */
export function takeSought(): typeof sought {
  const taken = sought;
  sought = undefined;
  return taken;
}

/** The one element that a query means. An action refuses to guess between equal matches by name or text. */
export function locate(query: Query, acting = false): Element {
  try {
    const element = locateOne(query, acting);
    sought ??= { selector: query.text, element };
    return element;
  } catch (error) {
    if (error instanceof Missing) sought ??= { selector: query.text };
    throw error;
  }
}

function locateOne(query: Query, acting: boolean): Element {
  const last = query.steps.at(-1) as Step;
  const quick = query.steps.length === 1 && last.kind === "css" && firstInLightTree(last.value);
  if (quick) return quick;
  const found = locateAll(query, acting);
  if (!found[0]) throw new Missing(`Element not found: ${query.text}`);
  if (found.length === 1) return found[0];
  if (/^(css|xpath|testid)$/.test(last.kind)) return found.find(isVisible) ?? found[0];
  return acting ? breakTie(found, query) : found[0];
}

// Spares the usual case a search for shadow roots.
function firstInLightTree(css: string): Element | null {
  try {
    const first = document.querySelector(css);
    return first && isVisible(first) ? first : null;
  } catch {
    return null;
  }
}

/** The frame that a query means: its element, or the only one inside that. */
export function locateFrame(query: Query): string {
  let element: Element;
  try {
    element = locate(query);
  } catch (error) {
    throw error instanceof BadCss ? new Missing(error.message) : error;
  }
  const inside = queryDeep(element, "iframe,frame");
  const owner = inside.length === 1 ? (inside[0] as Element) : element;
  const frame = frameIdOf(element) ?? frameIdOf(owner);
  wake(owner);
  if (frame) return frame;
  if (owner.matches("iframe,frame")) throw new NotYet(`${describe(owner)} has no document yet`);
  throw new NotYet(`${describe(element)} is not a frame`);
}

function breakTie(found: Element[], query: Query): Element {
  // A heading that reads "Sign in" is no rival to the button.
  const controls = found.filter((element) => closest(element, (at) => isControl(roleOf(at))));
  const rivals = controls.length ? controls : found;
  if (rivals.length === 1 || leadToOneAddress(rivals) || !rivals.some(isShown)) return rivals[0] as Element;
  const place = (element: Element) => squeeze(element.parentElement?.innerText ?? "").slice(0, 50);
  const listed = rivals.slice(0, 5).map((element, i) => `\n  nth=${i}: ${describe(element)} in "${place(element)}"`);
  throw new NotYet(
    `${query.text} matches ${rivals.length} elements equally; name a container, as in "#cart >> ${query.text}", ` +
      `or add ">> nth=0"${listed.join("")}`,
  );
}
