import { isolateHistory } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { make } from "../dom";
import { onClick } from "../notices";
import type { Code } from "./code";
import type { Documents } from "./documents";

/** Mirrors Mend in scripts/runs/run.go. */
export interface Mend {
  line: number;
  before: string;
  after: string;
  old: string;
  new: string;
}

const setMend = StateEffect.define<Mend | null>();
const mendField = StateField.define<Mend | null>({
  create: () => null,
  update: (mend, { effects }) => (effects.find((effect) => effect.is(setMend)) ?? { value: mend }).value,
});

const placesOf = (word: string, line: string) =>
  Array.from({ length: line.length }, (_, at) => at).filter((at) => line.startsWith(word, at));

/** Which of the places of the old word is the one to change. The same word may also be the text that is typed. */
function occurrence({ before, after, old, new: word }: Mend): number {
  const isIt = (at: number) => before.slice(0, at) + word + before.slice(at + old.length) === after;
  return Math.max(0, placesOf(old, before).findIndex(isIt));
}

/** Where the old word is now: in the line that ran, if that is still in its place or else is the only one like it. */
function locate(mend: Mend, doc: Text): number | undefined {
  const literal = mend.before.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(`^${literal.replace(/•+/g, ".+")}$`); // Its secrets are masked.
  const alike = [...doc.iterLines()].flatMap((text, index) => (pattern.test(text.trim()) ? [index + 1] : []));
  const number = alike.length === 1 ? alike[0] : alike.find((line) => line === mend.line);
  if (!number) return undefined;
  const { from, text } = doc.line(number);
  const at = placesOf(mend.old, text)[occurrence(mend)];
  return at === undefined ? undefined : from + at;
}

function apply(view: EditorView, mend: Mend): void {
  const from = locate(mend, view.state.doc);
  if (from === undefined) throw new Error(`Line ${mend.line} is no longer the line that failed, so nothing changed.`);
  view.dispatch({
    changes: { from, to: from + mend.old.length, insert: mend.new },
    selection: { anchor: from + mend.new.length },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  view.focus();
}

/** A proposal as a diff of one line, with a button if it can be applied. */
export function mendView(mend: Mend, onApply?: () => unknown): HTMLElement {
  const at = placesOf(mend.old, mend.before)[occurrence(mend)] ?? 0;
  const [head, tail] = [mend.before.slice(0, at).trimStart(), mend.before.slice(at + mend.old.length)];
  const diff = make(
    "div",
    "",
    make("pre", "removed", `− ${head}`, make("del", "", mend.old), tail),
    make("pre", "added", `+ ${head}`, make("ins", "", mend.new), tail),
  );
  if (!onApply) return make("div", "mend", diff);
  const control = make("button", "strong", "Apply change");
  control.title = "Changes the text in the editor. Nothing is saved or run.";
  onClick(control, onApply);
  return make("div", "mend", diff, control);
}

class Proposal extends WidgetType {
  private readonly mend: Mend;

  constructor(mend: Mend) {
    super();
    this.mend = mend;
  }

  override eq(other: Proposal): boolean {
    return this.mend === other.mend;
  }

  toDOM(view: EditorView): HTMLElement {
    const proposal = mendView(this.mend, () => apply(view, this.mend));
    // The editor would take Enter for a new line.
    proposal.addEventListener("keydown", (event) => event.stopPropagation());
    return make("div", "line-proposal", proposal);
  }
}

function decorations(state: EditorState) {
  const mend = state.field(mendField);
  const at = mend ? locate(mend, state.doc) : undefined;
  if (!mend || at === undefined) return Decoration.none;
  const widget = Decoration.widget({ widget: new Proposal(mend), block: true, side: 2 });
  return Decoration.set(widget.range(state.doc.lineAt(at).to));
}

/** Shows what a script's last run proposes below the line that failed, for as long as that line is unchanged. */
export class Mending {
  private proposals = new Map<string | undefined, Mend | undefined>();
  private readonly code: Code;
  private readonly documents: Documents;

  constructor(code: Code, documents: Documents) {
    this.code = code;
    this.documents = documents;
    code.extend([mendField, EditorView.decorations.compute([mendField, "doc"], decorations)]);
    code.listen(() => this.draw());
  }

  propose(byScript: Map<string | undefined, Mend | undefined>): void {
    this.proposals = byScript;
    const mend = this.draw();
    if (mend) this.reveal(mend);
  }

  apply(mend: Mend): void {
    apply(this.code.view, mend);
  }

  /** It returns a proposal that was not there before. */
  private draw(): Mend | null {
    const shown = this.code.view.state.field(mendField, false);
    const mend = this.proposals.get(this.documents.name) ?? null;
    if (shown === undefined || JSON.stringify(shown) === JSON.stringify(mend)) return null;
    this.code.view.dispatch({ effects: setMend.of(mend) });
    return mend;
  }

  /** Makes room below the line, unless the user is working elsewhere in the script. */
  private reveal(mend: Mend): void {
    const { view } = this.code;
    const at = locate(mend, view.state.doc);
    if (at === undefined) return;
    const { top, bottom } = view.scrollDOM.getBoundingClientRect();
    const y = view.coordsAtPos(at)?.top ?? Infinity;
    if (view.hasFocus && (y < top || y > bottom)) return;
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.lineAt(at).from, { y: "start" }) });
  }
}
