import { byId, element } from "./dom";

export function toast(text: string, kind: "status" | "alert" = "status"): void {
  const notice = document.createElement("p");
  notice.className = `toast ${kind}`;
  notice.role = kind;
  notice.textContent = text;
  element("toasts").replaceChildren(notice);
  setTimeout(() => notice.remove(), kind === "alert" ? 10_000 : 2500);
}

export function report(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), "alert");
}

/** Runs what the user asked for, and shows its failure. */
export function attempt(work: () => unknown): void {
  (async () => work())().catch(report);
}

export function onClick(target: HTMLElement, work: () => unknown): void {
  target.addEventListener("click", () => attempt(work));
}

export function onSubmit(form: HTMLElement, work: () => unknown): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(work);
  });
}

export function confirmed(question: string, verb: string): Promise<boolean> {
  const dialog = byId("confirm", HTMLDialogElement);
  element("confirm-question").textContent = question;
  element("confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
