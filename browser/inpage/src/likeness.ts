// Describes an element by many traits, and finds the one that is most like it after the page has changed.

import { clip, isVisible, parentOf, queryDeep, squeeze } from "./dom";
import { nameOf } from "./names";
import { idOf } from "./nodes";
import { roleOf } from "./roles";

export type Likeness = Record<string, string>;

const attributes = {
  id: "id",
  class: "class",
  testid: "data-testid",
  field: "name",
  type: "type",
  hint: "placeholder",
};
const weights = { name: 4, text: 2, testid: 3, id: 2, field: 3, hint: 2, href: 2, class: 1, type: 1, around: 2 };
const longest = 120;

/** The first text that shares a box with element: its row, its label or its neighbours. */
function textAround(element: Element): string {
  const own = element.textContent ?? "";
  for (let at = parentOf(element), up = 0; at && up < 4; at = parentOf(at), up++) {
    const rest = squeeze((at.textContent ?? "").slice(0, 2000).replace(own, " "));
    if (rest) return rest;
  }
  return "";
}

export function likenessOf(element: Element): Likeness {
  const role = roleOf(element);
  const name = nameOf(element, role);
  const isTyped = element.matches("textarea,select,:read-write");
  const text = isTyped ? "" : squeeze((element.textContent ?? "").slice(0, 2000));
  const traits = [
    ...Object.entries({ role, name, tag: element.localName, text: text === name ? "" : text }),
    ...Object.entries(attributes).map(([trait, attribute]) => [trait, element.getAttribute(attribute) ?? ""] as const),
    ["href", element instanceof HTMLAnchorElement ? element.pathname : ""] as const,
    ["around", textAround(element)] as const,
  ];
  return Object.fromEntries(traits.flatMap(([trait, value]) => (value ? [[trait, clip(value, longest)]] : [])));
}

function pairsIn(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, i) => padded.slice(i, i + 2)));
}

function similarity(a = "", b = ""): number {
  const [left, right] = [pairsIn(a), pairsIn(b)];
  return a && b ? (2 * [...left].filter((pair) => right.has(pair)).length) / (left.size + right.size) : 0;
}

const wordsOf = ({ name = "", text = "" }: Likeness) => name || text;

interface Demands {
  /** The selector named a row, and a twin in another row is not what it meant. */
  sameRow: boolean;
  /** The command only looks, and an element that says something else would change what it proves. */
  sameWords: boolean;
}

function score(was: Likeness, is: Likeness, { sameRow, sameWords }: Demands): number {
  const reworded = wordsOf(is) !== wordsOf(was);
  const wasNeighbour = reworded && wordsOf(is) && was.around?.includes(wordsOf(is));
  if (wasNeighbour || (sameWords && reworded) || (sameRow && similarity(was.around, is.around) < 0.8)) return 0;
  let [earned, possible] = [was.role === is.role ? 1 : 0, 1];
  for (const [trait, weight] of Object.entries(weights)) {
    if (!was[trait]) continue;
    earned += weight * similarity(was[trait], is[trait]);
    possible += weight;
  }
  return earned / possible;
}

/** The element that is clearly the most like was, or 0. */
export function mostLike(was: Likeness, demands: Demands): number {
  const pressed = (role = "") => /^(button|link)$/.test(role);
  const isKin = (element: Element) => {
    const role = roleOf(element);
    return (
      element.localName === was.tag || (role === was.role && role !== "generic") || (pressed(role) && pressed(was.role))
    );
  };
  const [first, second] = queryDeep(document, "*")
    .filter((element) => isKin(element) && isVisible(element))
    .slice(0, 5000)
    .map((element) => ({ element, points: score(was, likenessOf(element), demands) }))
    .sort((a, b) => b.points - a.points);
  return first && first.points >= 0.4 && first.points - (second?.points ?? 0) >= 0.08 ? idOf(first.element) : 0;
}
