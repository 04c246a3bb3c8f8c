// The plan's steps with their statuses, and the stream below them.

import { element, make } from "../dom";
import { drawSign } from "../timeline/words";
import { type Entry, labelsOf, type PlanStep, type State } from "./state";

const steps = element("agent-steps");
const stream = element("agent-stream");
const entries = element("agent-entries");
let drawnSteps = "";
let atEnd = true;

// The stream stays at its end unless the user has scrolled back, also when a checkpoint takes its room.
const follow = new ResizeObserver(() => {
  if (atEnd) stream.scrollTop = stream.scrollHeight;
});
for (const box of [stream, ...stream.children]) follow.observe(box);
let lastTop = 0;
stream.addEventListener("scroll", () => {
  if (stream.scrollHeight - stream.scrollTop - stream.clientHeight < 24) atEnd = true;
  else if (stream.scrollTop < lastTop) atEnd = false;
  lastTop = stream.scrollTop;
});

export function showSteps({ plan, phase }: State): void {
  const isAgreed = phase !== "planning" && phase !== "review";
  const shown = plan.steps.filter(({ status }) => status || isAgreed);
  const current = phase === "finished" ? undefined : shown.find(({ status }) => !status);
  const contents = JSON.stringify([shown, Boolean(current)]);
  if (contents === drawnSteps) return;
  drawnSteps = contents;
  const labels = labelsOf(plan.steps);
  steps.hidden = !shown.length;
  steps.replaceChildren(...shown.map((step, index) => stepRow(step, labels[index] ?? "", step === current)));
  steps.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function stepRow(step: PlanStep, label: string, isCurrent: boolean): HTMLElement {
  const sign = make("span", "sign");
  sign.ariaHidden = "true";
  drawSign(sign, isCurrent ? "running" : step.status === "skipped" ? undefined : step.status);
  sign.title = "";
  const title = make("span", "title", `${label}. ${step.action} `, make("span", "target", step.target));
  const row = make("li", "", sign, title, make("span", "status", step.status ?? (isCurrent ? "now" : "to do")));
  if (step.check) row.append(make("code", "", step.check));
  row.dataset.status = step.status ?? "";
  row.dataset.outcome = sign.dataset.outcome;
  if (isCurrent) row.ariaCurrent = "step";
  return row;
}

/** Adds the entries of a state, which begin at `from`. */
export function showStream({ stream: added, thinking = "", phase }: State, from: number): void {
  if (!from) {
    entries.replaceChildren();
    atEnd = true;
  }
  for (const entry of added) entries.append(entryRow(entry));
  const busy = element("agent-thinking");
  busy.hidden = phase !== "planning" && phase !== "working";
  busy.textContent = thinking;
}

/** Whether the agent's browser has opened. */
export const hasActed = () => Boolean(entries.querySelector("[data-kind=step], [data-kind=command]"));

function entryRow({ kind, text, detail, failed }: Entry): HTMLElement {
  const speaker = { user: "You", agent: "Agent" }[kind as string];
  const line = make("p", "", ...(speaker ? [make("b", "", speaker), " "] : []), text);
  const isLong = !failed && detail && (detail.length > 160 || detail.split("\n").length > 2);
  const row = isLong ? make("details", "", make("summary", "", line)) : make("div", "", line);
  if (detail) row.append(make("pre", "", detail));
  row.dataset.kind = kind;
  row.classList.toggle("failed", Boolean(failed));
  return row;
}
