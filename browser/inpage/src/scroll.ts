import { closest, elementAt } from "./dom";
import { describe } from "./names";

function scrolls(element: Element, vertically: boolean): boolean {
  const room = vertically ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const style = getComputedStyle(element);
  const isPage = element === document.scrollingElement;
  return room > 1 && (isPage || /auto|scroll/.test(vertically ? style.overflowY : style.overflowX));
}

/** Scrolls within, or else the page; an application that fills the window scrolls in its middle pane. */
export function scrollBy(within: Element | undefined, left: number, top: number): void {
  const fits = (element: Element) => scrolls(element, top !== 0);
  const page = document.scrollingElement;
  const start = within ?? (page && fits(page) ? page : elementAt(innerWidth / 2, innerHeight / 2));
  const scroller = closest(start, fits);
  if (within && !scroller) throw new Error(`${describe(within)} has nothing to scroll that way`);
  scroller?.scrollBy({ left, top, behavior: "instant" });
}
