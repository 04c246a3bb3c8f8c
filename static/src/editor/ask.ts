import { button, byId, element } from "../dom";
import { currentModel, openModelSettings } from "../models/settings";
import { attempt, onClick, onSubmit } from "../notices";
import { openSocket } from "../server";
import type { Code, Cut } from "./code";
import { blankScript } from "./documents";
import { type Proposal, Review } from "./review";

/** Mirrors Draft in prompts/writer/writer.go. */
interface Draft {
  script: string;
  repair: number;
}

/** Mirrors askUpdate in ui/ask.go. */
interface AskUpdate {
  draft?: Draft;
  proposal?: Proposal;
  error?: string;
}

/** The Ask AI bar. Nothing that it does changes the script until the user accepts. */
export class Ask {
  private readonly field = byId("ask", HTMLTextAreaElement);
  private readonly review = new Review();
  private readonly code: Code;
  private readonly changed: () => void;
  private socket?: WebSocket;
  private suggestion = "";
  private isFixing = false;

  constructor(code: Code, changed: () => void) {
    this.code = code;
    this.changed = changed;
    this.field.value = sessionStorage.getItem("ask") ?? "";
    addEventListener("pagehide", () => sessionStorage.setItem("ask", this.field.value));
    this.field.addEventListener("focus", () => attempt(showModel));
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.field.form?.requestSubmit();
    });
    onSubmit(element("ask-form"), () => this.send());
    // Taking the focus would fold the note, and move the button from under the pointer.
    button("set-model").addEventListener("mousedown", (event) => event.preventDefault());
    onClick(button("set-model"), openModelSettings);
    addEventListener("modelchange", () => attempt(showModel));
    onClick(button("accept"), () => this.accept());
    onClick(button("reject"), () => {
      this.end();
      this.field.focus();
    });
    code.listen((edited) => {
      if (edited) this.end(this.reviewing ? "The script changed meanwhile, so the suggestion was dropped." : "");
    });
    attempt(showModel);
  }

  get reviewing(): boolean {
    return this.socket !== undefined;
  }

  draw(isScript: boolean): void {
    const target = this.code.selection ? "the selected lines" : "this script";
    this.field.placeholder = this.isBlank() ? "Ask AI to write a script" : `Ask AI to change ${target}`;
    this.field.disabled = button("ask-send").disabled = !isScript;
  }

  /** Asks to mend the script's failure in a kept run, or else in the workbench's last one. */
  fix(run = ""): void {
    this.start({ fix: { run } }, { before: this.code.text, selected: "", after: "" });
    button("reject").focus();
  }

  private isBlank(): boolean {
    return ["", blankScript.trim()].includes(this.code.text.trim());
  }

  private send(): void {
    const prompt = this.field.value.trim();
    if (!prompt) throw new Error("Say first what the script should do.");
    const whole = { before: this.isBlank() ? "" : this.code.text, selected: "", after: "" };
    this.start({ prompt }, (!this.isBlank() && this.code.selection) || whole);
  }

  private start(wish: { prompt: string } | { fix: { run: string } }, cut: Cut): void {
    this.end();
    const socket = openSocket("ask");
    socket.onopen = () => socket.send(JSON.stringify({ ...wish, ...cut }));
    socket.onclose = () => this.end("The connection to the workbench server broke. Nothing was changed.");
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data), cut);
    this.socket = socket;
    this.isFixing = "fix" in wish;
    this.review.showDraft(this.code.text, this.code.text, this.code.view.state.selection.main.from, "Writing…");
    this.changed();
  }

  private receive({ draft, proposal, error }: AskUpdate, cut: Cut): void {
    if (draft) this.showDraft(draft, cut);
    else if (!proposal) {
      this.end(error);
      attempt(showModel);
    } else if (proposal.script.trimEnd() === this.code.text.trimEnd()) {
      const problems = proposal.problems.map(({ line, message }) => `Line ${line}: ${message}`);
      this.end(["The model changed nothing.", ...problems, ...proposal.notes].join("\n"));
    } else {
      if (this.socket) this.socket.onclose = null;
      this.suggestion = proposal.script;
      this.review.showProposal(this.code.text, proposal);
    }
  }

  /** Lines that a new version has not reached yet show as they are, rather than as deleted. */
  private showDraft({ script, repair }: Draft, cut: Cut): void {
    const unreached = cut.selected ? [] : this.code.text.split("\n").slice(script.split("\n").length - 1);
    const state = repair ? "Repairing its mistakes…" : "Writing…";
    const writingAt = Math.max(0, script.length - cut.after.length);
    this.review.showDraft(this.code.text, script + unreached.join("\n"), writingAt, state);
  }

  private accept(): void {
    this.end();
    if (!this.isFixing) this.field.value = "";
    this.code.replace(this.suggestion);
    this.code.moveCursor(this.code.view.state.selection.main.from);
  }

  /** Closing the socket also cancels the request to the model. */
  private end(problem = ""): void {
    element("ask-error").textContent = problem;
    element("ask-error").hidden = !problem;
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
    this.review.setVisible(false);
    this.changed();
  }
}

async function showModel(): Promise<void> {
  const { name, problem } = await currentModel();
  element("model-problem").textContent = problem;
  element("no-model").hidden = !problem;
  button("ask-send").title = name && `Ask ${name}`;
}
