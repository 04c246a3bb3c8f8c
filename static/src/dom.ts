/** The element with an id, which ui/views must have rendered with that type. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

export const element = (id: string) => byId(id, HTMLElement);
export const button = (id: string) => byId(id, HTMLButtonElement);
export const input = (id: string) => byId(id, HTMLInputElement);

export function part(parent: ParentNode, selector: string): HTMLElement {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  return found;
}

export function fromTemplate(id: string): HTMLElement {
  return part(document.importNode(byId(id, HTMLTemplateElement).content, true), "*");
}

/** A new element. Strings become text, never markup. */
export function make(tag: string, className = "", ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function setLabel(target: HTMLElement, label: string): void {
  target.title = label;
  target.setAttribute("aria-label", label);
}

/** Makes `parent` hold one row for each key, in order. Rows that stay keep their focus and a click in progress. */
export function keyedRows(parent: HTMLElement, create: (key: string) => HTMLElement) {
  let rows = new Map<string, HTMLElement>();
  return (keys: string[]): Map<string, HTMLElement> => {
    const next = new Map(keys.map((key) => [key, rows.get(key) ?? create(key)]));
    for (const [key, row] of rows) if (!next.has(key)) row.remove();
    [...next.values()].forEach((row, index) => {
      if (parent.children[index] !== row) parent.insertBefore(row, parent.children[index] ?? null);
    });
    rows = next;
    return rows;
  };
}
