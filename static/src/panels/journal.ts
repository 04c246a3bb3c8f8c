import { button, byId, element, fromTemplate, input, part } from "../dom";
import { countOf, matching, VirtualList } from "../list";
import { setBadge } from "./tabs";

/** Mirrors page.LogLimit. */
const limit = 10_000;
const rowHeight = 22;

/** What Console and Network share: a filtered list that follows its end, a badge for errors, and one entry's details. */
export abstract class JournalPanel<T extends { id: number }> {
  private readonly name: string;
  private readonly entries = new Map<number, T>();
  private readonly list: VirtualList<T>;
  private newest = 0;
  /** Entries up to this one have been cleared or dropped. */
  private gone = 0;
  private followsEnd = true;
  private due = false;

  protected abstract fill(row: HTMLElement, entry: T): void;
  protected abstract textOf(entry: T): string;
  protected abstract isError(entry: T): boolean;
  protected abstract isOfKind(entry: T, kind: string): boolean;
  protected abstract describe(entry: T): void;

  constructor(name: string) {
    this.name = name;
    const box = element(`${name}-list`);
    this.list = new VirtualList(box, {
      height: rowHeight,
      key: (entry) => String(entry.id),
      create: (key) => this.createRow(key),
      fill: (row, entry) => this.fill(row, entry),
      moved: (entry) => this.open(entry),
    });
    box.addEventListener("scroll", () => {
      if (box.clientHeight) this.followsEnd = box.scrollHeight - box.scrollTop - box.clientHeight < rowHeight;
    });
    new ResizeObserver(() => this.drawSoon()).observe(box);
    element(`${name}-tools`).addEventListener("input", () => this.drawSoon());
    element(name).addEventListener("keydown", (event) => event.key === "Escape" && this.open());
    button(`${name}-close`).addEventListener("click", () => this.open());
    button(`${name}-clear`).addEventListener("click", () => {
      this.entries.clear();
      this.gone = this.newest;
      this.open();
    });
    this.drawSoon();
  }

  protected get active(): T | undefined {
    return this.list.active;
  }

  reset(): void {
    this.entries.clear();
    this.newest = this.gone = 0;
    this.followsEnd = true;
    this.open();
  }

  add(entries: T[]): void {
    const opened = this.active?.id;
    for (const entry of entries) {
      if (entry.id <= this.gone) continue;
      this.entries.set(entry.id, entry);
      this.newest = Math.max(this.newest, entry.id);
      if (entry.id === opened) this.describe(entry);
    }
    for (const id of this.entries.keys()) {
      if (this.entries.size <= limit) break;
      this.entries.delete(id);
      this.gone = id;
    }
    this.drawSoon();
  }

  /** Shows the details of an entry, or of none. */
  private open(entry?: T): void {
    const details = element(`${this.name}-details`);
    if (!entry && details.contains(document.activeElement)) element(`${this.name}-list`).focus();
    this.list.activate(entry && String(entry.id));
    details.hidden = !entry;
    if (entry) this.describe(entry);
    this.drawSoon();
  }

  private createRow(key: string): HTMLElement {
    const row = fromTemplate(`${this.name}-template`);
    row.addEventListener("click", () => this.open(this.entries.get(Number(key))));
    return row;
  }

  private drawSoon(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame(() => {
      this.due = false;
      this.draw();
    });
  }

  private draw(): void {
    const { name } = this;
    const all = [...this.entries.values()];
    setBadge(name, all.filter((entry) => this.isError(entry)).length);
    if (element(name).hidden) return;
    const kind = byId(`${name}-kind`, HTMLSelectElement).value;
    const isWanted = (entry: T) => (kind === "errors" ? this.isError(entry) : this.isOfKind(entry, kind));
    const shown = matching(kind ? all.filter(isWanted) : all, input(`${name}-filter`).value, this.textOf);
    element(`${name}-count`).textContent = countOf(shown.length, all.length, shown !== all);
    const empty = part(element(name), ".empty");
    empty.textContent = shown.length ? "" : all.length ? "Nothing matches the filter." : (empty.dataset.text ?? "");
    this.list.show(shown);
    if (this.followsEnd && !this.active) element(`${name}-list`).scrollTop = shown.length * rowHeight;
  }
}
