import { button, element, input } from "../dom";
import { onClick, onSubmit } from "../notices";
import { interject, literal } from "./commands";
import type { Dialog } from "./live";

const form = element("page-dialog");
const answer = input("page-dialog-answer");
const titles: Record<string, string> = { alert: "The page says", beforeunload: "Leave this page?" };
let shown = "null";

export function startDialog(): void {
  const dismiss = button("page-dialog-cancel");
  onSubmit(form, () => interject("dialog", "accept", ...(answer.hidden ? [] : literal(answer.value))));
  onClick(dismiss, () => interject("dialog", "dismiss"));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") dismiss.click();
  });
}

export function showDialog(dialog: Dialog | null): void {
  if (JSON.stringify(dialog) === shown) return;
  shown = JSON.stringify(dialog);
  // A script's dialog must not take the keys from someone who is typing elsewhere.
  const hasFocus =
    element("preview").contains(document.activeElement) || element("elements").contains(document.activeElement);
  const answered = form.contains(document.activeElement);
  form.hidden = !dialog;
  if (!dialog) {
    if (answered) element("keys").focus();
    return;
  }
  element("page-dialog-title").textContent = titles[dialog.type] ?? "The page asks";
  element("page-dialog-message").textContent = dialog.message;
  button("page-dialog-cancel").hidden = dialog.type === "alert";
  answer.hidden = dialog.type !== "prompt";
  answer.value = dialog.defaultPrompt;
  if (hasFocus) (answer.hidden ? button("page-dialog-ok") : answer).focus();
  if (document.activeElement === answer) answer.select();
}
