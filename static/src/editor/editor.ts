import { button, element, input, setText } from "../dom";
import { attempt, confirmed, onClick } from "../notices";
import { request } from "../server";
import { Ask } from "./ask";
import { Code, type Cut } from "./code";
import type { LivePage } from "./completion";
import { Debugging, type Order, type RunState } from "./debug";
import { Documents } from "./documents";
import { promptName } from "./files";
import { Language } from "./language";
import { offerLastingSelectors } from "./lasting";
import { startLibrary } from "./library";
import { Mending } from "./mend";
import { Recording } from "./record";
import { offerTranscripts } from "./transcript";
import { askVariables } from "./variables";

/** Whether the user could press it: neither the timeline, the agent nor a dialog is in the way. */
const isInReach = (control: HTMLElement) =>
  control.checkVisibility({ visibilityProperty: true }) && !document.querySelector("dialog:modal");

/** The list of scripts and the editor with its bars. */
export class Editor {
  private readonly code = new Code();
  readonly documents = new Documents(this.code, () => this.draw());
  readonly recording = new Recording(this.code, this.documents);
  readonly mending = new Mending(this.code, this.documents);
  readonly ask = new Ask(this.code, () => this.draw());
  private readonly nameField = input("script-name");
  private readonly drawLibrary = startLibrary({
    open: (name) => this.documents.open(name),
    play: (name) => this.documents.open(name).then(() => this.run()),
    rename: (name) => this.documents.open(name).then(() => this.beginRename()),
    delete: (name) => this.remove(name, `Delete ${name}? This cannot be undone.`, "Delete"),
  });
  private readonly debugging = new Debugging(this.code, this.documents, (action) => this.run(undefined, action));
  private readonly language: Language;

  constructor(page: LivePage) {
    this.language = new Language(this.code, page);
    this.code.listen(() => this.draw());
    offerLastingSelectors(this.code, this.documents);
    offerTranscripts(this.documents);
    onClick(button("new-script"), async () => {
      await this.documents.create();
      this.code.moveCursor(this.code.text.length);
    });
    onClick(button("run"), () => this.run(this.code.selection));
    onClick(button("stop"), () => request("POST", "stop"));
    onClick(button("fix-with-ai"), () => this.ask.fix());
    onClick(button("save"), () => this.documents.save());
    onClick(button("conflict-mine"), () => this.documents.keepMine());
    onClick(button("conflict-disk"), () => this.documents.loadTheirs());
    onClick(button("edit-prompt"), () => this.documents.open(promptName));
    onClick(button("restore-prompt"), () => this.remove(promptName, "Discard your own system prompt?", "Restore"));
    this.nameField.addEventListener("blur", () => attempt(() => this.rename()));
    this.nameField.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.nameField.value = this.documents.name;
      if (event.isComposing || !["Escape", "Enter"].includes(event.key)) return;
      event.preventDefault();
      this.code.view.focus();
    });
    document.addEventListener("keydown", (event) => this.onShortcut(event));
  }

  showRun(state: RunState): void {
    this.debugging.show(state);
    this.language.setRun(state.paused ? "paused" : state.state === "running" ? "going" : "none");
    this.draw();
  }

  goToLine(line: number): void {
    const { view } = this.code;
    this.code.moveCursor(view.state.doc.line(Math.min(line, view.state.doc.lines)).from);
    view.dispatch({ scrollIntoView: true });
  }

  private onShortcut(event: KeyboardEvent): void {
    const target = { s: "save", Enter: "run" }[event.key];
    if (!target || event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    if (target === "run" && !isInReach(button("run"))) return;
    event.preventDefault();
    if (this.documents.name) button(target).click();
  }

  private async run(selection?: Cut, action: Order["action"] = ""): Promise<void> {
    const { name } = this.documents;
    await this.documents.save();
    const variables = await askVariables(selection ?? { selected: this.code.text });
    const order = this.debugging.firstOrder(action);
    if (variables) await request("POST", "run", { name, variables, selection, order });
  }

  private beginRename(): void {
    this.nameField.focus();
    this.nameField.setSelectionRange(0, this.nameField.value.replace(/\.sh$/, "").length);
  }

  private async rename(): Promise<void> {
    const name = this.nameField.value.trim();
    if (name && name !== this.documents.name) await this.documents.rename(/\.sh$/i.test(name) ? name : `${name}.sh`);
    else this.draw();
  }

  private async remove(name: string, question: string, verb: string): Promise<void> {
    if (!(await confirmed(question, verb))) return;
    await this.documents.remove(name);
    this.debugging.forget(name);
  }

  private draw(): void {
    const { name, names, isScript, unsaved, conflict } = this.documents;
    const { run, isRunning: running } = this.debugging;
    if (name) element("editor").inert = false; // Until the first script has loaded, there is nothing to run or edit.
    this.debugging.draw();
    this.drawLibrary(names, name);
    this.ask.draw(isScript);
    if (document.activeElement !== this.nameField) this.nameField.value = name;
    this.nameField.readOnly = !isScript;
    element("unsaved").hidden = !unsaved;
    element("conflict").hidden = !conflict;
    element("run-label").textContent = this.code.selection ? "Run selected text" : "Run";
    button("run").hidden = !isScript;
    button("run").disabled = running || this.ask.reviewing || !isScript;
    button("stop").disabled = !running;
    const hasFailed = ["failed", "timeout"].includes(run.state) && run.name === name;
    button("fix-with-ai").hidden = !hasFailed || this.ask.reviewing;
    button("restore-prompt").hidden = isScript;

    const result = element("run-state");
    const summary = running || (run.name === name && !unsaved) ? run.summary : "";
    setText(result, summary);
    result.dataset.state = run.state;
  }
}
