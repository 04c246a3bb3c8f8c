import { make } from "../dom";
import type { Outcome } from "./run";

export const outcomeNames: Record<Outcome, string> = {
  passed: "Passed",
  failed: "Failed",
  stopped: "Stopped",
  timeout: "Timed out",
  running: "Running",
  killed: "Killed",
  unchecked: "Unchecked",
  handoff: "Handed off",
  unreadable: "Needs a newer Reel",
};

/** Gives an element of the class `sign` its shape, its colour and its name. */
export function drawSign(sign: HTMLElement, outcome?: Outcome): void {
  sign.dataset.outcome = outcome ?? "none";
  sign.title = outcome ? outcomeNames[outcome] : "No such step";
  if (sign.role) sign.ariaLabel = sign.title;
}

/** A block of a step's details, unless it would be empty. */
export const text = (content?: string, kind = "") => content && make("pre", kind, content);

/** The time of day for today, else the day with it. */
export function whenText(time: number): string {
  const date = new Date(time);
  const clock = date.toTimeString();
  if (date.toDateString() === new Date().toDateString()) return clock.slice(0, 8);
  return `${date.toLocaleDateString("en", { month: "short", day: "numeric" })}, ${clock.slice(0, 5)}`;
}
