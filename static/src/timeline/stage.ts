import { element, part } from "../dom";
import { fillCells } from "../list";
import {
  actionOf,
  keptAs,
  type Picture,
  pictureAddress,
  pictureAt,
  pictureNamed,
  type Run,
  type Step,
  urlBefore,
} from "./run";
import { outcomeNames, whenText } from "./words";

/** One of a step's pictures by name, or the page at a moment. */
export type View = string | number;

/** The pictures that a step offers. One that it lacks is undefined. */
function viewsOf(run: Run, step: Step): Record<string, string | undefined> {
  if (keptAs(step, "actual")) {
    const [Baseline, Actual, Difference] = ["baseline", "actual", "difference"].map((role) => keptAs(step, role)?.file);
    return { Baseline, Actual, ...(Difference && { Difference }) };
  }
  const Action = actionOf(run, step)?.file;
  return { Before: step.before, ...(Action && { Action }), After: step.after };
}

function whyNoPicture(run: Run, step: Step, view: View): string {
  if (view === "Baseline") return "There was no baseline.";
  const isLater = step.time > (run.pictures.at(-1)?.time ?? Infinity);
  const isQuickPass = isLater && run.outcome === "passed" && step.time - run.started < 1000;
  const hint = isQuickPass ? " A script that passes within a second waits for one only with --last-picture." : "";
  return `No picture of this moment.${hint}`;
}

/** The large picture of one run, with the step's target marked. */
export class Stage {
  private readonly root: HTMLElement;
  private readonly label: string;
  private readonly image: HTMLImageElement;
  private readonly buttons: HTMLElement[];
  /** What the picture that is loading will need. Until then the last one stays, with its own mark. */
  private next: { frame?: Picture; box?: number[] } = {};

  constructor(side: string, choose: (view: View) => void) {
    this.root = element(`stage-${side}`);
    this.label = side.toUpperCase();
    this.image = part(this.root, "img") as HTMLImageElement;
    this.buttons = [...this.root.querySelectorAll<HTMLElement>("[data-view]")];
    for (const view of this.buttons) view.addEventListener("click", () => choose(view.dataset.view ?? ""));
    const zoom = part(this.root, "[data-action=zoom]");
    zoom.ariaPressed = "false";
    zoom.addEventListener("click", () => {
      zoom.ariaPressed = String(this.root.classList.toggle("zoomed"));
    });
    this.image.addEventListener("load", () => this.fit());
    this.image.addEventListener("error", () => this.explain("The picture's file is gone."));
  }

  show(run: Run | undefined, step: Step | undefined, wanted: View): void {
    this.root.hidden = !run;
    if (!run) return;
    const views = step ? viewsOf(run, step) : {};
    const view = [wanted, "Difference", "Actual", "Action"].find((v) => typeof v === "number" || v in views) ?? "After";
    for (const control of this.buttons) {
      control.hidden = !((control.dataset.view ?? "") in views);
      control.ariaPressed = String(control.dataset.view === view);
    }
    const which = `${this.label} · ${outcomeNames[run.outcome]} · ${whenText(run.started)}`;
    const file = typeof view === "number" ? pictureAt(run, view, step?.session)?.file : views[view];
    const isEarly = typeof view === "number" ? file !== step?.after : view === "Before" || view === "Action";
    fillCells(this.root, { ".which": which, ".address": (step && isEarly ? urlBefore(run, step) : step?.url) ?? "" });
    if (!step) this.explain(run.steps.length ? "This run has no such step." : "The run has used no browser.");
    else if (!file) this.explain(whyNoPicture(run, step, view));
    else this.load(run, file, file === views.Action ? actionOf(run, step)?.box : undefined);
  }

  private explain(reason: string): void {
    fillCells(this.root, { ".empty": reason });
    part(this.root, ".shot").hidden = true;
    this.image.removeAttribute("src");
  }

  private load(run: Run, file: string, box?: number[]): void {
    const address = pictureAddress(run, file);
    this.next = { frame: pictureNamed(run, file), box };
    if (this.image.getAttribute("src") !== address) this.image.src = address;
    else if (this.image.complete) this.fit();
  }

  private fit(): void {
    const { frame, box } = this.next;
    const width = frame?.width || this.image.naturalWidth;
    const height = frame?.height || this.image.naturalHeight;
    const [shot, target] = [part(this.root, ".shot"), part(this.root, ".target")];
    fillCells(this.root, { ".empty": "" });
    shot.hidden = false;
    shot.style.setProperty("--width", String(width));
    shot.style.setProperty("--height", String(height));
    target.hidden = !box;
    for (const [index, edge] of ["left", "top", "width", "height"].entries()) {
      target.style.setProperty(edge, `${(100 * (box?.[index] ?? 0)) / (index % 2 ? height : width)}%`);
    }
  }
}
