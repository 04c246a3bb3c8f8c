// Turns files that a person chooses in the browser's own dialog into an upload.

import { beginGesture } from "./gesture";
import { report } from "./report";

/** Held here, since the page may empty its input at once. */
let chosen: File[] = [];
let isDropping = false;

/** Only the engine can learn a file's path. */
export const chosenFile = (index: number): File | undefined => chosen[index];

export function onFilesChosen(input: HTMLInputElement): void {
  chosen = [...(input.files ?? [])];
  if (!chosen[0] || isDropping) return;
  const [folder = "", ...below] = chosen[0].webkitRelativePath.split("/");
  const values = folder ? [folder] : chosen.map((file) => file.name);
  report({ ...beginGesture("upload", input), values, depth: below.length });
}

export function onFilesDropped(): void {
  report({ kind: "missed", values: ["a file dropped on the page; choose it with the page's button"] });
  isDropping = true; // An input that takes the drop reports it next, and the click before did not lead there.
  setTimeout(() => (isDropping = false));
}
