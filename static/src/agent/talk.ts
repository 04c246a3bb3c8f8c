import { button, element, input, part, showOnly } from "../dom";
import { fillCells } from "../list";
import { attempt, onClick, onSubmit } from "../notices";
import { type Checkpoint, order, type Phase, type State } from "./state";

const headings: Record<string, string> = {
  submit: "It wants to submit",
  leave: "It wants to leave the plan's sites",
  shell: "It wants to run a program",
  eval: "It wants to run code in the page",
  file: "It wants a file outside its folder",
  secret: "It wants to use a secret",
  guard: "Your guards ask before this",
  unsure: "It is unsure",
  stuck: "It is stuck",
  captcha: "There is a CAPTCHA",
  limit: "It has reached a limit",
  paused: "Paused",
};

const placeholders: Partial<Record<Phase, string>> = {
  planning: "Tell the agent more",
  review: "Or say what should be different",
  working: "Correct the agent at any moment",
};

/** The checkpoint, and the one field for all that the user tells a run. */
export class Talk {
  private readonly field = input("agent-message");
  private readonly secret = input("agent-secret");
  private id = "";
  private checkpoint?: Checkpoint;

  constructor() {
    onSubmit(element("agent-say"), () => this.send());
    const answers = { resume: {}, refuse: {}, allow: { allow: true }, trust: { allow: true, trust: true } };
    for (const [name, answer] of Object.entries(answers)) {
      // The second half of a double click would answer the next question unread.
      button(`agent-${name}`).addEventListener("click", ({ detail }) => {
        if (detail < 2) attempt(() => this.answer(answer));
      });
    }
    this.secret.addEventListener("change", () => this.setSecret(this.secret.checked));
    onClick(button("agent-pause"), () => {
      this.focus();
      return order(this.id, "pause");
    });
  }

  focus(): void {
    this.field.focus();
  }

  show({ id, phase, checkpoint }: State): void {
    const isNew = checkpoint?.id !== this.checkpoint?.id;
    if (id !== this.id || (isNew && this.secret.checked)) {
      this.field.value = ""; // A password must not go out later as plain words.
      this.setSecret(false);
    }
    [this.id, this.checkpoint] = [id, checkpoint];
    const consent = Boolean(checkpoint?.consent);
    showOnly({
      checkpoint,
      "agent-choices": checkpoint,
      "agent-say": phase !== "finished",
      "agent-send": !checkpoint,
      "agent-secret-field": checkpoint && !consent,
      "agent-resume": !consent,
      "agent-refuse": consent,
      "agent-allow": consent,
      "agent-trust": checkpoint?.reason === "submit",
    });
    button("agent-send").textContent = phase === "review" ? "Reject" : "Tell";
    button("agent-trust").title = `Let ${checkpoint?.hold?.site} submit for the rest of this run`;
    this.field.placeholder = placeholders[phase] ?? (consent ? "Add a word, if you like" : "Your answer, if any");
    fillCells(element("checkpoint"), {
      h3: headings[checkpoint?.reason ?? ""] ?? "",
      ".last": checkpoint?.lastStep || "None yet",
      ".decision": checkpoint?.decision ?? "",
      p: checkpoint?.question ?? "",
    });
    part(element("checkpoint"), ".decision").classList.toggle("exact", consent);
    if (isNew) element("checkpoint").scrollTop = 0;
  }

  private setSecret(on: boolean): void {
    this.secret.checked = on;
    this.field.type = on ? "password" : "text";
  }

  /** Enter never gives consent, and refuses only with a reason. */
  private async send(): Promise<void> {
    const text = this.field.value;
    if (this.checkpoint && !this.checkpoint.consent) return this.answer({});
    if (text.trim()) return this.tell("interject", { text });
    this.focus();
    if (!this.checkpoint) throw new Error("Say first what should be different.");
  }

  private answer(answer: object): Promise<void> {
    const { value: text } = this.field;
    return this.tell("answer", { ...answer, checkpoint: this.checkpoint?.id, text, secret: this.secret.checked });
  }

  private async tell(what: string, body: object): Promise<void> {
    const sent = this.field.value;
    await order(this.id, what, body);
    if (this.field.value === sent) this.field.value = "";
  }
}
