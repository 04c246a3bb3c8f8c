// What the workbench shows of an element that a person has picked.

import { closest, elementAt, frameIdOf, isDisabled, shownText, squeeze } from "./dom";
import { fieldValue, isEditable } from "./fields";
import { labelsOf, nameOf } from "./names";
import { idOf } from "./nodes";
import { isPassword } from "./passwords";
import { fromFrame, type Point } from "./pointer";
import { isControl, isEditingHost, roleOf } from "./roles";
import { checkedState, isCheckable } from "./states";

/** Where a point lies in the frame that element holds, if it holds one. */
export function intoFrame(element: Element, point: Point): ({ frame: string } & Point) | undefined {
  const frame = frameIdOf(element);
  if (!frame) return undefined;
  const [origin, unit] = [fromFrame(frame, { x: 0, y: 0 }), fromFrame(frame, { x: 1, y: 1 })];
  return { frame, x: (point.x - origin.x) / (unit.x - origin.x), y: (point.y - origin.y) / (unit.y - origin.y) };
}

/** The element that a person means by a point: the control there, rather than its icon or its label. */
export function pickAt(point: Point): { node: number } | ReturnType<typeof intoFrame> {
  const hit = elementAt(point.x, point.y);
  if (!hit) throw new Error("there is no element at that point");
  const control = closest(hit, (at) => isControl(roleOf(at)) || isEditingHost(at) || at.localName === "label");
  const labelled = control instanceof HTMLLabelElement && control.control;
  const meant = labelled && labelsOf(labelled).includes(control) ? labelled : control;
  return intoFrame(hit, point) ?? { node: idOf(meant ?? hit) };
}

function kindOf(element: Element, role: string): string {
  if (element instanceof HTMLSelectElement) return "list";
  if (element.matches("input[type=file]")) return "file";
  if (isCheckable(role)) return "box";
  return isEditable(element) ? "field" : "";
}

const shownStyles = "display position color background-color font-family font-size font-weight margin padding z-index";

export function details(element: Element) {
  const role = roleOf(element);
  const kind = kindOf(element, role);
  const secret = isPassword(element);
  const style = getComputedStyle(element);
  const attributes = element.getAttributeNames().filter((name) => !(secret && name === "value"));
  return {
    tag: element.localName,
    role,
    name: nameOf(element, role),
    kind,
    secret,
    origin: self.origin,
    value: secret || !/field|list/.test(kind) ? "" : fieldValue(element),
    text: kind ? "" : squeeze(shownText(element)).slice(0, 200).toWellFormed(),
    checked: kind === "box" && checkedState(element) === "true",
    disabled: isDisabled(element),
    attributes: attributes.map((name) => [name, element.getAttribute(name)?.slice(0, 300).toWellFormed()]),
    styles: shownStyles.split(" ").map((name) => [name, style.getPropertyValue(name)]),
  };
}
