import { byId, input } from "../dom";
import { ownSession, shownSession } from "./commands";
import type { Input } from "./live";
import type { Picture } from "./picture";

type Forward = (input: Input) => void;

/** Only a text field takes input methods and paste, so an unseen one has the focus for the picture. */
const keys = byId("keys", HTMLTextAreaElement);
const linePixels = 40;

function modifiers(event: MouseEvent | KeyboardEvent): number {
  // Windows reports AltGr as Control with Alt, which would turn a typed @ into a shortcut.
  if (event.getModifierState("AltGraph")) return event.shiftKey ? 8 : 0;
  return (event.altKey ? 1 : 0) + (event.ctrlKey ? 2 : 0) + (event.metaKey ? 4 : 0) + (event.shiftKey ? 8 : 0);
}

export function forwardMouse(picture: Picture, forward: Forward): void {
  const { canvas } = picture;
  // Pointer events know fractions of a pixel, which matter in a small picture; mouse events know click counts.
  let pointer = { clientX: 0, clientY: 0 };
  const describe = (type: Input["type"], event: MouseEvent): Input => {
    const isSamePlace = Math.hypot(pointer.clientX - event.clientX, pointer.clientY - event.clientY) < 2;
    return {
      type,
      ...picture.pointAt(isSamePlace ? pointer : event),
      button: event.button,
      buttons: event.buttons,
      clicks: event.detail,
      modifiers: modifiers(event),
    };
  };

  for (const type of ["pointerdown", "pointermove", "pointerup"] as const) {
    canvas.addEventListener(type, (event) => {
      pointer = event;
      if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    });
  }
  for (const type of ["mousedown", "mousemove", "mouseup"] as const) {
    canvas.addEventListener(type, (event) => {
      event.preventDefault();
      const presses = type === "mousedown";
      // A mouse that only passes over somebody else's session must not change its run.
      if (presses || shownSession() === ownSession || document.activeElement === keys) forward(describe(type, event));
      if (presses) focusAt(event);
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = [1, linePixels, picture.page.height][event.deltaMode] ?? 1;
      forward({ ...describe("wheel", event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
    },
    { passive: false },
  );
}

/** An input method shows its candidates at the focused field, so that moves to where the user clicked. */
function focusAt(event: MouseEvent): void {
  const stage = keys.parentElement?.getBoundingClientRect();
  if (stage) keys.style.translate = `${event.clientX - stage.left}px ${event.clientY - stage.top}px`;
  keys.focus({ preventScroll: true });
}

/** Whether this browser turns the key into text, which then arrives by another event. */
function becomesText(event: KeyboardEvent): boolean {
  const pastes =
    ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v") ||
    (event.shiftKey && event.key === "Insert");
  return pastes || event.isComposing || event.keyCode === 229 || event.key === "Dead";
}

export function forwardKeyboard(forward: Forward): void {
  const held = new Map<string, Input>();
  const describe = (type: Input["type"], event: KeyboardEvent): Input => {
    const { key, code, keyCode, repeat } = event;
    return { type, key, code, keyCode, repeat, modifiers: modifiers(event) };
  };

  keys.addEventListener("keydown", (event) => {
    if (becomesText(event)) return;
    event.preventDefault();
    if (event.key === "Escape" && event.shiftKey) return input("type-text").focus();
    held.set(event.code, { ...describe("keyup", event), modifiers: 0, repeat: false });
    forward(describe("keydown", event));
  });
  keys.addEventListener("keyup", (event) => {
    if (held.delete(event.code)) forward(describe("keyup", event));
  });
  keys.addEventListener("blur", () => {
    for (const release of held.values()) forward(release);
    held.clear();
  });

  const insert = (text: string) => {
    keys.value = "";
    forward({ type: text ? "insert" : "compose", text }); // Composing nothing cancels a composition.
  };
  keys.addEventListener("compositionupdate", (event) => forward({ type: "compose", text: event.data }));
  keys.addEventListener("compositionend", (event) => insert(event.data));
  keys.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing) && keys.value) insert(keys.value);
  });
}
