import { element, fromTemplate, part } from "../dom";
import { countOf, fillCells, VirtualList } from "../list";
import { durationText } from "../panels/format";
import type { Summary } from "./run";
import { drawSign, outcomeNames, whenText } from "./words";

/** The Runs list in the sidebar. It returns the function that draws it. */
export function startRunList(open: (id: string) => void) {
  const host = element("run-list");
  const list = new VirtualList<Summary>(host, {
    height: 26,
    key: (run) => run.id,
    create: (id) => {
      const row = fromTemplate("run-template");
      row.addEventListener("click", () => open(id));
      return row;
    },
    fill: (row, run) => {
      drawSign(part(row, ".sign"), run.outcome);
      fillCells(row, { ".name": run.name, ".when": whenText(run.started) });
      part(row, ".noted").hidden = !run.annotated;
      part(row, ".agent").hidden = !run.task;
      row.title = `${run.task ?? run.path}\n${outcomeNames[run.outcome]}, ${durationText(run.ms)}`;
    },
    moved: (run) => open(run.id),
  });
  host.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !list.active) return;
    open(list.active.id);
    element("step-list").focus();
  });
  return (runs: Summary[], chosen?: string): void => {
    host.hidden = !runs.length;
    element("run-count").textContent = countOf(runs.length, runs.length, false);
    list.show(runs);
    list.activate(chosen);
  };
}
