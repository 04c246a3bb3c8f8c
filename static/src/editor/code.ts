import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { element } from "../dom";

const bash = StreamLanguage.define({
  ...shell,
  token: (stream, state) => {
    const style = shell.token(stream, state);
    return !style && /^(reel|agent-browser)$/.test(stream.current()) ? "builtin" : style;
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--mauve)" },
  { tag: [tags.string, tags.quote], color: "var(--green)" },
  { tag: [tags.number, tags.atom], color: "var(--peach)" },
  { tag: tags.standard(tags.variableName), color: "var(--blue)" },
  { tag: tags.definition(tags.variableName), color: "var(--peach)" },
  { tag: tags.attributeName, color: "var(--yellow)" },
  { tag: tags.operator, color: "var(--teal)" },
]);

/** How text looks, in the editor and in a diff. */
export function appearance(isScript: boolean, label: string): Extension {
  return [
    lineNumbers(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    isScript ? [bash, syntaxHighlighting(colours)] : [],
  ];
}

// CodeMirror would insert a line on the key that runs the script.
const editingKeys = [...defaultKeymap, ...historyKeymap, ...searchKeymap].filter(({ key }) => key !== "Mod-Enter");

/** Mirrors cut in ui/running.go. */
export interface Cut {
  before: string;
  selected: string;
  after: string;
}

const nudge = new Compartment();
const noTheme = EditorView.theme({});

/** The text area of the editor. */
export class Code {
  readonly view = new EditorView({ parent: element("code") });
  private readonly listeners: ((edited: boolean) => void)[] = [];
  private readonly scriptExtensions: Extension[] = [];

  constructor() {
    // A gutter that appears wraps lines anew, and CodeMirror by itself watches only the outer size.
    // Nothing but a change of theme makes it measure the lines of a text that is shorter than the editor.
    let width = 0;
    new ResizeObserver(([entry]) => {
      if (!entry || entry.contentRect.width === width) return;
      width = entry.contentRect.width;
      this.view.dispatch({ effects: nudge.reconfigure(nudge.get(this.view.state) === noTheme ? [] : noTheme) });
    }).observe(this.view.contentDOM);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** The text, split at the ends of the selection, unless that is blank. */
  get selection(): Cut | undefined {
    const { state } = this.view;
    const { from, to } = state.selection.main;
    const selected = state.sliceDoc(from, to);
    return selected.trim() ? { before: state.sliceDoc(0, from), selected, after: state.sliceDoc(to) } : undefined;
  }

  /** Hears of each change to the text or the selection. */
  listen(listener: (edited: boolean) => void): void {
    this.listeners.push(listener);
  }

  /** Adds to the editor of every script that is loaded from now on. */
  extend(extension: Extension): void {
    this.scriptExtensions.push(extension);
  }

  /** Starts on another file, with no history. */
  load(text: string, isScript: boolean): void {
    const extensions = [
      appearance(isScript, "Source"),
      isScript ? this.scriptExtensions : [],
      [history(), drawSelection(), highlightActiveLine(), highlightActiveLineGutter(), bracketMatching()],
      [search({ top: true }), keymap.of(editingKeys), nudge.of([])],
      EditorView.updateListener.of((update) => {
        if (update.docChanged || update.selectionSet) this.notify(update.docChanged);
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.notify(true);
  }

  /** Changes the text in one step that Undo takes back, leaving the cursor and the view where they were. */
  replace(text: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    if (old !== text) this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  moveCursor(anchor: number): void {
    this.view.dispatch({ selection: { anchor } });
    this.view.focus();
  }

  private notify(edited: boolean): void {
    for (const listener of this.listeners) listener(edited);
  }
}
