import { keyedRows, part, setText } from "./dom";

const spareRows = 8;

interface Rows<T> {
  height: number;
  key(item: T): string;
  create(key: string): HTMLElement;
  fill(node: HTMLElement, item: T): void;
  /** The keyboard has moved to an item. */
  moved(item: T): void;
}

/** A listbox in which only the rows in view exist, so its length costs nothing. Its one child holds them. */
export class VirtualList<T> {
  items: T[] = [];
  private readonly list: HTMLElement;
  private readonly rows: Rows<T>;
  private readonly rowsFor: ReturnType<typeof keyedRows>;
  private activeKey?: string;

  constructor(list: HTMLElement, rows: Rows<T>) {
    this.list = list;
    this.rows = rows;
    this.rowsFor = keyedRows(part(list, "*"), rows.create);
    list.style.setProperty("--row", `${rows.height}px`);
    list.addEventListener("scroll", () => this.draw());
    list.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.draw()).observe(list);
  }

  get active(): T | undefined {
    return this.items[this.activeIndex()];
  }

  activate(key?: string): void {
    this.activeKey = key;
    this.draw();
  }

  show(items: T[]): void {
    this.items = items;
    part(this.list, "*").style.height = `${items.length * this.rows.height}px`;
    this.draw();
  }

  /** Scrolls just far enough for the active row to be seen. */
  revealActive(): void {
    const { list, rows } = this;
    const top = Math.max(0, this.activeIndex()) * rows.height;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + rows.height - list.clientHeight));
    this.draw();
  }

  private activeIndex(): number {
    return this.activeKey ? this.items.findIndex((item) => this.rows.key(item) === this.activeKey) : -1;
  }

  private draw(): void {
    const { list, rows } = this;
    const first = Math.max(0, Math.floor(list.scrollTop / rows.height) - spareRows);
    const visible = this.items.slice(first, first + Math.ceil(list.clientHeight / rows.height) + 2 * spareRows);
    const nodes = this.rowsFor(visible.map(rows.key));
    list.removeAttribute("aria-activedescendant");
    visible.forEach((item, offset) => {
      const node = nodes.get(rows.key(item));
      if (!node) return;
      const [index, isActive] = [first + offset, rows.key(item) === this.activeKey];
      rows.fill(node, item);
      node.id = `${list.id}-${index}`;
      node.style.top = `${index * rows.height}px`;
      node.ariaPosInSet = String(index + 1);
      node.ariaSetSize = String(this.items.length);
      node.ariaSelected = String(isActive);
      if (isActive) list.setAttribute("aria-activedescendant", node.id);
    });
  }

  private onKey(event: KeyboardEvent): void {
    const { list, rows } = this;
    const [page, end] = [Math.floor(list.clientHeight / rows.height), this.items.length];
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: end, Home: -end }[event.key];
    if (!step) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(end - 1, this.activeIndex() + step));
    const item = this.items[index];
    if (!item) return;
    this.activeKey = rows.key(item);
    this.revealActive();
    rows.moved(item);
  }
}

/** Sets the text of a row's parts. */
export function fillCells(row: HTMLElement, texts: Record<string, string>): void {
  for (const [selector, text] of Object.entries(texts)) setText(part(row, selector), text);
}

/** The items whose text has every word of a filter. */
export function matching<T>(items: T[], filter: string, textOf: (item: T) => string): T[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function countOf(shown: number, total: number, filtered: boolean): string {
  const all = total.toLocaleString("en");
  if (!total) return "";
  return filtered ? `${shown.toLocaleString("en")} of ${all}` : all;
}
