import { element, fromTemplate, part } from "../dom";
import { fillCells, VirtualList } from "../list";
import { durationText } from "../panels/format";
import type { Row } from "./align";
import { gistOf, kindOf } from "./remarks";
import { commandOf, outcomeOf, type Run, type Step } from "./run";
import { drawSign } from "./words";

/** The list of a run's steps, with a second column of outcomes while it is compared with another. */
export class StepList {
  private readonly list: VirtualList<Row>;
  private runs: { a?: Run; b?: Run } = {};

  constructor(choose: (key: string) => void) {
    this.list = new VirtualList<Row>(element("step-list"), {
      height: 26,
      key: (row) => row.key,
      create: (key) => {
        const node = fromTemplate("step-template");
        node.addEventListener("click", () => choose(key));
        return node;
      },
      fill: (node, row) => this.fill(node, row),
      moved: (row) => choose(row.key),
    });
  }

  show(rows: Row[], a: Run, b?: Run): void {
    this.runs = { a, b };
    this.list.show(rows);
  }

  select(row?: Row): void {
    this.list.activate(row?.key);
    this.list.revealActive();
  }

  private fill(node: HTMLElement, row: Row): void {
    const [run, step] = row.a ? [this.runs.a, row.a] : [this.runs.b, row.b];
    if (!run || !step) return;
    const { verdict = "", note = "" } = step.review ?? {};
    const mark = verdict || (note && "note");
    const whole = step.remark ? gistOf(step.remark) : commandOf(run, step);
    const command = step.remark ? whole : whole.replace(/^reel /, "");
    node.classList.toggle("remark", Boolean(step.remark));
    part(node, ".kind").textContent = step.remark ? kindOf(step.remark) : "";
    fillCells(node, { ".number": String(row.a?.number ?? ""), ".command": command, ".verdict": mark });
    part(node, ".verdict").dataset.verdict = mark;
    node.title = [whole, row.difference && `Differs: ${row.difference}`, note].filter(Boolean).join("\n");
    node.classList.toggle("differs", Boolean(row.difference));
    node.dataset.outcome = outcomeOf(run, step);
    for (const side of ["a", "b"] as const) fillSide(part(node, `.${side}`), this.runs[side], row[side]);
  }
}

function fillSide(cell: HTMLElement, run?: Run, step?: Step): void {
  cell.hidden = !run;
  fillCells(cell, { ".took": step?.done ? durationText(step.ms) : "" });
  drawSign(part(cell, ".sign"), run && step && outcomeOf(run, step));
  // A tick would say that something was checked.
  part(cell, ".sign").style.visibility = step?.remark && !step.exit ? "hidden" : "";
}
