// What carries data into a page: drags, files and the clipboard.

import { controlFor } from "./fields";
import { describe } from "./names";
import { NotYet } from "./outcome";
import { checkEnabled } from "./pointer";

let drag: "none" | "begun" | "dropped" | "refused" = "none";
let watching: AbortController | undefined;

/** Follows the HTML drag that the next press may begin. */
export function watchDrag(): void {
  drag = "none";
  watching?.abort();
  watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  const onStart = (start: DragEvent) => {
    const source = start.composedPath()[0] as Element;
    const place = () => [source.parentNode, source.previousSibling];
    const before = place();
    // Some lists move the item as it passes, and never accept a drop.
    const onEnd = (end: Event) => {
      const moved = place().some((node, i) => node !== before[i]);
      drag = moved || (end as DragEvent).dataTransfer?.dropEffect !== "none" ? "dropped" : "refused";
    };
    source.addEventListener("dragend", onEnd, options);
    addEventListener("drag", () => (drag = source.isConnected ? "begun" : "none"), options);
  };
  addEventListener("drop", () => (drag = "dropped"), options);
  addEventListener("dragstart", onStart, options);
}

/** How that drag went. Its end may come a moment after the release. */
export async function dragState(awaitEnd: boolean): Promise<typeof drag> {
  for (let tries = 0; awaitEnd && drag === "begun" && tries < 50; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  watching?.abort();
  return drag;
}

/** Hides the click that ends the present press. */
export function muteClick(): void {
  const mute = (event: Event) => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const unmute = () => removeEventListener("click", mute, true);
  addEventListener("click", mute, { capture: true, once: true });
  addEventListener("pointerdown", unmute, { capture: true, once: true });
  addEventListener("keydown", unmute, { capture: true, once: true });
}

/** The file input that element stands for, if it has one, once that can take the files. */
export function fileInput(element: Element, count: number, folder: boolean): Element | undefined {
  const isFileInput = (control: Element) => control instanceof HTMLInputElement && control.type === "file";
  const input = controlFor(element, isFileInput) as HTMLInputElement | undefined;
  if (!input) return undefined;
  checkEnabled(input);
  if (folder !== input.webkitdirectory) {
    throw new Error(`${describe(input)} takes ${folder ? "files, not a folder" : "a folder, not files"}`);
  }
  if (count > 1 && !input.multiple) throw new Error(`${describe(input)} takes one file, not ${count}`);
  return input;
}

type Clip = Record<string, string>;

let taken: Clip | undefined;

/** Makes this blank page answer a copy with clip, and keep what is pasted. */
export function offerClip(clip: Clip | null): void {
  taken = undefined;
  document.oncopy = (event) => {
    event.preventDefault();
    for (const [type, data] of Object.entries({ "text/plain": "", ...clip })) event.clipboardData?.setData(type, data);
    taken = {};
  };
  document.onpaste = ({ clipboardData: data }) => {
    const entries = (data?.types ?? []).map((type) => [type, data?.getData(type)]);
    taken = Object.fromEntries(entries.filter(([, text]) => text));
  };
}

export function takenClip(): Clip {
  if (!taken) throw new NotYet("the browser does not open its clipboard");
  return taken;
}
