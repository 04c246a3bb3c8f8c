// Tells the inspector when the page may look different.

import { rootsIn } from "./dom";

const quietChanges = ["input", "toggle", "transitionend", "focusin", "pointerup", "resize"];
let next: Promise<void> | undefined;

/** Resolves at the next change. It observes only while somebody waits. */
export function nextChange(): Promise<void> {
  next ??= new Promise((resolve) => {
    const listeners = new AbortController();
    const observer = new MutationObserver(() => changed());
    const changed = () => {
      observer.disconnect();
      listeners.abort();
      next = undefined;
      resolve();
    };
    for (const root of rootsIn(document)) {
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    for (const type of quietChanges) addEventListener(type, changed, { capture: true, signal: listeners.signal });
  });
  return next;
}
