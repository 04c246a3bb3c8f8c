import { button, element, fromTemplate, input } from "../dom";
import { countOf, fillCells, matching, VirtualList } from "../list";
import { attempt, onClick, toast } from "../notices";
import { command, literal } from "./commands";
import type { Row, Send } from "./live";

/** The inspector. */
export class Elements {
  private readonly list = element("element-list");
  private readonly filter = input("element-filter");
  private readonly rows = new VirtualList<Row>(this.list, {
    height: 26,
    key: (row) => row.selector,
    create: (selector) => this.createRow(selector),
    fill: (node, row) => this.fill(node, row),
    moved: (row) => this.send({ highlight: row.selector }),
  });
  private readonly send: Send;
  all: Row[] = [];
  private open = false;
  private known = false;

  constructor(send: Send) {
    this.send = send;
    this.list.addEventListener("keydown", (event) => this.onKey(event));
    for (const type of ["mouseleave", "blur"]) this.list.addEventListener(type, () => send({ highlight: "" }));
    document.addEventListener("visibilitychange", () => this.restart());
    this.filter.addEventListener("input", () => {
      this.rows.activate();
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

  /** Takes the page's rows, or nothing while they are unknown: a page answers no call while its form post is held. */
  receive(rows?: Row[]): void {
    this.known = rows !== undefined;
    this.show(rows ?? []);
  }

  private show(rows: Row[]): void {
    const shown = matching(
      rows,
      this.filter.value,
      (row) => `@${row.ref} ${row.role} ${row.name} ${row.context ?? ""}`,
    );
    this.all = rows;
    element("element-count").textContent = countOf(shown.length, rows.length, shown !== rows);
    element("elements-empty").textContent = shown.length ? "" : this.whyEmpty();
    this.rows.show(shown);
  }

  private whyEmpty(): string {
    if (!this.open) return "Open a page to list its links, buttons and fields.";
    if (!this.known) return "Waiting for the page.";
    return this.all.length ? "Nothing matches the filter." : "Nothing on this page takes input.";
  }

  private createRow(selector: string): HTMLElement {
    const node = fromTemplate("element-template");
    node.dataset.selector = selector;
    node.addEventListener("mouseenter", () => this.send({ highlight: selector }));
    onClick(node, () => this.click(selector));
    return node;
  }

  private fill(node: HTMLElement, row: Row): void {
    fillCells(node, { code: `@${row.ref}`, ".role": row.role, ".name": row.name, ".context": row.context ?? "" });
    node.title = `${row.role} ${row.name}\n${row.context ?? ""}`.trim();
    node.dataset.role = row.role;
  }

  private click(selector: string): Promise<string> {
    this.send({ highlight: "" });
    return command("click", ...literal(selector));
  }

  private onKey(event: KeyboardEvent): void {
    const chosen = this.rows.active;
    if (event.key === "Enter" && chosen) attempt(() => this.click(chosen.selector));
  }
}
