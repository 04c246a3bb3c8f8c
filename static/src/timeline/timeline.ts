import type { AgentPanel } from "../agent/panel";
import { button, byId, element } from "../dom";
import type { Editor } from "../editor/editor";
import { attempt, onClick } from "../notices";
import { showPanel } from "../panels/tabs";
import { saveFile } from "../server";
import { watchRuns } from "./feed";
import { type Run, readRun, runPath, type Summary } from "./run";
import { startRunList } from "./runs";
import { RunView } from "./view";
import { outcomeNames, whenText } from "./words";

const leave = () => showPanel("terminal");

/** The Runs list and the Timeline tab: which runs are open, and that they are up to date. */
export class Timeline {
  private runs: Summary[] = [];
  private chosen?: string;
  private compared = "";
  private loaded: Run[] = [];
  private loading = false;
  private outdated = false;
  private readonly view: RunView;
  private readonly editor: Editor;
  private readonly agent: AgentPanel;
  private readonly panel = element("timeline");
  private readonly others = byId("timeline-compare", HTMLSelectElement);
  private readonly drawList = startRunList((id) => this.open(id));

  constructor(editor: Editor, agent: AgentPanel) {
    this.editor = editor;
    this.agent = agent;
    this.view = new RunView({
      goToLine: (script, line) => this.inEditor(script).then(() => editor.goToLine(line)),
      applyMend: (script, mend) => this.inEditor(script).then(() => editor.mending.apply(mend)),
      fixWithAI: (script, run) => this.inEditor(script).then(() => editor.ask.fix(run)),
      goOn: (origin) => agent.goOn(origin),
    });
    onClick(button("timeline-script"), () => this.chosen && agent.saveAsScript(this.chosen));
    onClick(button("timeline-origin"), () => this.openOrigin());
    this.others.addEventListener("change", () => this.choose(this.chosen, this.others.value));
    for (const format of ["html", "zip"]) onClick(button(`export-${format}`), () => this.export(format));
    this.shareRoom();
    watchRuns((runs) => this.takeIn(runs));
  }

  open(id: string): void {
    this.choose(id);
    showPanel("timeline");
  }

  private openOrigin(): void {
    const { from } = this.runs.find(({ id }) => id === this.chosen) ?? {};
    if (!from || !this.runs.some(({ id }) => id === from)) throw new Error("That run is no longer kept.");
    this.open(from);
  }

  /** The timeline covers the preview and the editor, and gives way when the user turns to them. */
  private shareRoom(): void {
    new ResizeObserver(() => {
      element("log").style.setProperty("--sidebar", `${element("sidebar").offsetWidth}px`);
    }).observe(element("sidebar"));
    new MutationObserver(() => {
      this.loaded = []; // The script may have been edited meanwhile.
      this.refresh();
    }).observe(this.panel, { attributeFilter: ["hidden"] });
    const giveWay = () => this.panel.hidden || leave();
    const close = () => {
      leave();
      element("terminal-tab").focus();
    };
    element("script-list").addEventListener("click", giveWay);
    for (const id of ["new-script", "record"]) element(id).addEventListener("click", giveWay);
    element("address").closest("form")?.addEventListener("submit", giveWay);
    onClick(button("timeline-close"), close);
    this.panel.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && close());
  }

  private async inEditor(script: string): Promise<void> {
    await this.editor.documents.open(script);
    this.agent.setOpen(false);
  }

  private takeIn(runs: Summary[]): void {
    const hasNew = runs[0] && !this.runs.some(({ id }) => id === runs[0]?.id);
    const exists = (id?: string) => runs.some((run) => run.id === id);
    this.runs = runs;
    // The latest run of each script decides, so a pass withdraws a proposal.
    this.editor.mending.propose(new Map(runs.toReversed().map((run) => [run.script, run.failure?.mend])));
    if (!exists(this.chosen) || (hasNew && this.panel.hidden)) this.choose(runs[0]?.id);
    else this.choose(this.chosen, exists(this.compared) ? this.compared : "");
  }

  private choose(id?: string, compared = ""): void {
    [this.chosen, this.compared] = [id, compared];
    this.drawList(this.runs, id);
    this.drawOthers();
    for (const format of ["html", "zip"]) button(`export-${format}`).disabled = !id;
    this.refresh();
  }

  /** Runs of the same script come first. */
  private drawOthers(): void {
    const { path } = this.runs.find(({ id }) => id === this.chosen) ?? {};
    const others = this.runs.filter(({ id }) => id !== this.chosen);
    const options = others
      .sort((a, b) => Number(b.path === path) - Number(a.path === path))
      .map((run) => new Option(`${run.name} · ${outcomeNames[run.outcome]} · ${whenText(run.started)}`, run.id));
    options.unshift(new Option(this.compared ? "No comparison" : "Compare with…", ""));
    // Replacing the options would close the list under the user's mouse.
    const isSame = options.length === this.others.length && options.every((o, i) => o.isEqualNode(this.others.item(i)));
    if (!isSame) this.others.replaceChildren(...options);
    this.others.value = this.compared;
    this.others.disabled = !others.length;
  }

  /** One reading at a time, and none while nobody looks. */
  private refresh(): void {
    this.outdated = true;
    if (this.loading) return;
    this.loading = true;
    attempt(async () => {
      try {
        while (this.outdated && !this.panel.hidden) await this.load();
      } finally {
        this.loading = false;
      }
    });
  }

  private async load(): Promise<void> {
    this.outdated = false;
    const began = performance.now();
    const wanted = [this.chosen, this.compared].flatMap((id) => this.runs.find((run) => run.id === id) ?? []);
    const isCurrent = (run: Run, { id, outcome }: Summary) =>
      run.id === id && run.outcome === outcome && outcome !== "running";
    const [a, b] = await Promise.all(
      wanted.map((summary) => this.loaded.find((run) => isCurrent(run, summary)) ?? readRun(summary.id)),
    );
    if (a?.id !== this.chosen || (b?.id ?? "") !== this.compared) return;
    this.loaded = [a, b].flatMap((run) => run ?? []);
    this.view.show(a, b);
    // A long run that is still growing is read less often, so that watching does not slow it.
    if (a?.outcome === "running") await new Promise((done) => setTimeout(done, 3 * (performance.now() - began)));
  }

  private export(format: string): Promise<void> | undefined {
    if (!this.chosen) return undefined;
    return saveFile(runPath(`export/${format}`, this.chosen), `${this.chosen}.${format}`);
  }
}
