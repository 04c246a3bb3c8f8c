// Tells what an author wrote from what a tool, a database or a clock made up, which will differ tomorrow.

const toolPrefixes =
  /^(css|sc|jsx|jss|svelte|emotion|ng|ember|radix|headlessui|react-aria|yui|ext-gen|gwt-uid)(-|_|$)|^_/;

const stateWords = new RegExp(
  "(^|[-_])(is|has|active|selected|current|open|opened|closed|expanded|collapsed|hover|hovered|focus|focused|" +
    "highlighted|checked|disabled|visible|hidden|show|shown|loading|dirty|pristine|touched|valid|invalid|empty|" +
    "odd|even|first|last|over|dragging|dragover|missing|exists)($|[-_])",
  "i",
);

/** Letters that nobody would say, such as `bdVaJa` or `xkqzp`. */
function isGibberish(word: string): boolean {
  const humps = word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  const stubs = humps.filter((hump) => hump.length <= 2 || !/[aeiouy]/i.test(hump));
  return (stubs.length >= 2 && stubs.length * 2 > humps.length) || humps.some((hump) => /[^aeiouy]{5}/i.test(hump));
}

/** Whether an id or a class is plain words. Counters cannot be told from numbers that were meant, so neither is. */
export const isAuthored = (name: string): boolean =>
  /^[A-Za-z][A-Za-z_-]*$/.test(name) && !toolPrefixes.test(name) && !name.split(/[-_]+/).some(isGibberish);

export const isLastingClass = (name: string): boolean => isAuthored(name) && !stateWords.test(name);

const passing = [
  /(?<![a-z\d])(?=[a-f]*\d)(?=\d*[a-f])[a-f\d]{7,}(?![a-z\d])/, // a hash
  /\d{6,}/,
  /\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?:\d\d/,
  /\d[\d.]* ?(second|minute|hour|day|week|month|year)s? ago/,
  /[([]\d+[)\]]/, // a count
];
const passingPart = new RegExp(passing.map(({ source }) => source).join("|"), "i");

/** Whether text holds a hash, a long number, a time or a count. */
export const isPassing = (text: string): boolean => passingPart.test(text);

/** The longest stretch of text that holds nothing passing, cut at a word to a length that reads well. */
export function lastingPart(text: string, longest = 60): string {
  const stretches = text.split(passingPart).map((stretch) => (stretch ?? "").trim());
  const best = stretches.reduce((a, b) => (b.length > a.length ? b : a));
  if (best === text && text.length <= longest) return text;
  const cut = best.length > longest ? best.slice(0, longest).replace(/\s\S*$|[\ud800-\udbff]$/, "") : best;
  return /\p{L}{2}/u.test(cut) ? cut.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "") : "";
}
