import { button, element, setText } from "../dom";
import { onClick } from "../notices";
import { request } from "../server";
import { askVariables } from "./variables";

/** Mirrors suiteState in ui/suite.go. */
export interface SuiteState {
  state: "" | "running" | "passed" | "failed" | "stopped";
  summary: string;
}

/** Run all, which first saves the open script. It returns the function that draws it. */
export function startSuite(save: () => Promise<unknown>) {
  const control = button("run-all");
  const status = element("suite-state");
  onClick(control, async () => {
    if (status.dataset.outcome === "running") return request("DELETE", "suite");
    await save();
    const variables = await askVariables({ selected: "" }, "suite/variables");
    return variables && request("POST", "suite", { variables });
  });
  return ({ state, summary }: SuiteState): void => {
    control.textContent = state === "running" ? "Stop all" : "Run all";
    status.dataset.outcome = state;
    setText(status, summary);
  };
}
