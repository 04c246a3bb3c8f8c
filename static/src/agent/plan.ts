import { button, byId, element, fromTemplate, part, setLabel } from "../dom";
import { onClick } from "../notices";
import { labelsOf, type Plan, type PlanStep, type State, sitesIn } from "./state";

const draftKey = "agent-plan";
const texts = ["action", "target", "expect", "constraint"] as const;

/** The steps that are still to do, for the user to change. Edits outlast a reload. */
export class PlanReview {
  private readonly list = element("plan-steps");
  private readonly sites = byId("plan-sites", HTMLTextAreaElement);
  private ended: PlanStep[] = [];
  private steps: PlanStep[] = [];
  /** Tells which proposal the edits belong to. */
  private proposal = "";

  constructor() {
    element("plan").addEventListener("input", () => this.keep());
    element("plan").addEventListener("keydown", (event) => {
      // Each field is one line, however it wraps.
      const isLineBreak = event.key === "Enter" && !event.isComposing && event.target instanceof HTMLTextAreaElement;
      if (isLineBreak) event.preventDefault();
    });
    onClick(button("plan-add"), () => {
      this.steps.push({ action: "", target: "", expect: "", submits: false });
      this.draw(this.steps.length - 1, "action");
    });
  }

  get plan(): Plan {
    return { sites: sitesIn(this.sites.value), steps: [...this.ended, ...this.steps] };
  }

  show({ id, turns, plan: proposed }: State): void {
    const proposal = `${id} ${turns}`;
    if (proposal === this.proposal) return;
    this.proposal = proposal;
    const draft: { proposal: string; plan: Plan } | null = JSON.parse(sessionStorage.getItem(draftKey) ?? "null");
    const { sites, steps } = draft?.proposal === proposal ? draft.plan : structuredClone(proposed);
    this.sites.value = sites.join(", ");
    this.ended = steps.filter(({ status }) => status);
    this.steps = steps.filter(({ status }) => !status);
    this.draw();
  }

  private keep(): void {
    sessionStorage.setItem(draftKey, JSON.stringify({ proposal: this.proposal, plan: this.plan }));
  }

  /** The focus goes to a step's control, or as near to it as it can. */
  private draw(index = 0, control = ""): void {
    const labels = labelsOf(this.plan.steps).slice(this.ended.length);
    this.list.replaceChildren(...this.steps.map((step, at) => this.rowOf(step, at, labels[at] ?? "")));
    this.keep();
    if (!control) return;
    const row = this.list.children[Math.min(index, this.steps.length - 1)];
    const near = row?.querySelector<HTMLElement>(`[name=${control}]:enabled`) ?? row?.querySelector("textarea");
    (near ?? button("plan-add")).focus();
  }

  private rowOf(step: PlanStep, index: number, label: string): HTMLElement {
    const row = fromTemplate("plan-step-template");
    const control = (name: string) => part(row, `[name=${name}]`) as HTMLInputElement;
    part(row, ".number").textContent = label;
    for (const named of row.querySelectorAll<HTMLElement>("[data-label]")) {
      const name = named.dataset.label?.replace("#", label) ?? "";
      if (named.title) setLabel(named, name);
      else named.ariaLabel = name;
    }
    for (const name of texts) control(name).value = step[name] ?? "";
    control("submits").checked = step.submits;
    row.addEventListener("input", () => {
      for (const name of texts) step[name] = control(name).value;
      step.submits = control("submits").checked;
    });
    for (const [name, to] of Object.entries({ up: index - 1, down: index + 1 })) {
      control(name).disabled = !this.steps[to];
      onClick(control(name), () => {
        this.steps.splice(to, 0, ...this.steps.splice(index, 1));
        this.draw(to, name);
      });
    }
    onClick(control("delete"), () => {
      this.steps.splice(index, 1);
      this.draw(index, "delete");
    });
    return row;
  }
}
