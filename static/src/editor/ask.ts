import { button, byId, element } from "../dom";
import { attempt, onClick, onSubmit } from "../notices";
import { openSocket, request } from "../server";
import type { Code, Cut } from "./code";
import { blankScript } from "./documents";
import { Review } from "./review";

/** Mirrors askUpdate in ui/ask.go. */
interface AskUpdate {
  partial?: string;
  script?: string;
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

  private isBlank(): boolean {
    return ["", blankScript.trim()].includes(this.code.text.trim());
  }

  private send(): void {
    const prompt = this.field.value.trim();
    if (!prompt) throw new Error("Say first what the script should do.");
    this.end();
    const whole = { before: this.isBlank() ? "" : this.code.text, selected: "", after: "" };
    const cut = (!this.isBlank() && this.code.selection) || whole;
    const socket = openSocket("ask");
    socket.onopen = () => socket.send(JSON.stringify({ prompt, ...cut }));
    socket.onclose = () => this.end("The connection to the workbench server broke. Nothing was changed.");
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data), cut);
    this.socket = socket;
    this.review.show(this.code.text, this.code.text, this.code.view.state.selection.main.from);
    this.changed();
  }

  private receive({ partial, script, error }: AskUpdate, cut: Cut): void {
    if (partial) this.showPartial(partial, cut);
    else if (!script) this.end(error);
    else if (script === this.code.text) this.end("The model changed nothing.");
    else {
      if (this.socket) this.socket.onclose = null;
      this.suggestion = script;
      this.review.show(this.code.text, script);
    }
  }

  /** Lines that a new version has not reached yet show as they are, rather than as deleted. */
  private showPartial(partial: string, cut: Cut): void {
    const unreached = cut.selected ? [] : this.code.text.split("\n").slice(partial.split("\n").length - 1);
    this.review.show(this.code.text, partial + unreached.join("\n"), Math.max(0, partial.length - cut.after.length));
  }

  private accept(): void {
    this.end();
    this.field.value = "";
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
  const { name, problem } = await request<{ name: string; problem: string }>("GET", "model");
  element("no-model").textContent = problem;
  element("no-model").hidden = !problem;
  button("ask-send").title = name && `Ask ${name}`;
}
