// Picks the elements that the engine should check for closed shadow roots. Only CDP can see those,
// and asking it about every element of a large page costs more than the snapshot itself.

import { type Root, shadowOf } from "./dom";

const hostTags = new Set(
  "div span p section article aside blockquote body footer header main nav h1 h2 h3 h4 h5 h6".split(" "),
);
const checked = new WeakSet<Element>();
const mostRechecked = 100;
const mostUnlikely = 400;

export function suspects(): Element[] {
  const likely: Element[] = [];
  const unlikely: Element[] = [];
  const roots: Root[] = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const element = walker.currentNode as Element;
      const tag = element.localName;
      const custom = tag.includes("-");
      if (!custom && !hostTags.has(tag)) continue;
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
      else if (custom || !element.hasChildNodes()) likely.push(element);
      else if (unlikely.length <= mostUnlikely && !checked.has(element)) unlikely.push(element);
    }
  }
  const chosen = likely.length > mostRechecked ? likely.filter((element) => !checked.has(element)) : likely;
  if (unlikely.length <= mostUnlikely) chosen.push(...unlikely);
  for (const element of chosen) if (element.matches(":defined")) checked.add(element);
  return chosen;
}
