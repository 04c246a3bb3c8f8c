// Mirrors scripts/runs/run.go, with what ui/timeline.go adds.

import type { Progress, Tokens } from "../agent/state";
import type { Line, Request } from "../browser/aside";
import type { Mend } from "../editor/mend";
import { addressOf, request } from "../server";

export type Outcome =
  "passed" | "failed" | "stopped" | "timeout" | "running" | "killed" | "unchecked" | "handoff" | "unreadable";

export interface Summary {
  id: string;
  name: string;
  path: string;
  script?: string;
  task?: string;
  model?: string;
  from?: string;
  foreign?: boolean;
  started: number;
  ms: number;
  outcome: Outcome;
  exit: number;
  failure?: { line?: number; message: string; mend?: Mend };
  annotated: boolean;
}

export interface Run extends Summary {
  steps: Step[];
  commands: string[];
  actions: ((Picture & { box: number[] }) | null)[];
  pictures: Picture[];
  output: string;
  changed: boolean;
}

export interface Step {
  number: number;
  done: boolean;
  time: number;
  ms: number;
  session: string;
  output?: string;
  error?: string;
  warnings?: string[];
  exit: number;
  line?: number;
  url?: string;
  before?: string;
  after?: string;
  changes: { added?: string[]; removed?: string[]; more?: number }[];
  console: Line[];
  requests: (Request & { time: number })[];
  downloads: Kept[];
  kept: Kept[];
  review?: Review;
  remark?: Remark;
}

export interface Remark {
  kind: string;
  text: string;
  answer?: string;
  problem?: string;
  system?: string;
  prompt?: string;
  reasoning?: string;
  reply?: string;
  tokens?: Tokens;
  progress?: Progress;
}

export interface Picture {
  time: number;
  file: string;
  session: string;
  width: number;
  height: number;
}

export interface Kept {
  role: "baseline" | "actual" | "difference" | "screenshot" | "download";
  name: string;
  origin: string;
  file?: string;
  bytes: number;
  problem?: string;
}

export interface Review {
  verdict: string;
  note: string;
}

export const runPath = (what: string, id: string) => `runs/${what}?id=${encodeURIComponent(id)}`;
export const readRun = (id: string) => request<Run>("GET", runPath("log", id));
export const filePath = ({ id }: { id: string }, name: string) =>
  `${runPath("file", id)}&${new URLSearchParams({ name })}`;
export const pictureAddress = (run: { id: string }, name: string) => addressOf(filePath(run, name));

export const commandOf = (run: Run, step: Step) => run.commands[step.number - 1] ?? "";
export const actionOf = (run: Run, step: Step) => run.actions[step.number - 1] ?? undefined;
export const keptAs = (step: Step, role: string) => step.kept.find((file) => file.role === role);

export function outcomeOf(run: Run, step: Step): Outcome {
  if (!step.done) return run.outcome === "running" ? "running" : "stopped";
  return step.exit ? "failed" : "passed";
}

/** The step at which a run ended badly. A script may get over earlier failures, and clean up after the last. */
export function fatalStep(run: Run): Step | undefined {
  if (["passed", "running", "unchecked", "handoff"].includes(run.outcome)) return undefined;
  if (run.task)
    return run.outcome === "failed" ? (run.steps.findLast(({ exit }) => exit) ?? run.steps.at(-1)) : undefined;
  const line = run.failure?.line;
  const atLine = run.steps.findLast((step) => step.line === line && outcomeOf(run, step) !== "passed");
  return atLine ?? run.steps.at(-1);
}

/** How many of some items, in the order of time, have come by a moment. */
export function countUntil<T>(items: T[], moment: number, momentOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (momentOf(items[middle] as T) <= moment) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const stepAt = (run: Run, time: number) =>
  run.steps[Math.max(0, countUntil(run.steps, time, (step) => step.time) - 1)];

export function pictureAt(run: Run, time: number, session?: string): Picture | undefined {
  let index = countUntil(run.pictures, time, (picture) => picture.time) - 1;
  while (index >= 0 && run.pictures[index]?.session !== session) index--;
  return run.pictures[index];
}

export const pictureNamed = (run: Run, file?: string) => run.pictures.find((picture) => picture.file === file);

/** The address of the page as a step found it. */
export function urlBefore(run: Run, step: Step): string | undefined {
  return run.steps.findLast(({ number, session }) => number < step.number && session === step.session)?.url;
}
