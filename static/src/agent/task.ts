import { shownSession } from "../browser/commands";
import { button, byId, element, input, part } from "../dom";
import { currentModel, openModelSettings } from "../models/settings";
import { attempt, onClick, onSubmit } from "../notices";
import { request } from "../server";
import { type Origin, sitesIn } from "./state";

const draftKey = "agent-task";

/** The form that starts a run: of a new task, or of the rest of an earlier one. */
export class TaskForm {
  origin?: Origin;
  private readonly field = byId("agent-task", HTMLTextAreaElement);
  private readonly here = input("agent-here");
  private hereIsChosen = false;

  constructor(cancelled: () => void) {
    this.field.addEventListener("input", () => {
      sessionStorage.setItem(draftKey, this.field.value);
      this.guessStart();
    });
    this.here.addEventListener("change", () => {
      this.hereIsChosen = true;
    });
    onSubmit(element("agent-form"), () => this.start());
    onClick(button("agent-cancel"), cancelled);
    onClick(button("agent-settings"), openModelSettings);
    addEventListener("modelchange", () => attempt(showModel));
    this.field.addEventListener("focus", () => attempt(showModel));
    this.reset();
  }

  /** Logins and trust are given anew for each run. */
  reset(origin?: Origin): void {
    this.origin = origin;
    this.field.value = origin?.task ?? sessionStorage.getItem(draftKey) ?? "";
    this.field.readOnly = Boolean(origin);
    input("agent-lend").checked = this.hereIsChosen = false;
    input("agent-trusted").value = "";
    input("agent-replay").checked = Boolean(origin?.step);
    this.guessStart();
    element("agent-here").closest("label")?.toggleAttribute("hidden", Boolean(origin));
    element("agent-replay").closest("label")?.toggleAttribute("hidden", !origin);
    button("agent-cancel").hidden = !origin;
    button("agent-start").textContent = origin ? "Review the rest" : "Make a plan";
    const goingOn = origin?.step ? `Re-run from step ${origin.step} of the timeline` : "Go on with this task";
    element("agent-title").textContent = origin ? goingOn : "What should the agent do?";
    element("agent-lead").textContent = origin
      ? "A new run takes up the steps that were left, once you have approved them again."
      : "You approve its plan first, and a finished run becomes a script. Write $NAME to use a variable.";
  }

  focus(): void {
    (this.origin ? button("agent-start") : this.field).focus();
    attempt(showModel);
  }

  /** A task that names an address is probably not about the current page. */
  private guessStart(): void {
    if (!this.hereIsChosen) this.here.checked = !/https?:\/\//i.test(this.field.value);
  }

  private async start(): Promise<void> {
    const form = element("agent-form");
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const limit = (name: string) => Number(input(`agent-${name}`).value);
    try {
      await request("POST", "agent", {
        task: this.field.value,
        startOn: this.here.checked ? shownSession() : "",
        lend: input("agent-lend").checked,
        trusted: sitesIn(input("agent-trusted").value),
        limits: { turns: limit("turns"), tokens: limit("tokens"), pages: limit("pages") },
        from: this.origin && { ...this.origin, replay: input("agent-replay").checked },
      });
    } finally {
      form.ariaBusy = null;
    }
  }
}

async function showModel(): Promise<void> {
  const { name, problem } = await currentModel();
  element("agent-no-model").hidden = !problem;
  part(element("agent-no-model"), "span").textContent = problem;
  element("agent-model").textContent = name;
}
