// Tells whether a person could get at a field. Labels, icons and editors lie over fields all the time, so only a
// sheet over the whole page counts.

import { closest, elementAt, focusedElement, isInside, type Root } from "./dom";
import { describe } from "./names";
import { NotYet } from "./outcome";
import { isBackdrop, type Point, pointsOn, scrollTo } from "./pointer";

/** An empty, clear sheet only waits for the click that closes a menu. */
function isSheet(element: Element): boolean {
  if (element === document.body || !isBackdrop(element)) return false;
  const { pointerEvents, backgroundColor } = getComputedStyle(element);
  const isClear = element.matches(":empty:not(iframe)") && backgroundColor === "rgba(0, 0, 0, 0)";
  return pointerEvents !== "none" && !isClear;
}

function sheetAt({ x, y }: Point, field: Element): Element | undefined {
  const top = elementAt(x, y);
  if (!top || isInside(top, field)) return undefined;
  for (const layer of [top, ...(field.getRootNode() as Root).elementsFromPoint(x, y)]) {
    if (isInside(field, layer)) break;
    const sheet = closest(layer, (at) => isInside(field, at) || isSheet(at));
    if (sheet && !isInside(field, sheet)) return sheet;
  }
  return undefined;
}

/** Throws while a sheet lies over field, unless it has the focus and so gets a person's keys anyway. */
export function checkReachable(field: Element): void {
  if (isInside(focusedElement(), field)) return;
  if (!sheetAt(pointsOn(field)[0] ?? { x: innerWidth / 2, y: innerHeight / 2 }, field)) return;
  scrollTo(field); // It may be in a dialog that lies on the sheet.
  const [point] = pointsOn(field);
  const sheet = point && sheetAt(point, field);
  if (sheet) throw new NotYet(`${describe(field)} is covered by ${describe(sheet)}`);
}
