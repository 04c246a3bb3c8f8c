// Accessible names, following Chromium where it departs from the specification.

import { clip, eachChild, type Root, rendering, shadowOf, squeeze } from "./dom";
import { isPassword } from "./passwords";
import { isNamedByContent, roleOf } from "./roles";
import { mayHave } from "./sheets";

// Element.labels searches the whole tree for each control, so labels are indexed once for each operation.
let labelIndex = new WeakMap<Node, Map<Element, Element[]>>();

export function forgetLabels(): void {
  labelIndex = new WeakMap();
}

export function labelsOf(control: Element): Element[] {
  const root = control.getRootNode() as Root;
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll("label")) {
      const target = label.control;
      if (target) index.set(target, [...(index.get(target) ?? []), label]);
    }
    labelIndex.set(root, index);
  }
  return index.get(control) ?? [];
}

interface Walk {
  subject: Element;
  followsReferences: boolean;
  readsHidden: boolean;
}

export function nameOf(element: Element, role = roleOf(element)): string {
  const walk = { subject: element, followsReferences: true, readsHidden: false };
  return (
    squeeze(givenName(element, walk)) ||
    (isNamedByContent(role) ? squeeze(contentText(element, walk)) : "") ||
    squeeze(lastResort(element))
  );
}

/** The name that a label, aria-label or aria-labelledby gives to element. */
export function labelTextOf(element: Element): string {
  const walk = { subject: element, followsReferences: true, readsHidden: false };
  return squeeze(ariaName(element, walk) || textOfAll(labelsOf(element), walk));
}

/** A short description for error messages, such as `button "Save"` or `<div#banner> "We use cookies"`. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const name = nameOf(element, role);
  if (name && role !== "generic") return `${role} "${clip(name, 60)}"`;
  const id = element.getAttribute("id");
  const mark = id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const text = clip(squeeze((element as HTMLElement).innerText ?? ""), 40);
  return `<${element.localName}${mark}>${text && ` "${text}"`}`;
}

function textOfAll(labels: readonly Element[], walk: Walk): string {
  const textOf = (label: Element) => {
    const inner = { ...walk, followsReferences: false, readsHidden: rendering(label) !== "shown" };
    return label === walk.subject
      ? label.getAttribute("aria-label") || contentText(label, inner)
      : partText(label, inner);
  };
  return labels.map(textOf).join(" ").trim();
}

function ariaName(element: Element, walk: Walk): string {
  if (!element.hasAttributes()) return "";
  const referenced = walk.followsReferences && element.hasAttribute("aria-labelledby");
  return (
    (referenced && textOfAll(element.ariaLabelledByElements ?? [], walk)) ||
    (element.getAttribute("aria-label")?.trim() ?? "")
  );
}

const buttonDefaults: Record<string, string> = { submit: "Submit", reset: "Reset", button: "" };

function givenName(element: Element, walk: Walk): string {
  const aria = ariaName(element, walk);
  if (aria) return aria;
  const labelled = () => (element === walk.subject ? textOfAll(labelsOf(element), walk) : "");
  const captionIn = (tag: string) => {
    const caption = element.querySelector(`:scope > ${tag}`);
    return caption ? contentText(caption, { ...walk, readsHidden: tag === "title" }) : "";
  };
  switch (element.localName) {
    case "input":
      return labelled() || inputName(element as HTMLInputElement);
    case "button":
    case "select":
    case "textarea":
    case "meter":
    case "progress":
    case "output":
      return labelled();
    case "img":
    case "area":
      return element.getAttribute("alt") ?? "";
    case "option":
    case "optgroup":
      return (element as HTMLOptionElement).label;
    case "fieldset":
      return captionIn("legend");
    case "table":
      return captionIn("caption");
    default:
      return element instanceof SVGElement ? captionIn("title") : "";
  }
}

function inputName(input: HTMLInputElement): string {
  if (input.type === "file") return input.multiple ? "Choose Files" : "Choose File";
  if (input.type === "image") return input.alt || input.value || input.title || "Submit";
  const fallback = buttonDefaults[input.type];
  return fallback === undefined ? "" : (input.getAttribute("value") ?? fallback);
}

function lastResort(element: Element): string {
  return (
    element.getAttribute("title") ||
    element.getAttribute("placeholder") ||
    element.getAttribute("aria-placeholder") ||
    ""
  );
}

/** What a field shows, with a password as dots. */
export function shownValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) {
    return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
  }
  if (/^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return undefined;
  if (element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ") || "No file chosen";
  return isPassword(element) ? "•".repeat(element.value.length) : element.value;
}

/** What element adds to the name of something that contains it or refers to it. */
function partText(element: Element, walk: Walk): string {
  const given = shownValue(element) || givenName(element, walk);
  if (given) return ` ${given} `;
  const content = contentText(element, walk);
  const title = !content.trim() && roleOf(element) !== "generic" && lastResort(element);
  return title ? ` ${title} ` : content;
}

function contentText(element: Element, walk: Walk, showsText = true): string {
  let text = "";
  if (element.firstElementChild || element.localName === "slot" || shadowOf(element)) {
    eachChild(element, (child) => {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE && showsText) text += inShownCase((child as Text).data, element);
      else if (type === Node.ELEMENT_NODE && child !== walk.subject) text += childText(child as Element, walk);
    });
  } else if (showsText) {
    text = inShownCase(element.textContent ?? "", element);
  }
  return generatedText(element, "::before") + text + generatedText(element, "::after") + ownedText(element, walk);
}

function inShownCase(text: string, parent: Element): string {
  if (!text.trim() || !mayHave(parent, "case")) return text;
  switch (getComputedStyle(parent).textTransform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return text.replace(/(?<![\p{L}\p{M}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}

// Only the subject's aria-owns is followed, so that owners cannot form a loop.
function ownedText(element: Element, walk: Walk): string {
  const ids = element === walk.subject && element.getAttribute("aria-owns");
  if (!ids) return "";
  const root = element.getRootNode() as Root;
  const textOf = (id: string) => {
    const owned = root.getElementById(id);
    return owned && !element.contains(owned) && !owned.contains(element) ? childText(owned, walk) : "";
  };
  return ids.split(/\s+/).map(textOf).join("");
}

function childText(child: Element, walk: Walk): string {
  const tag = child.localName;
  if (tag === "br" || tag === "wbr") return " ";
  if (tag === "script" || tag === "style") return "";
  // A submenu or a branch is no part of the name of the item that opens it.
  if (walk.followsReferences && /^(group|menu|tree)$/.test(child.getAttribute("role") ?? "")) return " ";
  const drawn = walk.readsHidden ? "shown" : rendering(child);
  if (drawn === "gone" || (!walk.readsHidden && child.getAttribute("aria-hidden") === "true")) return "";
  const text = drawn === "hollow" ? contentText(child, walk, false) : partText(child, walk);
  return isInline(getComputedStyle(child)) ? text : ` ${text} `;
}

const isInline = ({ display }: CSSStyleDeclaration) => display === "inline" || display === "contents";

function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  if (!mayHave(element, pseudo)) return "";
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === "none") return "";
  // Text after a slash is the alternative for what stands before it.
  const tokens: string[] = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = tokens
    .slice(tokens.indexOf("/") + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\(?:[\da-f]+ ?|(.))/g, (_, plain?: string) => plain ?? " "))
    .join("");
  return isInline(style) ? text : ` ${text} `;
}
