import { element, fromTemplate, keyedRows, part, setLabel } from "../dom";
import { onClick } from "../notices";
import { watchRuns } from "../timeline/feed";
import type { Summary } from "../timeline/run";
import { drawSign, outcomeNames, whenText } from "../timeline/words";
import { drafts } from "./files";

type Action = "open" | "play" | "rename" | "delete";

function drawResult(sign: HTMLElement, run?: Summary): void {
  sign.hidden = !run;
  if (!run) return;
  drawSign(sign, run.outcome);
  const where = run.failure?.line ? ` at line ${run.failure.line}` : "";
  setLabel(sign, `${outcomeNames[run.outcome]}${where}, ${whenText(run.started)}`);
  if (run.failure) sign.title += `\n${run.failure.message}`;
}

/** The list of scripts, each with its last result. It returns the function that draws it. */
export function startLibrary(actions: Record<Action, (name: string) => unknown>) {
  const rowsFor = keyedRows(element("script-list"), (name) => {
    const row = fromTemplate("script-template");
    part(row, "span").textContent = name;
    for (const [action, act] of Object.entries(actions)) {
      const control = part(row, `[data-action=${action}]`);
      setLabel(control, action === "open" ? name : `${control.ariaLabel} ${name}`);
      onClick(control, () => act(name));
    }
    return row;
  });
  let rows = new Map<string, HTMLElement>();
  let revealed = "";
  let lastRuns = new Map<string | undefined, Summary>();
  const drawResults = () => {
    for (const [name, row] of rows) drawResult(part(row, ".sign"), lastRuns.get(name));
  };
  watchRuns((newestFirst) => {
    lastRuns = new Map(newestFirst.toReversed().map((run) => [run.script, run]));
    drawResults();
  });
  return (names: string[], current: string): void => {
    const unsaved = new Set(drafts.names());
    rows = rowsFor(names);
    drawResults();
    for (const [name, row] of rows) {
      row.classList.toggle("unsaved", unsaved.has(name));
      part(row, "[data-action=open]").ariaCurrent = String(name === current);
    }
    if (current !== revealed) rows.get(current)?.scrollIntoView({ block: "nearest" });
    revealed = current;
  };
}
