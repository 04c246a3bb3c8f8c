// The operations that the engine calls, each in one round trip.

import { captchaInReach, waitingCaptcha } from "./captcha";
import { nextChange } from "./changes";
import { details, pickAt } from "./details";
import { boxesOf, closest, isDisabled, isVisible, rendering, shownText, squeeze } from "./dom";
import { afterKey, checkFilled, checkTyped, expectEntry } from "./entry";
import * as fields from "./fields";
import { lastingOfFrame, lastingSteps } from "./lasting";
import { mostLike } from "./likeness";
import { linksIn } from "./links";
import { locate, locateAll, locateFrame, locateOption, type Query, takeSought } from "./locate";
import { auditPart, auditReport, hasAxe, shownMarkup, vitals } from "./measure";
import { defineAliases } from "./members";
import { describe, forgetLabels } from "./names";
import { elementOf, idOf, noteAction } from "./nodes";
import { InFrame, Missing, NotYet } from "./outcome";
import { isPassword, keyboardTarget, passwords } from "./passwords";
import * as pointer from "./pointer";
import { record, stopRecording } from "./record/record";
import { roleOf } from "./roles";
import { scrollBy } from "./scroll";
import { forgetSheets } from "./sheets";
import { signInButton, signInField, signInFill, signInForm } from "./signin";
import { type SnapshotOptions, snapshot } from "./snapshot";
import { holdStill, letMove } from "./still";
import { awaitCookies, clearStorage, exportOrigin, importOrigin, readStorage, writeStorage } from "./storage";
import { dragState, fileInput, muteClick, offerClip, takenClip, watchDrag } from "./transfer";
import { awaitCopy, chooser, cursorAt, openPicker } from "./unseen";
import { sighting, watchChanges } from "./witness";

export { suspects } from "./closed";
export { adoptClosedRoot, adoptFrame } from "./dom";
export { elementOf } from "./nodes";
export { chosenFile } from "./record/files";
export { adoptListener } from "./snapshot";
export { adoptChooser } from "./unseen";

defineAliases();

function actOn(query: Query): Element {
  const element = locate(query, true);
  noteAction(idOf(element));
  return element;
}

const identified = (element: Element) => ({ node: idOf(element), secret: isPassword(element) });

interface AimOptions {
  press: boolean;
  scroll: boolean;
}

const operations = {
  snapshot: (options: SnapshotOptions) => snapshot([document.documentElement ?? []].flat(), options),
  snapshotOf: (query: Query, options: SnapshotOptions) => snapshot([locate(query)], options),
  nextChange,
  nextFrame: pointer.nextFrame,
  title: () => document.title,
  passwords,
  keyboardTarget,
  waitingCaptcha,
  captchaInReach,
  cursorAt,
  pickAt,
  details: (query: Query) => details(locate(query)),
  openPicker,
  chooser,
  awaitCopy,
  awaitCookies,
  readStorage,
  writeStorage,
  clearStorage,
  exportOrigin,
  importOrigin,
  holdStill,
  letMove,
  boxes: (query: Query) =>
    locateAll(query)
      .filter(isVisible)
      .flatMap(boxesOf)
      .map(({ x, y, width, height }) => ({ x, y, width, height })),
  links: (query?: Query) => linksIn(query ? locate(query) : document),
  vitals,
  hasAxe,
  auditPart,
  auditReport,
  shownMarkup: () => (document.documentElement ? shownMarkup(document.documentElement) : ""),
  view: () => ({ x: scrollX, y: scrollY, density: devicePixelRatio, zoom: visualViewport?.scale ?? 1 }),

  find: (query: Query) => idOf(locate(query)),
  frameOf: locateFrame,
  lasting: (query: Query) => lastingSteps(locate(query)),
  lastingOfFrame,
  mostLike(query: Query, was: Record<string, string>, sameWords: boolean) {
    if (locateAll(query).length) return 0; // This also passes the question on to the frame that it is about.
    return mostLike(was, { sameRow: query.steps.length > 1, sameWords });
  },
  record,
  stopRecording,
  link: (query: Query) => pointer.linkOf(actOn(query)),
  count: (query: Query) => locateAll(query).length,
  text: (query: Query) => shownText(locate(query)),
  html: (query: Query) => locate(query).innerHTML,
  value(query: Query) {
    const element = locate(query);
    return { value: fields.fieldValue(element), secret: isPassword(fields.controlFor(element, isPassword) ?? null) };
  },
  attribute: (query: Query, name: string) => ({ value: locate(query).getAttribute(name) }),
  visible: (query: Query) => isVisible(locate(query)),
  enabled: (query: Query) => !isDisabled(locate(query)),
  checked: (query: Query) => fields.isChecked(locate(query)),
  box(query: Query) {
    const { x, y, width, height } = locate(query).getBoundingClientRect();
    return { x, y, width, height };
  },
  styles(query: Query) {
    const style = getComputedStyle(locate(query));
    return Object.fromEntries([...style].map((name) => [name, style.getPropertyValue(name)]));
  },

  hasText(text: string) {
    const { body } = document;
    const holds = (shown: string) => squeeze(shown).includes(squeeze(text));
    if (!body || !(holds(body.innerText) || holds(shownText(body))))
      throw new Missing(`the text "${text}" is not on the page`);
  },
  isIn(query: Query, state: "visible" | "hidden" | "attached" | "detached") {
    if (state === "attached") return void locate(query);
    if (state === "visible") {
      const element = locate(query);
      if (!isVisible(element)) throw new NotYet(`${describe(element)} is not visible`);
      return;
    }
    try {
      const element = locate(query);
      if (state === "detached" || isVisible(element)) throw new NotYet(`${describe(element)} is still there`);
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
    }
  },

  async aim(query: Query, { press, scroll }: AimOptions) {
    const element = actOn(query);
    if (press && element instanceof HTMLOptionElement && roleOf(element.closest("select") ?? element) === "combobox") {
      fields.choose(element.closest("select") as Element, [element.value]);
      return { done: true };
    }
    if (press) pointer.checkEnabled(element);
    const aim = await pointer.aimAt(element, scroll);
    if (press) pointer.armGuard(element);
    return aim;
  },
  async aimThrough(frame: string, inner: pointer.Aim, press: boolean) {
    const aim = await pointer.aimThrough(frame, inner);
    if (press) pointer.armGuard(null);
    return aim;
  },
  fromFrame: pointer.fromFrame,
  disarm: pointer.disarmGuard,
  watchDrag,
  dragState,
  muteClick,
  offerClip,
  takenClip,
  fileInput(query: Query, count: number, folder: boolean) {
    const input = fileInput(actOn(query), count, folder);
    return input ? idOf(input) : 0;
  },

  async scroll(left: number, top: number) {
    noteAction();
    scrollBy(undefined, left, top);
    await pointer.nextFrame();
  },
  async scrollIn(query: Query, left: number, top: number) {
    noteAction();
    scrollBy(locate(query), left, top);
    await pointer.nextFrame();
  },
  async bringIntoView(query: Query) {
    const element = locate(query);
    if (rendering(element) === "gone") throw new NotYet(`${describe(element)} is not visible`);
    noteAction();
    pointer.scrollTo(element);
    await pointer.nextFrame();
  },

  giveFocus(query: Query) {
    const element = actOn(query);
    const control = fields.controlFor(element, (candidate) => (candidate as HTMLElement).tabIndex >= 0) ?? element;
    fields.checkUsable(control);
    fields.focus(element.hasAttribute("tabindex") ? element : control);
  },
  beginFill(query: Query, text: string) {
    const field = fields.textField(actOn(query));
    const needsKeys = fields.beginFill(field, text);
    if (needsKeys) expectEntry(field, true);
    return { ...identified(field), needsKeys, proxy: fields.isEditorProxy(field) };
  },
  signInForm,
  signInField(query: Query, address: string, secret: boolean) {
    const element = locate(query, true);
    const field = fields.controlFor(element, fields.isTextField) ?? element;
    return { node: signInField(field, secret), ...signInForm(address, secret ? field : undefined) };
  },
  signInFill,
  signInButton,
  checkFilled,
  afterKey,
  checkTyped,
  beginTyping(query: Query) {
    const field = fields.beginTyping(actOn(query));
    expectEntry(field, false);
    return identified(field);
  },
  checkbox(query: Query) {
    const box = fields.checkbox(actOn(query));
    return { node: idOf(box), checked: fields.isChecked(box), radio: roleOf(box) === "radio" };
  },
  isTicked(query: Query, wanted: boolean) {
    const [element] = locateAll(query);
    if (!element || fields.isChecked(element) === wanted) return;
    throw new NotYet(`${describe(element)} was clicked, but the page left it ${wanted ? "unchecked" : "checked"}`);
  },
  choose(query: Query, wanted: string[]) {
    const element = actOn(query);
    const values = fields.choose(element, wanted);
    const list = (!values && fields.scriptedList(element)) || element;
    const expanded = list.getAttribute("aria-expanded");
    const open = expanded ? expanded === "true" : roleOf(list) === "listbox";
    return { values, open, search: list.matches("input:read-write") ? idOf(list) : 0 };
  },
  afterOption: (option: number) => pointer.afterClosing(elementOf(option)),
  option(wanted: string) {
    const option = locateOption(wanted);
    // In a list of several choices, a second click takes the choice back.
    const many = closest(option, (at) => at.getAttribute("aria-multiselectable") === "true");
    return many && option.getAttribute("aria-selected") === "true" ? 0 : idOf(option);
  },
};

/** Runs an operation and reports how it ended; browser/page/document.go reads the answer. */
export async function call(name: keyof typeof operations, args: unknown[], witnessed: boolean): Promise<object> {
  forgetLabels();
  forgetSheets();
  takeSought();
  if (witnessed) watchChanges();
  const answer = run(name, args);
  const seen = witnessed ? sighting() : undefined;
  return { ...(await answer), seen: seen?.() };
}

async function run(name: keyof typeof operations, args: unknown[]): Promise<object> {
  try {
    return { value: await (operations[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (error instanceof InFrame) return { frame: error.frame, stepsDone: error.stepsDone };
    const problem = (error as Error).message.toWellFormed();
    return { problem, notYet: error instanceof NotYet, missing: error instanceof Missing };
  }
}
