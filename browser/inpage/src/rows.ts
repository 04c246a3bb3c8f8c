// Tells repeated controls apart by the row, card or section that each stands in.

import { clip, eachChild, parentOf, rendering, squeeze } from "./dom";
import { currentRoute, remember, textOfRow } from "./nodes";
import { isControl } from "./roles";

export interface Listed {
  element: Element;
  id: number;
  role: string;
  name: string;
  context: string;
}

interface Row {
  element: Element;
  level: number;
}

/** Gives repeated controls their context and, if refs are being assigned, records every identity. */
export function identify(listed: Listed[], assigning: boolean): void {
  const route = currentRoute();
  const texts = new Map<Element, string>();
  const textOf = (row?: Row) => {
    if (!row) return "";
    let text = texts.get(row.element);
    if (text === undefined) {
      text = textOfRow(row.element);
      texts.set(row.element, text);
    }
    return text;
  };
  for (const twins of Map.groupBy(listed, (item) => `${item.role} ${item.name}`).values()) {
    const { id, role, name, element } = twins[0] as Listed;
    const acts = isControl(role) || role === "generic";
    const repeated = acts && twins.length > 1 && !leadToOneAddress(twins.map((twin) => twin.element));
    if (!repeated && !assigning) continue;
    const rows = repeated ? rowsOf(twins) : [acts && twins.length === 1 ? listRowOf(element) : undefined];
    if (repeated && role !== "option") addContext(twins, rows);
    if (!assigning) continue;
    if (twins.length === 1) {
      remember(id, {
        role,
        name,
        repeated,
        rowLevel: rows[0]?.level ?? 0,
        rowText: textOf(rows[0]),
        unique: true,
        route,
      });
      continue;
    }
    const counts = new Map<string, number>();
    const rowTexts = twins.map((_, i) => textOf(rows[i]));
    for (const text of rowTexts) counts.set(text, (counts.get(text) ?? 0) + 1);
    twins.forEach((twin, i) => {
      const rowText = rowTexts[i] ?? "";
      const rowLevel = rows[i]?.level ?? 0;
      remember(twin.id, { role, name, repeated, rowLevel, rowText, unique: counts.get(rowText) === 1, route });
    });
  }
}

export function leadToOneAddress(elements: Element[]): boolean {
  const addressOf = (element?: Element) => {
    const link = element?.closest("a[href]");
    return (
      link instanceof HTMLAnchorElement && !/^(#?$|javascript:)/.test(link.getAttribute("href") ?? "") && link.href
    );
  };
  const first = addressOf(elements[0]);
  return Boolean(first) && elements.every((element) => addressOf(element) === first);
}

function listRowOf(control: Element): Row | undefined {
  let element = control.parentElement;
  for (let level = 1; element && level <= 4; level++, element = element.parentElement) {
    if (element.localName === "tr" || element.localName === "li") return { element, level };
  }
  return undefined;
}

/** For each twin, the widest ancestor that holds no other, stopping early at a table row or list item. */
function rowsOf(twins: Listed[]): (Row | undefined)[] {
  const shared = new Map<Element, boolean>();
  for (const twin of twins) {
    for (let at = parentOf(twin.element); at; at = parentOf(at)) {
      const seen = shared.has(at);
      shared.set(at, seen);
      if (seen) break;
    }
  }
  return twins.map((twin) => {
    let row: Row | undefined;
    for (let at = parentOf(twin.element); at && !shared.get(at); at = parentOf(at)) {
      row = { element: at, level: (row?.level ?? 0) + 1 };
      if (at.localName === "tr" || at.localName === "article") break;
    }
    return row;
  });
}

const longestContext = 48;
const peersTried = 8;
const deepestInCard = 5;

/** Uses as few of each row's first phrases as tell the twins apart. */
function addContext(twins: Listed[], rows: (Row | undefined)[]): void {
  let open = twins.map((twin, i) => ({ twin, row: rows[i] })).filter(({ twin, row }) => !lacksRow(twin, row, rows));
  for (let count = 1; count <= 3 && open.length; count++) {
    for (const { twin, row } of open) {
      twin.context = clip(
        (row && firstPhrases(row.element, twin.element, count)) || textBefore(twin.element),
        longestContext,
      );
    }
    const alike = Map.groupBy(open, ({ twin }) => twin.context);
    const isVague = (context: string) => count < 3 && !/\p{L}/u.test(context);
    open = open.filter(({ twin }) => alike.get(twin.context)?.length !== 1 || isVague(twin.context));
  }
  // Words that every twin shares tell nothing apart, and a link or box is not worth words that some share.
  if (twins.every((twin) => twin.context === twins[0]?.context)) for (const twin of twins) twin.context = "";
  if (!isField(twins[0] as Listed)) for (const { twin } of open) twin.context = "";
}

const isField = ({ role }: Listed) => role !== "link" && role !== "generic";

/** A link in a menu or in prose has only neighbours, and a box that only looks clickable has only what it is drawn on. */
function lacksRow(twin: Listed, row: Row | undefined, rows: (Row | undefined)[]): boolean {
  if (isField(twin)) return false;
  if (!row || twin.element.closest("dd,pre") || (row.element.localName === "p" && twin.role === "link")) return true;
  if (row.element.matches("tr,li,article")) return false;
  const { localName, className, parentNode } = row.element;
  const isPeer = (other?: Row) =>
    other !== row &&
    other?.element.localName === localName &&
    other.level === row.level &&
    other.element.className === className &&
    (className !== "" || other.element.parentNode === parentNode);
  return row.level > deepestInCard || !(rows.slice(0, peersTried).some(isPeer) || rows.slice(-peersTried).some(isPeer));
}

function firstPhrases(row: Element, control: Element, count: number): string {
  const phrases: string[] = [];
  const gather = (node: Node) => {
    if (phrases.length >= count || node === control) return;
    if (node.nodeType === Node.TEXT_NODE) {
      const phrase = squeeze((node as Text).data);
      if (phrase) phrases.push(phrase);
    } else if (
      node instanceof Element &&
      rendering(node) === "shown" &&
      !(node instanceof HTMLLabelElement && node.control === control)
    ) {
      eachChild(node, gather);
    }
  };
  gather(row);
  return phrases.join(" ");
}

// Controls that share one parent have no row, only the text that leads up to them.
function textBefore(control: Element): string {
  for (let node = control.previousSibling, steps = 0; node && steps < 4; node = node.previousSibling, steps++) {
    const text = node.nodeType === Node.COMMENT_NODE ? "" : squeeze(node.textContent ?? "");
    if (text) return text === squeeze(control.textContent ?? "") ? "" : text;
  }
  return "";
}
