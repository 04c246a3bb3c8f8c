import { element, part } from "../dom";
import { attempt, onClick, toast } from "../notices";
import { request } from "../server";
import { oneAtATime } from "../turns";
import { type Review, type Run, runPath, type Step } from "./run";
import { type Desk, describe } from "./sections";

/** Reviews reach the log in the order in which they were made. */
const inTurn = oneAtATime();

/** The details of one run's step, below the bar that reviews it. */
export class Sheet {
  private readonly root: HTMLElement;
  private readonly note: HTMLInputElement;
  private readonly verdicts: HTMLButtonElement[];
  private readonly desk: Desk;
  private readonly reviewed: () => void;
  private run?: Run;
  private step?: Step;
  private drawn = "";
  private review: Review = { verdict: "", note: "" };

  constructor(side: string, desk: Desk, reviewed: () => void) {
    this.root = element(`sheet-${side}`);
    this.desk = desk;
    this.reviewed = reviewed;
    this.note = part(this.root, "input") as HTMLInputElement;
    this.verdicts = [...this.root.querySelectorAll<HTMLButtonElement>("button[data-verdict]")];
    for (const control of this.verdicts) {
      const { verdict = "" } = control.dataset;
      onClick(control, () => this.save(verdict === this.review.verdict ? "" : verdict));
    }
    this.note.addEventListener("change", () => this.saveNote());
    onClick(part(this.root, "[data-action=line]"), () => this.goToLine());
  }

  show(run?: Run, step?: Step): void {
    const isSameStep = run?.id === this.run?.id && step?.number === this.step?.number;
    if (!isSameStep) {
      this.saveNote();
      this.review = step?.review ?? { verdict: "", note: "" };
      this.note.value = this.review.note;
    }
    [this.run, this.step] = [run, step];
    this.root.hidden = !run;
    if (!run) return;
    this.drawBar(run, step);
    // Drawing anew would lose the reader's place and selection.
    const contents = JSON.stringify([run.id, run.outcome, run.script, { ...step, review: undefined }]);
    if (contents === this.drawn) return;
    this.drawn = contents;
    part(this.root, ".sections").replaceChildren(...describe(run, step, this.desk));
    if (!isSameStep) part(this.root, ".sections").scrollTop = 0;
  }

  async goToLine(): Promise<void> {
    const { run, step } = this;
    if (!run?.script || !step?.line) return;
    await this.desk.goToLine(run.script, step.line);
    if (run.changed) toast(`${run.script} has changed since this run, so line ${step.line} may be another.`);
  }

  private drawBar(run: Run, step?: Step): void {
    const line = part(this.root, "[data-action=line]");
    part(this.root, ".marks").hidden = !step;
    line.hidden = !step?.line;
    line.textContent = `${run.script ? "Go to line" : "Line"} ${step?.line}`;
    line.title = run.script ? "" : `${run.path} is not among the workbench's scripts`;
    line.toggleAttribute("disabled", !run.script);
    for (const control of [...this.verdicts, this.note]) control.disabled = run.outcome === "running";
    for (const control of this.verdicts) control.ariaPressed = String(control.dataset.verdict === this.review.verdict);
  }

  private saveNote(): void {
    if (this.note.value.trim() !== this.review.note.replace(/[\r\n]/g, "").trim()) {
      attempt(() => this.save(this.review.verdict));
    }
  }

  private async save(verdict: string): Promise<void> {
    const { run, step, review: before } = this;
    if (!run || !step) return;
    const review = { verdict, note: this.note.value.trim() };
    this.review = review;
    try {
      await inTurn(() => request("PUT", runPath("review", run.id), { step: step.number, ...review }));
      step.review = review.verdict || review.note ? review : undefined;
    } catch (error) {
      if (this.review === review) this.review = before;
      throw error;
    } finally {
      this.reviewed();
    }
  }
}
