// All that a step's details can show. Another kind of evidence is one more entry in `sections`.

import type { Origin } from "../agent/state";
import { make } from "../dom";
import { type Mend, mendView } from "../editor/mend";
import { onClick, toast } from "../notices";
import { durationText, sizeText } from "../panels/format";
import { isFailure, statusOf } from "../panels/network";
import { request, saveFile } from "../server";
import { remarkSections } from "./remarks";
import { commandOf, fatalStep, filePath, type Kept, keptAs, type Run, runPath, type Step } from "./run";
import { outcomeNames, text } from "./words";

/** What the details may ask of the editor and the agent. */
export interface Desk {
  goToLine(script: string, line: number): Promise<void>;
  applyMend(script: string, mend: Mend): Promise<void>;
  fixWithAI(script: string, run: string): Promise<void>;
  goOn(origin: Origin): void;
}

/** The contents under one heading. With none, the heading is left out. */
export type Section = (run: Run, step: Step, desk: Desk) => (Node | false | "" | undefined)[];

const sections: Record<string, Section> = {
  Command: (run, step) => [text(commandOf(run, step), "typed")],
  "Visual check": visualCheck,
  Error: (_, step) => [text(step.error, "error")],
  "Proposed change": proposal,
  Repair: repair,
  Result: (run, step) => [text(resultOf(run, step))],
  Warnings: (_, step) => step.warnings?.map((warning) => text(`⚠ ${warning}`)) ?? [],
  "How the run ended": ending,
  URL: (_, step) => [text(step.url)],
  Session: (run, step) => [run.steps.some(({ session }) => session !== step.session) && text(step.session)],
  "Page changes": (_, step) =>
    step.changes.flatMap(({ added = [], removed = [], more }) => [
      ...removed.map((line) => text(`− ${line}`, "removed")),
      ...added.map((line) => text(`+ ${line}`, "added")),
      text(more ? `and ${more} more` : "", "aside"),
    ]),
  Console: (_, step) => some(step.console, (line) => cells(line.level, line.level, line.text, line.source ?? "")),
  Requests: (_, step) =>
    some(step.requests, (sent) => {
      const what = [sent.method, sent.url, sent.failure ?? ""].join(" ");
      return cells(isFailure(sent) ? "error" : "", statusOf(sent), what, sent.done ? durationText(sent.ms) : "");
    }),
  Downloads: (run, step) => step.downloads.map((file) => keptFile(run, file)),
  Screenshots: (run, step) => step.kept.filter(({ role }) => role === "screenshot").map((file) => keptFile(run, file)),
  "What the script printed": (run, step) => (step === (fatalStep(run) ?? run.steps.at(-1)) ? [text(run.output)] : []),
};

/** The details of a step, or of a run that has none. */
export function describe(run: Run, step: Step | undefined, desk: Desk): HTMLElement[] {
  const titled = (title: string, contents: ReturnType<Section>) => {
    const nodes = contents.filter((node) => node instanceof Node);
    return nodes.length ? [make("section", "", make("h3", "", title), make("div", "", ...nodes))] : [];
  };
  const shown = step?.remark ? { ...remarkSections(run, step, step.remark), "How the run ended": ending } : sections;
  if (step) return Object.entries(shown).flatMap(([title, section]) => titled(title, section(run, step, desk)));
  return run.steps.length ? [] : titled("Result", [text(endOf(run)), text(run.output)]);
}

function resultOf(run: Run, step: Step): string {
  if (!step.done) return run.outcome === "running" ? "Under way…" : "The run ended during this step.";
  return step.output?.trimEnd() || (step.exit ? "" : "Done");
}

function ending(run: Run, step: Step): ReturnType<Section> {
  return step === fatalStep(run) && !(step.error && run.outcome === "failed") ? [text(endOf(run), "error")] : [];
}

function endOf({ outcome, failure, exit }: Run): string {
  const how = [outcomeNames[outcome], failure?.line && ` at line ${failure.line}`, exit && `, exit ${exit}`];
  return [...how, failure?.message && `: ${failure.message}`].filter(Boolean).join("");
}

function cells(level: string, lead: string, main: string, aside: string | Node): HTMLElement {
  const row = make("div", "cells", make("span", "lead", lead), make("pre", "", main), make("span", "aside", aside));
  row.dataset.level = level;
  return row;
}

/** The first of very many rows, with a button for the rest. */
function some<T>(items: T[], row: (item: T) => Node): Node[] {
  const most = 100;
  const rows = items.slice(0, most).map(row);
  if (items.length <= most) return rows;
  const more = make("button", "", `Show ${items.length - most} more`);
  onClick(more, () => more.replaceWith(...items.slice(most).map(row)));
  return [...rows, more];
}

function keptFile(run: Run, { name, file, bytes, problem }: Kept): Node {
  const save = make("button", "", "Save");
  save.ariaLabel = `Save ${name}`;
  onClick(save, () => saveFile(filePath(run, file ?? ""), name));
  return cells(problem ? "error" : "", sizeText(bytes), problem ? `${name}: ${problem}` : name, file ? save : "");
}

function proposal(run: Run, step: Step, desk: Desk): Node[] {
  const { script, failure } = run;
  const mend = failure?.mend;
  if (!mend || step !== fatalStep(run)) return [];
  return [mendView(mend, script ? () => desk.applyMend(script, mend) : undefined)];
}

function repair(run: Run, step: Step, desk: Desk): Node[] {
  const { script, outcome } = run;
  if (!script || !["failed", "timeout"].includes(outcome) || step !== fatalStep(run)) return [];
  const fix = make("button", "strong", "Fix with AI");
  onClick(fix, () => desk.fixWithAI(script, run.id));
  return [make("div", "cells", fix)];
}

function visualCheck(run: Run, step: Step): ReturnType<Section> {
  const baseline = keptAs(step, "baseline");
  if (!step.exit || !baseline || !keptAs(step, "actual")?.file) return [];
  const accept = make("button", "strong", "Use as new baseline");
  onClick(accept, async () => {
    const path = await request<string>("POST", runPath("baseline", run.id), { step: step.number });
    toast(`The new baseline is in ${path}`);
  });
  return [make("div", "cells", accept, make("pre", "aside", baseline.origin))];
}
