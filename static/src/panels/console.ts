import type { Line } from "../browser/aside";
import { element } from "../dom";
import { fillCells } from "../list";
import { JournalPanel } from "./journal";

export class ConsolePanel extends JournalPanel<Line> {
  constructor() {
    super("console");
  }

  protected fill(row: HTMLElement, line: Line): void {
    row.dataset.level = line.level;
    fillCells(row, {
      ".time": new Date(line.time).toTimeString().slice(0, 8),
      ".level": line.level === "info" ? "" : line.level,
      ".main": line.text.trimStart().split("\n", 1)[0] ?? "",
      ".source": line.source?.replace(/\?.*(?=:\d+$)/, "").replace(/.*\/(?=[^:])/, "") ?? "",
    });
  }

  protected textOf = (line: Line) => `${line.level} ${line.text} ${line.source ?? ""}`;
  protected isError = (line: Line) => line.level === "error";
  protected isOfKind = (line: Line, kind: string) => line.level === kind;

  protected describe(line: Line): void {
    fillCells(element("console-details"), { ".subject": line.source ?? "Message", pre: line.text });
  }
}
