// Follows what the page fetches and draws between two gestures, to tell where a replay must wait.

import { parentOf, rootsIn } from "../dom";
import { report } from "./report";

/** How soon after a gesture, or after the answer before it, a request counts as its consequence. */
const consequence = 1500;
/** How often one address may be asked with no gesture before the page counts as polling, and so never idle. */
const pollingAfter = 4;
const shortestDebounce = 100;
const mostRemoved = 200;

const births = new WeakMap<Element, number>();
const asked = new Map<string, number>();
let removed: Element[] = [];
let gestureAt = 0;
let answeredAt = 0;
let changed = false;
let typed = false;
let polls = false;
let onChange: (added: Element[]) => void = () => {};

/** Searches and filters hold back until the typing pauses, and the next step must not overtake them. */
function noteDebounce(at: number): void {
  const pause = at - gestureAt;
  if (!typed || pause < shortestDebounce || pause > consequence) return;
  typed = false;
  answeredAt = Math.max(answeredAt, at);
  report({ kind: "fetched", pause: Math.round(pause) });
}

function noteChanges(records: MutationRecord[]): void {
  if (!records.length) return;
  const elementsOf = (nodes: NodeList) => [...nodes].filter((node) => node instanceof Element);
  const added = records.flatMap((record) => elementsOf(record.addedNodes));
  for (const element of added) births.set(element, performance.now());
  if (removed.length < mostRemoved)
    removed = removed.concat(records.flatMap((record) => elementsOf(record.removedNodes)));
  changed = true;
  const isRedrawn = added.length || records.some((record) => elementsOf(record.removedNodes).length);
  if (isRedrawn) noteDebounce(performance.now());
  onChange(added);
}

function loadedAt(): number {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return load?.loadEventEnd || performance.now();
}

function noteAnswers(entries: PerformanceEntryList): void {
  for (const { initiatorType, startTime, responseEnd, name } of entries as PerformanceResourceTiming[]) {
    if (!/^(fetch|xmlhttprequest)$/.test(initiatorType) || startTime < gestureAt || polls) continue;
    const address = name.replace(/\d{6,}|0\.\d+/g, "");
    asked.set(address, (asked.get(address) ?? 0) + 1);
    polls = asked.get(address) === pollingAfter;
    if (polls) report({ kind: "polled" });
    else if (startTime < Math.max(gestureAt, answeredAt, loadedAt()) + consequence) {
      noteDebounce(startTime);
      typed = false;
      answeredAt = Math.max(answeredAt, responseEnd);
      report({ kind: "fetched" });
    }
  }
}

const changes = new MutationObserver(noteChanges);
const answers = new PerformanceObserver((list) => noteAnswers(list.getEntries()));

export function watchArrivals(signal: AbortSignal, listener: typeof onChange): void {
  onChange = listener;
  answers.observe({ type: "resource", buffered: true });
  signal.addEventListener("abort", () => {
    changes.disconnect();
    answers.disconnect();
    removed = [];
  });
}

export function watchRoots(): void {
  for (const root of rootsIn(document))
    changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** When element came into the page; 0 if that was before the recording. */
export function birthOf(element: Element): number {
  let birth = 0;
  for (let at: Element | null = element; at; at = parentOf(at)) birth = Math.max(birth, births.get(at) ?? 0);
  return birth;
}

/** Whether element came only with the last answer, so that waiting for it is waiting for that. */
export function isFresh(element: Element): boolean {
  noteAnswers(answers.takeRecords());
  // A name also matches a longer one, so a replay could take that while it is still there.
  const wordsOf = (other: Element) => (other.ariaLabel ?? other.textContent ?? "").trim().toLowerCase();
  const isTwin = (other: Element) => other.localName === element.localName && wordsOf(other).includes(wordsOf(element));
  const hadTwin = (old: Element) => isTwin(old) || [...old.getElementsByTagName(element.localName)].some(isTwin);
  // A page may draw before the browser has noted that the answer is whole.
  return answeredAt > 0 && birthOf(element) > answeredAt - 5 && !removed.some(hadTwin);
}

export const hasChanged = (): boolean => changed;
export const hasFetched = (): boolean => answeredAt > 0;

export function forgetChanges(afterTyping = false): void {
  typed = afterTyping;
  gestureAt = performance.now();
  answeredAt = 0;
  changed = false;
  removed = [];
  asked.clear();
}
