// Mirrors prompts/agent/state.go and ui/agent_updates.go.

import { counted } from "../panels/format";
import { request } from "../server";
import type { Outcome } from "../timeline/run";

export type Phase = "planning" | "review" | "working" | "waiting" | "finished";

export interface Progress {
  task: string;
  plan: Plan;
}

export interface State extends Progress {
  id: string;
  session: string;
  phase: Phase;
  stream: Entry[];
  thinking?: string;
  checkpoint?: Checkpoint;
  turns: number;
  tokens: Tokens;
  outcome: Outcome;
  problem?: string;
}

export interface Plan {
  sites: string[];
  steps: PlanStep[];
}

export interface PlanStep {
  action: string;
  target: string;
  expect: string;
  submits: boolean;
  constraint?: string;
  added?: boolean;
  status?: "passed" | "unchecked" | "failed" | "skipped";
  check?: string;
  finding?: string;
}

export interface Entry {
  kind: "step" | "thought" | "command" | "result" | "agent" | "user";
  text: string;
  detail?: string;
  failed?: boolean;
}

export interface Checkpoint {
  id: number;
  reason: string;
  consent: boolean;
  lastStep: string;
  decision: string;
  question: string;
  hold?: { site: string };
}

export interface Tokens {
  in: number;
  out: number;
  estimated?: boolean;
}

export interface Result {
  answer: string;
  columns: string[] | null;
  cells: string[][] | null;
  rows: number;
  files: { name: string; file: string; bytes: number }[];
  picture?: string;
  hasScript: boolean;
  hasLogin: boolean;
}

export interface Update {
  state: State | null;
  streamFrom: number;
  result?: Result;
}

/** A stored run to go on from, at one of its timeline's steps or else at its end. */
export interface Origin {
  run: string;
  task: string;
  step?: number;
}

export const order = (id: string, what: string, body?: object) =>
  request<State>("POST", `agent/${what}?id=${encodeURIComponent(id)}`, body);

/** Numbers the steps as Plan.Label does: 2, or 2.1 for a sub-step of that. */
export function labelsOf(steps: PlanStep[]): string[] {
  let [number, sub] = [1, 1];
  return steps.map(({ added }) => {
    if (added) return `${number}.${sub++}`;
    sub = 1;
    return String(number++);
  });
}

export const hasStepsLeft = ({ steps }: Plan) => steps.some(({ status }) => !status || status === "failed");

export const tokensText = (tokens: Tokens) =>
  `${tokens.estimated ? "about " : ""}${counted(tokens.in + tokens.out, "token")}`;

export const sitesIn = (text: string) => text.split(/[\s,]+/).filter(Boolean);
