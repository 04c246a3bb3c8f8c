import { button, element } from "../dom";
import { onClick } from "../notices";
import type { Confirmation } from "./aside";
import { interject } from "./commands";

/** How long Allow rests after the card changes, so that a press meant for something else does not land on it. */
const restMs = 500;

let shown: Confirmation | undefined;
let rest: number | undefined;

/** Starts the card for commands that wait for the user's word. */
export function startConfirmations(): void {
  onClick(button("confirmation-allow"), () => shown && interject("confirm", shown.id));
  onClick(button("confirmation-deny"), () => shown && interject("deny", shown.id));
}

/** Shows the oldest. It never takes the keyboard, where a stray Enter would answer it. */
export function showConfirmations(waiting: Confirmation[]): void {
  const [first] = waiting;
  element("confirmation").hidden = !first;
  element("confirmation-more").textContent = waiting.length > 1 ? `${waiting.length - 1} more waiting` : "";
  if (first?.id === shown?.id) return;
  shown = first;
  if (!first) return;
  element("confirmation-title").textContent = `Allow this ${first.action}?`;
  element("confirmation-place").textContent = `Session ${first.session}${first.url && `, at ${first.url}`}`;
  element("confirmation-command").textContent = first.command;
  const allow = button("confirmation-allow");
  allow.disabled = true;
  clearTimeout(rest);
  rest = window.setTimeout(() => {
    allow.disabled = false;
  }, restMs);
}
