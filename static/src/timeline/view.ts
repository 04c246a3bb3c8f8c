import { button, element, part } from "../dom";
import { fillCells } from "../list";
import { attempt, onClick } from "../notices";
import { counted, durationText } from "../panels/format";
import { align, type Row } from "./align";
import { Film } from "./film";
import { agentFacts } from "./remarks";
import { actionOf, fatalStep, type Run, type Step, stepAt } from "./run";
import type { Desk } from "./sections";
import { Sheet } from "./sheet";
import { Stage, type View } from "./stage";
import { StepList } from "./steps";
import { drawSign, outcomeNames, whenText } from "./words";

/** Where the playhead stands for one of a step's views. It stays within the step, whose picture may be older. */
function momentOf(run: Run, step: Step, view: string): number {
  if (view === "Before") return step.time;
  const action = view === "After" ? undefined : actionOf(run, step);
  return Math.min(step.time + step.ms, Math.max(step.time, action?.time ?? Infinity));
}

function endingAt(run: Run, step: Step): string {
  if (step.done && !step.exit) return "Ended after";
  return run.outcome === "failed" ? "Failed at" : "Ended in";
}

/** One run, or two side by side: keeps the filmstrip, the steps, the pictures and the details on the same step. */
export class RunView {
  private a?: Run;
  private b?: Run;
  private rows: Row[] = [];
  private row?: Row;
  private view: View = "";
  /** Until the user chooses a step, the view is on the one that matters most, also as a run goes on. */
  private following = true;
  private readonly film = new Film((time) => this.seek(time));
  private readonly steps = new StepList((key) => this.choose(this.rows.find((row) => row.key === key)));
  private readonly sides;

  constructor(desk: Desk) {
    this.sides = (["a", "b"] as const).map((side) => ({
      side,
      stage: new Stage(side, (view) => this.choose(this.row, view)),
      sheet: new Sheet(side, desk, () => this.show(this.a, this.b)),
    }));
    onClick(button("timeline-trouble"), () => this.choose(this.fatalRow));
    onClick(button("timeline-difference"), () => this.choose(this.nextDifference));
    const goToLine = () => attempt(() => this.sides[this.row?.a ? 0 : 1]?.sheet.goToLine());
    element("step-list").addEventListener("dblclick", goToLine);
    element("step-list").addEventListener("keydown", (event) => event.key === "Enter" && goToLine());
  }

  show(a?: Run, b?: Run): void {
    if (a?.id !== this.a?.id || b?.id !== this.b?.id) {
      this.film.pause();
      [this.following, this.view] = [true, ""];
    }
    [this.a, this.b] = [a, b];
    element("timeline-empty").hidden = Boolean(a);
    element("timeline-run").hidden = !a;
    element("timeline-run").classList.toggle("compared", Boolean(b));
    if (!a) return;
    this.rows = align(a, b);
    const kept = this.following ? undefined : this.rows.find(({ key }) => key === this.row?.key);
    this.row = kept ?? this.rows.find((row) => row.difference) ?? this.fatalRow ?? this.lastRow;
    this.film.show(a);
    this.steps.show(this.rows, a, b);
    if (!kept) this.steps.select(this.row);
    this.draw(a);
  }

  private get fatalRow(): Row | undefined {
    const step = this.a && fatalStep(this.a);
    return step && this.rows.find((row) => row.a === step);
  }

  /** A quick pass may have no picture of its last steps. */
  private get lastRow(): Row | undefined {
    const pictured = this.a?.outcome === "passed" ? this.rows.findLast((row) => row.a?.after) : undefined;
    return pictured ?? this.rows.at(-1);
  }

  private get nextDifference(): Row | undefined {
    const later = this.rows.slice(this.row ? this.rows.indexOf(this.row) + 1 : 0);
    return [...later, ...this.rows].find((row) => row.difference);
  }

  private seek(time: number): void {
    const step = this.a && stepAt(this.a, time);
    this.choose(
      this.rows.find((row) => row.a === step),
      time,
    );
  }

  private choose(row?: Row, view: View = ""): void {
    if (!this.a || !row) return;
    if (typeof view === "string") this.film.pause();
    [this.row, this.view, this.following] = [row, view, false];
    this.steps.select(row);
    this.draw(this.a);
  }

  private draw(run: Run): void {
    const { row, view } = this;
    for (const { side, stage, sheet } of this.sides) {
      // The other run is shown as far into its step as this one is.
      const shift = (row?.[side]?.time ?? 0) - (row?.a?.time ?? 0);
      stage.show(this[side], row?.[side], typeof view === "number" ? view + shift : view);
      sheet.show(this[side], row?.[side]);
    }
    if (typeof view === "number") this.film.moveTo(view);
    else if (row?.a) this.film.moveTo(momentOf(run, row.a, view));
    this.drawHead(run);
  }

  private drawHead(run: Run): void {
    const head = element("timeline-head");
    const facts = [outcomeNames[run.outcome], whenText(run.started), durationText(run.ms)];
    facts.push(counted(run.steps.length, "step"), ...(run.changed ? ["script edited since"] : []), ...agentFacts(run));
    drawSign(part(head, ".sign"), run.outcome);
    fillCells(head, { h2: run.name, ".facts": facts.join(" · ") });
    part(head, "h2").title = run.task ?? run.path;
    part(head, ".facts").title = facts.join("\n");
    button("timeline-origin").hidden = !run.from;
    button("timeline-script").hidden = !run.task || run.outcome === "running";

    const fatal = fatalStep(run);
    button("timeline-trouble").hidden = !fatal;
    button("timeline-trouble").textContent = fatal ? `${endingAt(run, fatal)} step ${fatal.number}` : "";
    const differences = this.rows.filter((row) => row.difference);
    const at = this.row ? differences.indexOf(this.row) : -1;
    const next = button("timeline-difference");
    next.hidden = !this.b;
    next.disabled = !differences.length;
    next.title = "Go to the next difference";
    if (at >= 0) next.textContent = `Difference ${at + 1} of ${differences.length}: ${this.row?.difference}`;
    else next.textContent = differences.length ? counted(differences.length, "difference") : "No differences";
  }
}
