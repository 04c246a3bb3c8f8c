// Listens to a person while Record is on. Nothing here runs at any other time.

import { passwords } from "../passwords";
import { watchArrivals, watchRoots } from "./arrivals";
import { resume } from "./gesture";
import { noteHidden, onPageChange, onPageScroll, onPointerMove } from "./hovers";
import { onBeforeInput, onFocusIn, onInput, onKeyDown } from "./keyboard";
import { onDragEnd, onDrop, onHeldMove, onMouseDown, onPointerDown, onPointerUp } from "./mouse";
import { report } from "./report";
import { onHandScroll, onScroll } from "./scrolls";

let recording: AbortController | undefined;

function listener<K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K]) => void) {
  const guarded = (event: Event) => {
    try {
      if (event.isTrusted || type === "input") handle(event as WindowEventMap[K]);
    } catch (error) {
      report({ kind: "missed", values: [(error as Error).message] });
    }
  };
  return [type, guarded] as const;
}

const listeners = [
  listener("pointerover", onPointerMove),
  listener("pointermove", onPointerMove),
  listener("pointermove", onHeldMove),
  listener("pointerdown", onPointerDown),
  listener("mousedown", onMouseDown),
  listener("pointerup", onPointerUp),
  listener("dragover", onHeldMove),
  listener("drop", onDrop),
  listener("dragend", onDragEnd),
  listener("wheel", onHandScroll),
  listener("scroll", onScroll),
  listener("scroll", onPageScroll),
  listener("keydown", onKeyDown),
  listener("focusin", onFocusIn),
  listener("beforeinput", onBeforeInput),
  listener("input", onInput),
];

/** Starts, or catches up with a document that has been rewritten. Returns whether the person is at work in it. */
export function record(): boolean {
  if (!recording) {
    recording = new AbortController();
    watchArrivals(recording.signal, onPageChange);
    noteHidden();
  }
  for (const [type, handle] of listeners)
    addEventListener(type, handle, { capture: true, passive: true, signal: recording.signal });
  watchRoots();
  passwords(); // They are known from now on, even if the page shows them as plain text.
  return document.hasFocus() || document.querySelector(":hover") !== null;
}

export function stopRecording(): void {
  recording?.abort();
  recording = undefined;
  resume();
}
