import { ownSession, shownSession } from "../browser/commands";
import { showSession } from "../browser/sessions";
import { button, element, input, showOnly } from "../dom";
import type { Editor } from "../editor/editor";
import { fillCells } from "../list";
import { attempt, onClick, toast } from "../notices";
import { counted } from "../panels/format";
import { showPanel } from "../panels/tabs";
import { Channel, request } from "../server";
import { runPath } from "../timeline/run";
import { outcomeNames } from "../timeline/words";
import { handOff, openHandoff } from "./handoff";
import { PlanReview } from "./plan";
import { hasActed, showSteps, showStream } from "./progress";
import { saveData, showResult } from "./result";
import { type Origin, order, type Result, type State, tokensText, type Update } from "./state";
import { Talk } from "./talk";
import { TaskForm } from "./task";

const phaseNames = { planning: "Planning", review: "Review the plan", working: "Working", waiting: "Needs you" };
const pageTitle = document.title;

const statusOf = ({ phase, outcome }: State) => (phase === "finished" ? outcomeNames[outcome] : phaseNames[phase]);
const needsUser = (state?: State) => state?.phase === "review" || state?.phase === "waiting";

/** The Agent panel, which takes the editor's side, and its sign in the navigation bar. */
export class AgentPanel {
  private state?: State;
  private result?: Result;
  private watching = localStorage.getItem("agent-watch") !== "false";
  /** The session that the preview was turned to. */
  private followed?: string;
  private readonly root = element("agent");
  private readonly form = new TaskForm(() => this.askForTask());
  private readonly review = new PlanReview();
  private readonly talk = new Talk();
  private readonly editor: Editor;

  constructor(editor: Editor, openRun: (id: string) => void) {
    this.editor = editor;
    this.shareRoom();
    this.startRunButtons(openRun);
    const chooser = input("agent-bundle");
    onClick(button("agent-open"), () => chooser.click());
    chooser.addEventListener("change", () =>
      attempt(async () => {
        const file = chooser.files?.[0];
        chooser.value = "";
        const opened = file && (await openHandoff(file));
        if (!opened || opened.id) return;
        toast("No step of that run is left to do. Here is its timeline.");
        openRun(opened.from);
      }),
    );
    document.addEventListener("keydown", (event) => this.onShortcut(event), { capture: true });
    this.root.hidden = sessionStorage.getItem("agent-open") !== "true";
    this.draw();
    new Channel<Update, never>().listen("agent", {
      message: (update) => this.takeIn(update),
      connected: (up) => !up && this.isGoing && this.takeIn({ state: null, streamFrom: 0 }),
    });
  }

  /** Offers to go on from a stored run. */
  goOn(origin: Origin): void {
    if (this.isGoing) throw new Error("The agent is busy with another task. Stop that one first.");
    this.form.reset(origin);
    this.setOpen(true);
  }

  async saveAsScript(id: string): Promise<void> {
    const name = await request<string>("POST", runPath("script", id));
    await this.editor.documents.open(name);
    this.setOpen(false);
    button("run").focus();
    toast(`Saved as ${name}`);
  }

  private get isGoing(): boolean {
    return Boolean(this.state && this.state.phase !== "finished");
  }

  private get isSeen(): boolean {
    return this.root.checkVisibility();
  }

  private onShortcut(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !this.isSeen) return;
    event.preventDefault(); // It would press the button that has the focus.
    const isIn = (id: string) => !event.repeat && element(id).contains(document.activeElement);
    if (isIn("agent-form")) button("agent-start").click();
    else if (isIn("plan")) button("agent-approve").click();
  }

  private startRunButtons(openRun: (id: string) => void): void {
    const actions: Record<string, (state: State) => unknown> = {
      approve: ({ id }) => order(id, "approve", this.review.plan),
      stop: ({ id }) => order(id, "stop"),
      new: () => request("DELETE", "agent"),
      watch: () => this.toggleWatching(),
      "take-over": ({ session }) => this.takeOver(session),
      "hand-off": ({ id }) => handOff(id, this.isGoing, this.result?.hasLogin ?? hasActed()),
      "go-on": ({ id, task }) => this.goOn({ run: id, task }),
      script: ({ id }) => this.saveAsScript(id),
      timeline: ({ id }) => openRun(id),
      json: ({ id }) => saveData(id, "json"),
      csv: ({ id }) => saveData(id, "csv"),
    };
    for (const [name, act] of Object.entries(actions)) {
      onClick(button(`agent-${name}`), () => this.state && act(this.state));
    }
  }

  /** The panel gives way when the user turns to a script. */
  private shareRoom(): void {
    onClick(button("agent-toggle"), () => this.setOpen(!this.isSeen));
    onClick(button("agent-close"), () => {
      this.setOpen(false);
      button("agent-toggle").focus();
    });
    for (const id of ["script-list", "new-script", "record"]) {
      element(id).addEventListener("click", () => this.root.hidden || this.setOpen(false), { capture: true });
    }
    new MutationObserver(() => this.draw()).observe(element("timeline"), { attributeFilter: ["hidden"] });
  }

  /** Either way, the timeline gives way. */
  setOpen(open: boolean): void {
    if (!element("timeline").hidden) showPanel("terminal");
    this.root.hidden = !open;
    sessionStorage.setItem("agent-open", String(open));
    this.draw();
    if (open) this.focus();
  }

  private toggleWatching(): void {
    this.watching = !this.watching;
    localStorage.setItem("agent-watch", String(this.watching));
    this.draw();
  }

  private takeOver(session: string): void {
    this.watching = true; // For this page only; the stored choice stays.
    this.draw();
    showSession(session);
    element("keys").focus();
    toast("The page is yours. Answer the agent when you are done.");
  }

  private askForTask(): void {
    this.form.reset();
    this.draw();
    this.focus();
  }

  private takeIn({ state, streamFrom, result }: Update): void {
    const before = this.state;
    const hadFocus = this.root.contains(document.activeElement);
    [this.state, this.result] = [state ?? undefined, result];
    if (state?.id !== before?.id) this.form.reset();
    if (state) {
      showStream(state, streamFrom);
      this.talk.show(state);
      if (state.phase === "review") this.review.show(state);
      if (result) showResult(state, result);
    }
    this.draw();
    if (state) showSteps(state);
    const placeOf = (at?: State | null) => [at?.id, at?.phase, at?.checkpoint?.id].join();
    if (placeOf(state) === placeOf(before)) return;
    if (state?.phase !== before?.phase) element("agent-body").scrollTop = 0;
    if (hadFocus && (!document.activeElement?.checkVisibility() || !this.root.contains(document.activeElement))) {
      this.focus();
    }
    if (state && !this.isSeen) this.notify(state, before);
  }

  private notify(state: State, before?: State): void {
    if (needsUser(state)) toast(`The agent needs you: ${state.checkpoint?.question ?? "its plan is ready."}`, "alert");
    else if (state.phase === "finished" && before) toast(`The agent has ended: ${statusOf(state)}`);
  }

  /** Never on a button that gives consent, which a key meant for something else would press. */
  private focus(): void {
    if (!element("agent-form").hidden) this.form.focus();
    else if (this.state?.phase === "finished") element("agent-result").focus();
    else if (this.state?.phase === "review") element("plan").focus();
    else this.talk.focus();
  }

  private draw(): void {
    const state = this.form.origin ? undefined : this.state;
    const phase = state?.phase;
    showOnly({
      "agent-split": !this.root.hidden,
      "agent-form": !state,
      "agent-run": state,
      "agent-open": !this.isGoing,
      "agent-new": phase === "finished",
      "agent-result": phase === "finished",
      "agent-stop": this.isGoing,
      "agent-watch": this.isGoing,
      "agent-pause": phase === "working",
      "agent-approve": phase === "review",
      "agent-hand-off": state?.plan.steps.length,
      plan: phase === "review",
    });
    this.root.dataset.phase = phase ?? "";
    button("agent-watch").ariaPressed = String(this.watching);
    fillCells(this.root, {
      "#agent-phase": state ? statusOf(state) : "",
      "#agent-asked": state?.task ?? "",
      "#agent-cost": state ? `${counted(state.turns, "turn")} · ${tokensText(state.tokens)}` : "",
    });
    this.drawSign();
    this.follow();
  }

  private drawSign(): void {
    const { state } = this;
    const word = needsUser(state) ? "Needs you" : state && this.isGoing ? statusOf(state) : "";
    button("agent-toggle").ariaPressed = String(this.isSeen);
    fillCells(element("navigation"), { "#agent-sign": this.isSeen ? "" : word });
    for (const sign of [element("agent-sign"), element("agent-phase")]) {
      sign.dataset.outcome = needsUser(state) ? "waiting" : (state?.outcome ?? "");
    }
    document.title = needsUser(state) ? `Needs you · ${pageTitle}` : pageTitle;
  }

  /** It turns the preview only at a change, so the user may still choose another session. */
  private follow(): void {
    const hasBrowser = this.isGoing && (hasActed() || this.state?.phase === "waiting");
    const wanted = hasBrowser && this.watching && !this.root.hidden ? this.state?.session : undefined;
    if (wanted === this.followed) return;
    if (wanted || shownSession() === this.followed) showSession(wanted ?? ownSession);
    this.followed = wanted;
  }
}
