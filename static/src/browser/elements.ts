import { button, element, fromTemplate, input, keyedRows, part } from "../dom";
import { attempt, onClick, toast } from "../notices";
import { command, literal } from "./commands";
import type { Row, Send } from "./live";

const rowHeight = 26;
const spareRows = 8;

/** The inspector. Only the rows in view exist, so its length costs nothing. */
export class Elements {
  private readonly list = element("element-list");
  private readonly filter = input("element-filter");
  private readonly rowsFor = keyedRows(element("element-rows"), (selector) => this.createRow(selector));
  private readonly send: Send;
  private all: Row[] = [];
  private shown: Row[] = [];
  private active = -1;
  private open = false;

  constructor(send: Send) {
    this.send = send;
    this.list.style.setProperty("--row", `${rowHeight}px`);
    this.list.addEventListener("scroll", () => this.draw());
    this.list.addEventListener("keydown", (event) => this.onKey(event));
    for (const type of ["mouseleave", "blur"]) this.list.addEventListener(type, () => send({ highlight: "" }));
    new ResizeObserver(() => this.draw()).observe(this.list);
    document.addEventListener("visibilitychange", () => this.restart());
    this.filter.addEventListener("input", () => {
      this.active = -1;
      this.list.scrollTop = 0;
      this.show(this.all);
    });
    onClick(button("elements-refresh"), () => command("snapshot", "-i"));
    onClick(button("elements-copy"), async () => {
      // Handing over a promise keeps the click's permission however long the snapshot takes.
      const snapshot = command("snapshot", "-i").then((text) => new Blob([text], { type: "text/plain" }));
      await Promise.all([snapshot, navigator.clipboard.write([new ClipboardItem({ "text/plain": snapshot })])]);
      toast("Snapshot copied");
    });
  }

  restart(): void {
    this.send({ inspect: !document.hidden });
  }

  setOpen(open: boolean): void {
    this.open = open;
    button("elements-refresh").disabled = button("elements-copy").disabled = !open;
    this.show(this.all);
  }

  show(rows: Row[]): void {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    this.all = rows;
    this.shown = words.length ? rows.filter((row) => matches(row, words)) : rows;
    const total = rows.length.toLocaleString("en");
    const count = words.length ? `${this.shown.length.toLocaleString("en")} of ${total}` : total;
    element("element-count").textContent = rows.length ? count : "";
    element("elements-empty").textContent = this.shown.length ? "" : this.whyEmpty();
    element("element-rows").style.height = `${this.shown.length * rowHeight}px`;
    this.draw();
  }

  private whyEmpty(): string {
    if (!this.open) return "Open a page to list its links, buttons and fields.";
    return this.all.length ? "Nothing matches the filter." : "Nothing on this page takes input.";
  }

  private draw(): void {
    const first = Math.max(0, Math.floor(this.list.scrollTop / rowHeight) - spareRows);
    const visible = this.shown.slice(first, first + Math.ceil(this.list.clientHeight / rowHeight) + 2 * spareRows);
    const nodes = this.rowsFor(visible.map((row) => row.selector));
    this.list.removeAttribute("aria-activedescendant");
    visible.forEach((row, offset) => {
      const node = nodes.get(row.selector);
      if (node) this.fill(node, row, first + offset);
    });
  }

  private createRow(selector: string): HTMLElement {
    const node = fromTemplate("element-template");
    node.addEventListener("mouseenter", () => this.send({ highlight: selector }));
    onClick(node, () => this.click(selector));
    return node;
  }

  private fill(node: HTMLElement, row: Row, index: number): void {
    const texts = { code: `@${row.ref}`, ".role": row.role, ".name": row.name, ".context": row.context ?? "" };
    for (const [selector, text] of Object.entries(texts)) {
      const cell = part(node, selector);
      if (cell.textContent !== text) cell.textContent = text;
    }
    node.id = `element-${index}`;
    node.title = `${row.role} ${row.name}\n${row.context ?? ""}`.trim();
    node.dataset.role = row.role;
    node.style.top = `${index * rowHeight}px`;
    node.ariaPosInSet = String(index + 1);
    node.ariaSetSize = String(this.shown.length);
    node.ariaSelected = String(index === this.active);
    if (index === this.active) this.list.setAttribute("aria-activedescendant", node.id);
  }

  private click(selector: string): Promise<string> {
    this.send({ highlight: "" });
    return command("click", ...literal(selector));
  }

  private onKey(event: KeyboardEvent): void {
    const chosen = this.shown[this.active];
    if (event.key === "Enter" && chosen) attempt(() => this.click(chosen.selector));
    const page = Math.floor(this.list.clientHeight / rowHeight);
    const end = this.shown.length;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: end,
      Home: -end,
    };
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    this.active = Math.max(0, Math.min(end - 1, this.active + step));
    const top = this.active * rowHeight;
    this.list.scrollTop = Math.min(top, Math.max(this.list.scrollTop, top + rowHeight - this.list.clientHeight));
    this.send({ highlight: this.shown[this.active]?.selector ?? "" });
    this.draw();
  }
}

function matches(row: Row, words: string[]): boolean {
  const text = `@${row.ref} ${row.role} ${row.name} ${row.context ?? ""}`.toLowerCase();
  return words.every((word) => text.includes(word));
}
