import { askIn, byId, element, make } from "./dom";

export function toast(text: string, kind: "status" | "alert" = "status"): void {
  const notice = make("p", `toast ${kind}`, text);
  notice.role = kind;
  element("toasts").replaceChildren(notice);
  setTimeout(() => notice.remove(), kind === "alert" ? 10_000 : 2500);
}

function report(error: unknown): void {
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

export async function confirmed(question: string, verb: string): Promise<boolean> {
  element("confirm-question").textContent = question;
  element("confirm-yes").textContent = verb;
  return (await askIn(byId("confirm", HTMLDialogElement))) === "yes";
}
