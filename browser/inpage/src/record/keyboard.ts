// Turns keys and input into one fill for each field, and presses for the keys that do something else.

import { closest, focusedElement, frameIdOf, shadowOf } from "../dom";
import { essence } from "../entry";
import { announced, fieldValue, isEditable, isEditorProxy, isTextField } from "../fields";
import { isPassword } from "../passwords";
import { isEditingHost } from "../roles";
import { forgetChanges } from "./arrivals";
import { onFilesChosen } from "./files";
import { beginGesture, isLatest, resume } from "./gesture";
import { pickers } from "./mouse";
import { modifiersOf, type Report, report } from "./report";

interface Typing {
  gesture: Report;
  field: Element;
  text: string;
}

let typing: Typing | undefined;
/** The key that is down, which may yet turn out to have typed a line break or moved the focus. */
let pressed: { gesture: Report; interrupted?: Typing } | undefined;
/** A box that the mouse ticks is recorded as the button goes down. */
let keyOnChoice = false;

const namedKeys = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F([1-9]|1[0-2]))$/;
const isChoice = (element: Element): element is HTMLInputElement =>
  element.matches("input:is([type=checkbox],[type=radio])");
const textOf = (field: Element) =>
  isTextField(field) ? field.value : fieldValue(field).replace(/\n+$/, "").replaceAll("\u00a0", " ");

/** Whether the key only works on the value of element, which is recorded as a whole. */
function edits(event: KeyboardEvent, element: Element): boolean {
  const { key } = event;
  const isShortcut = event.ctrlKey || event.metaKey;
  if (element.matches(pickers)) return !/^(Tab|Escape)$/.test(key) && !(key === "Enter" && isTextField(element));
  if (isChoice(element)) return key === " " || key.startsWith("Arrow");
  if (!isEditable(element) || element.matches("input[readonly],textarea[readonly]")) return false;
  if ([...key].length === 1)
    return !isShortcut || event.altKey || isPassword(element) || (!isEditorProxy(element) && /^[acvxyz]$/i.test(key));
  if (isEditorProxy(element)) return false;
  const movesCaret = /^Arrow(Up|Down)$/.test(key) && !element.matches("input:not([type=number]),[aria-expanded=true]");
  return movesCaret || /^(Backspace|Delete|Insert|Home|End|ArrowLeft|ArrowRight)$/.test(key);
}

export function onKeyDown(event: KeyboardEvent): void {
  const focused = focusedElement() ?? document.body;
  pressed = undefined;
  keyOnChoice = isChoice(focused) && edits(event, focused);
  const isCharacter = [...event.key].length === 1;
  if (event.isComposing || (!isCharacter && !namedKeys.test(event.key)) || edits(event, focused)) return;
  const interrupted = typing && isLatest(typing.gesture) ? typing : undefined;
  const takesFocus = focused !== document.body && !frameIdOf(focused) && focused.checkVisibility();
  const gesture = beginGesture("press", takesFocus ? focused : undefined);
  const held = modifiersOf(event).filter((name, _, all) => name !== "Shift" || !isCharacter || all.length > 1);
  gesture.values = [[...held, event.key === " " ? "Space" : event.key].join("+")];
  pressed = { gesture, interrupted };
  report(gesture);
}

export function onFocusIn(): void {
  if (!pressed?.gesture.values?.[0]?.endsWith("Tab")) return;
  report({ ...pressed.gesture, kind: "leave" });
  pressed = undefined;
}

/** The element that an input event is about. Events from a closed shadow root name only its host. */
function sourceOf(event: Event): Element {
  const target = event.composedPath()[0] as Element;
  const element = (shadowOf(target) && focusedElement()) || target;
  return (!isTextField(element) && isEditable(element) && closest(element, isEditingHost)) || element;
}

function typingIn(field: Element): Typing {
  const key = pressed;
  pressed = undefined;
  if (
    key &&
    isEditable(field) &&
    !isEditorProxy(field) &&
    /(^|Shift\+)Enter$/.test(key.gesture.values?.[0] ?? "") &&
    !field.matches("input")
  ) {
    report({ kind: "void", id: key.gesture.id });
    if (key.interrupted?.field === field) resume(key.interrupted.gesture);
  }
  if (typing?.field !== field || !isLatest(typing.gesture)) {
    typing = { gesture: beginGesture(isEditorProxy(field) ? "keys" : "fill", field), field, text: "" };
  }
  return typing;
}

function reportText(entry: Typing): void {
  if (entry.gesture.kind === "fill") entry.text = textOf(entry.field);
  forgetChanges(true);
  report({ ...entry.gesture, values: [entry.text], password: isPassword(entry.field) });
}

export function onBeforeInput(event: InputEvent): void {
  const field = sourceOf(event);
  if (!isEditable(field) || field.matches("[readonly]")) return;
  // Enter in a one-line field sends its form.
  if (field instanceof HTMLInputElement && event.inputType === "insertLineBreak") return;
  if (isEditorProxy(field)) {
    const text = event.inputType === "insertCompositionText" ? "" : event.data;
    if (!text) return;
    const entry = typingIn(field);
    entry.text += text;
    reportText(entry);
    return;
  }
  // A field of tags or messages empties itself, and `fill` would take that for a refusal.
  if (
    typing?.field === field &&
    isLatest(typing.gesture) &&
    essence(typing.text) &&
    !textOf(field) &&
    !field.matches(`${pickers},[type=number]`)
  ) {
    report({ ...typing.gesture, kind: "type", values: [typing.text], password: isPassword(field) });
    typing = undefined;
  }
  const entry = typingIn(field);
  // Rich editors cancel the event and change their text themselves.
  if (!isTextField(field))
    setTimeout(() => isLatest(entry.gesture) && textOf(field) !== entry.text && reportText(entry));
}

/** The workbench draws lists and pickers itself, and applies a choice through our own commands. */
export function onInput(event: Event): void {
  if (!event.isTrusted && !announced.has(event)) return;
  const field = sourceOf(event);
  if (field instanceof HTMLSelectElement) {
    const isUnique = ({ label }: HTMLOptionElement) =>
      label.trim() && [...field.options].filter((other) => other.label === label || other.value === label).length === 1;
    const values = [...field.selectedOptions].map((option) => (isUnique(option) ? option.label : option.value));
    if (values.length) report({ ...typingIn(field).gesture, kind: "select", values });
    forgetChanges();
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    onFilesChosen(field);
  } else if (isChoice(field)) {
    if (keyOnChoice) report(beginGesture(field.checked ? "check" : "uncheck", field));
    keyOnChoice = false;
  } else if (isEditable(field) && !isEditorProxy(field)) {
    reportText(typingIn(field));
  }
}
