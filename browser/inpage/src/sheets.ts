// Asking an element for its style is what a large snapshot spends its time on. The style sheets tell which
// few elements are worth asking. Wherever they cannot be read or understood, every element is asked.

import { hasSeenShadows, shadowOf } from "./dom";

/** What is asked about: text that CSS adds on either side, a pointer cursor, or a change of letter case. */
type Trait = "::before" | "::after" | "pointer" | "case";

function addsText({ content, parentRule }: CSSStyleDeclaration, pseudo: string): boolean {
  if (/^(|""|none|normal)$/.test(content)) return false;
  const selector = parentRule instanceof CSSStyleRule ? parentRule.selectorText : "&";
  return selector.includes(pseudo) || selector.includes("&");
}

const declares: Record<Trait, (style: CSSStyleDeclaration) => boolean> = {
  "::before": (style) => addsText(style, "::before"),
  "::after": (style) => addsText(style, "::after"),
  pointer: ({ cursor }) => /pointer|var\(/.test(cursor),
  case: ({ textTransform }) => !/^(|none|inherit)$/.test(textTransform),
};

const inline: Record<Trait, string[]> = {
  "::before": [],
  "::after": [],
  pointer: ['[style*="cursor" i]'],
  case: ['[style*="text-transform" i]'],
};

// Reading the sheets costs as much as asking a few hundred elements.
const askedBeforeReading = 400;

let asked = 0;
let styled = new Map<Trait, Set<Element> | null>();

/** Forgets the sheets, which the page may change between operations. */
export function forgetSheets(): void {
  asked = 0;
  styled = new Map();
}

function* selectorsIn(rules: CSSRuleList, trait: Trait, nested = false): Generator<string> {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) yield* selectorsIn(rule.styleSheet.cssRules, trait);
      continue;
    }
    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    if (style && declares[trait](style)) {
      if (nested || !(rule instanceof CSSStyleRule)) throw new Error("the rule's elements depend on its context");
      yield rule.selectorText.replace(/::?(before|after)\b/g, ":is(*)");
    }
    const opensContext = rule instanceof CSSStyleRule || "start" in rule;
    if (cssRules?.length) yield* selectorsIn(cssRules, trait, nested || opensContext);
  }
}

function elementsWith(trait: Trait): Set<Element> | null {
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    const selectors = [...inline[trait], ...sheets.flatMap((sheet) => [...selectorsIn(sheet.cssRules, trait)])];
    if (!selectors.length) return new Set();
    const matches = [...document.querySelectorAll(selectors.join())];
    // A change of case is inherited; a pointer matters only where it begins.
    return new Set(trait === "case" ? matches.flatMap((match) => [match, ...match.querySelectorAll("*")]) : matches);
  } catch {
    return null;
  }
}

/** False only if element certainly lacks the trait. */
export function mayHave(element: Element, trait: Trait): boolean {
  if (++asked < askedBeforeReading) return true;
  if (!styled.has(trait)) styled.set(trait, elementsWith(trait));
  return styled.get(trait)?.has(element) !== false || isNearShadow(element);
}

// The sheets of a shadow root reach its host, what is slotted into it, and all inside those.
function isNearShadow(element: Element): boolean {
  if (!hasSeenShadows()) return false;
  for (let at: Element | null = element; at; at = at.parentElement) if (shadowOf(at)) return true;
  return element.getRootNode() !== document;
}
