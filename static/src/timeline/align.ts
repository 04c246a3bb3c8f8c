import { followLines } from "../editor/lines";
import { commandOf, outcomeOf, type Run, type Step } from "./run";

/** A step of the run that is open, and its counterpart in the one that it is compared with. */
export interface Row {
  key: string;
  a?: Step;
  b?: Step;
  /** The first way in which the two differ. */
  difference?: string;
}

/** Pairs the steps of two runs as a diff pairs lines, so that one more step shifts nothing after it. */
export function align(run: Run, other?: Run): Row[] {
  if (!other) return run.steps.map((a) => ({ key: `a${a.number}`, a }));
  const asText = ({ commands }: Run) => commands.map((command) => JSON.stringify(command)).join("\n");
  const places = followLines(asText(run), asText(other));
  const rows: Row[] = [];
  let taken = 0;
  const takeOthersUntil = (count: number) => {
    for (const b of other.steps.slice(taken, count)) rows.push({ key: `b${b.number}`, b, difference: "only in B" });
  };
  for (const a of run.steps) {
    const b = other.steps[(places.get(a.number)?.line ?? 0) - 1];
    if (b) takeOthersUntil(b.number - 1);
    taken = b?.number ?? taken;
    rows.push({ key: `a${a.number}`, a, b, difference: b ? differenceOf(run, a, other, b) : "only in A" });
  }
  takeOthersUntil(other.steps.length);
  return rows;
}

function differenceOf(run: Run, a: Step, other: Run, b: Step): string | undefined {
  if (commandOf(run, a) !== commandOf(other, b)) return "command";
  if (outcomeOf(run, a) !== outcomeOf(other, b)) return "outcome";
  if (a.url !== b.url) return "URL";
  return a.output === b.output && a.error === b.error ? undefined : "result";
}
