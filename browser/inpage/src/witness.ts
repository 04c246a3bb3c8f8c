// Gathers a run's evidence, which travels with the answers to its commands and so costs no round trip.

import { clip, squeeze } from "./dom";
import { likenessOf } from "./likeness";
import { takeSought } from "./locate";

interface Change {
  time: number;
  added: string[];
  removed: string[];
  more: number;
}

const mostListed = 12;
// A page that nobody asks any more belongs to no run.
const mostUnread = 200;
let changes: Change[] = [];
let observer: MutationObserver | undefined;

/** The start of the text in node, without reading all of a large one. */
function openingOf(node: Node): string {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  let opening = "";
  for (let at = node instanceof Text ? node : texts.nextNode(); at && opening.length < 200; at = texts.nextNode()) {
    const isUnshown = at.parentElement?.matches("script,style,noscript,textarea,:read-write");
    if (!isUnshown) opening = squeeze(`${opening} ${(at as Text).data.slice(0, 2000)}`);
  }
  return clip(opening, 200);
}

function note(records: MutationRecord[]): void {
  const [added, removed] = [new Set<string>(), new Set<string>()];
  let more = 0;
  const list = (into: Set<string>, node: Node) => {
    if (into.size < mostListed) into.add(openingOf(node)).delete("");
    else more++;
  };
  for (const { type, target, oldValue, addedNodes, removedNodes } of records) {
    const holder = target instanceof Element ? target : target.parentElement;
    if (holder?.matches("head,script,style,textarea,:read-write")) continue;
    if (type === "characterData" && target instanceof Text) {
      list(added, target);
      list(removed, new Text(oldValue ?? ""));
    }
    if (type === "attributes" && holder?.hasAttribute("hidden") !== (oldValue !== null)) {
      list(oldValue === null ? removed : added, target);
    }
    for (const node of addedNodes) list(added, node);
    for (const node of removedNodes) list(removed, node);
  }
  for (const text of added) if (removed.delete(text)) added.delete(text);
  if (added.size || removed.size) changes.push({ time: Date.now(), added: [...added], removed: [...removed], more });
  if (changes.length < mostUnread) return;
  observer?.disconnect();
  observer = undefined;
}

/** Starts to note changes, unless the page is still arriving: that is a change which its address tells. */
export function watchChanges(): void {
  if (observer || document.readyState === "loading") return;
  observer = new MutationObserver(note);
  const texts = { characterData: true, characterDataOldValue: true };
  const hiding = { attributeFilter: ["hidden"], attributeOldValue: true };
  observer.observe(document, { subtree: true, childList: true, ...texts, ...hiding });
}

/** In the top page's pixels, which a frame of another origin cannot know. */
function boxOf(element: Element): number[] | undefined {
  let { x, y, width, height } = element.getBoundingClientRect();
  for (let view: Window = window; view !== top; view = view.parent) {
    const owner = view.frameElement;
    if (!owner) return undefined;
    // Its document may lack the aliases of members.ts.
    const box = Element.prototype.getBoundingClientRect.call(owner);
    [x, y] = [x + box.x + Reflect.get(owner, "clientLeft"), y + box.y + Reflect.get(owner, "clientTop")];
  }
  return width && height ? [x, y, width, height].map(Math.round) : undefined;
}

/** Call it as soon as an operation has begun, and what it returns when that has ended. */
export function sighting(): () => object {
  const { selector, element } = takeSought() ?? {};
  const likeness = element && likenessOf(element);
  return () => {
    const box = element && boxOf(element);
    const seen = { selector, likeness, box, view: box && { scroll: [top?.scrollX, top?.scrollY] }, changes };
    changes = [];
    return seen;
  };
}
