// What the timeline shows of the agent's own steps.

import { hasStepsLeft, tokensText } from "../agent/state";
import { make } from "../dom";
import { onClick } from "../notices";
import type { Remark, Run, Step } from "./run";
import type { Desk, Section } from "./sections";
import { text } from "./words";

/** For each kind: its name in the list, and the headings of its text and of its answer. */
const wording: Record<string, [string, string, string]> = {
  plan: ["Plan", "Plan", "Review"],
  think: ["Thought", "Thought", "Answer"],
  tool: ["Tool", "Command", "Result"],
  result: ["Result", "Result", "Evidence"],
  checkpoint: ["Checkpoint", "The agent asked", "The answer"],
  interjection: ["Interjection", "The user said", "The agent said"],
  summary: ["Summary", "Summary", "Answer"],
};
const wordsFor = ({ kind }: Remark) => wording[kind] ?? [kind, "Text", "Answer"];

export const kindOf = (remark: Remark) => wordsFor(remark)[0];

/** A remark in one line. */
export function gistOf({ kind, text, answer, problem }: Remark): string {
  if (kind === "plan" && !problem) return answer ? "approved" : "proposed";
  return (kind === "checkpoint" ? text.split("\n").at(-1) : text) || (problem ?? "");
}

const folded = (title: string, content?: string) =>
  content && make("details", "", make("summary", "", title), make("pre", "", content));

export function remarkSections(run: Run, step: Step, remark: Remark): Record<string, Section> {
  const [, said, answered] = wordsFor(remark);
  const { tokens } = remark;
  // The log has a system prompt only where it changes.
  const system = run.steps.slice(0, step.number).findLast((earlier) => earlier.remark?.system)?.remark?.system;
  return {
    [said]: () => [text(remark.text, "typed")],
    [answered]: () => [text(remark.answer)],
    Error: () => [text(remark.problem, "error")],
    Reasoning: () => [text(remark.reasoning)],
    Tokens: () => [tokens && text(`${tokensText(tokens)}: ${tokens.in} read, ${tokens.out} written`)],
    Request: () => [
      remark.prompt && folded("System prompt", system),
      folded("Prompt", remark.prompt),
      folded("Reply", remark.reply),
    ],
    "From here": (_run, _step, desk) => [rerun(run, step, desk)],
  };
}

function rerun({ id, task = "", outcome }: Run, { number, remark }: Step, desk: Desk): Node | undefined {
  if (outcome === "running" || !remark?.progress?.plan?.steps || !hasStepsLeft(remark.progress.plan)) return undefined;
  const control = make("button", "strong", "Re-run from here");
  onClick(control, () => desk.goOn({ run: id, task, step: number }));
  return make("div", "cells", control);
}

/** What the timeline's head adds for a run of the agent. */
export function agentFacts({ task, model, foreign, steps }: Run): string[] {
  if (!task) return [];
  const counts = steps.flatMap(({ remark }) => remark?.tokens ?? []);
  const sum = (part: "in" | "out") => counts.reduce((total, tokens) => total + tokens[part], 0);
  const tokens = tokensText({ in: sum("in"), out: sum("out"), estimated: counts.some(({ estimated }) => estimated) });
  return [model ?? "", tokens, foreign ? "from a handoff" : ""].filter(Boolean);
}
