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

/** Text that stays the same keeps the user's selection, and is not read out again. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Shows the elements, by id, whose values are true, and hides the others. */
export function showOnly(visible: Record<string, unknown>): void {
  for (const [id, shown] of Object.entries(visible)) element(id).hidden = !shown;
}

/** Opens a dialog, and gives the value of the button that closed it, if one did. */
export async function askIn(dialog: HTMLDialogElement): Promise<string> {
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue;
}

/** Fills a description list. */
export function showPairs(list: HTMLElement, pairs: [name: string, value: string][]): void {
  list.replaceChildren(...pairs.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]));
}
