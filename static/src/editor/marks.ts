import { type EditorState, type Extension, type Range, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  gutterLineClass,
  lineNumbers,
  WidgetType,
} from "@codemirror/view";
import { make } from "../dom";
import { durationText } from "../panels/format";
import { followLines, moveLines, type Place } from "./lines";

/** Mirrors Mark in scripts/shell/marks.go. */
export interface Mark {
  line: number;
  last: number;
  state: "running" | "passed" | "failed" | "ran" | "stopped";
  ms: number;
  turns: number;
  sampled?: true;
  message?: string;
}

/** A run's marks, on the lines of the text that it ran. */
export interface Trace {
  source: string;
  marks: Mark[];
  paused: number;
}

export const noTrace: Trace = { source: "", marks: [], paused: 0 };
export const setTrace = StateEffect.define<Trace>();
export const setBreakpoints = StateEffect.define<number[]>();

/** The trace, and where its lines are in the text as it is now. */
export const traceField = StateField.define<Trace & { places: Map<number, Place> }>({
  create: () => ({ ...noTrace, places: new Map() }),
  update(old, { effects, docChanged, newDoc }) {
    const trace = effects.find((effect) => effect.is(setTrace))?.value ?? old;
    if (trace.source === old.source && !(docChanged && trace.source)) return trace === old ? old : { ...old, ...trace };
    return { ...trace, places: trace.source ? followLines(trace.source, newDoc.toString()) : new Map() };
  },
});

/** The breakpoints of a script that has only just been opened. */
export const notLoaded: number[] = [];

/** Line numbers in the text as it is now. */
export const breakpointField = StateField.define<number[]>({
  create: () => notLoaded,
  update(lines, { effects, docChanged, startState, newDoc }) {
    const moved = docChanged && lines.length ? moveLines(lines, `${startState.doc}`, `${newDoc}`) : lines;
    return effects.find((effect) => effect.is(setBreakpoints))?.value ?? moved;
  },
});

export function toggleBreakpoint(view: EditorView, position: number): boolean {
  const { number } = view.state.doc.lineAt(position);
  const lines = view.state.field(breakpointField);
  const others = lines.filter((line) => line !== number);
  view.dispatch({ effects: setBreakpoints.of(others.length < lines.length ? others : [...lines, number]) });
  return true;
}

class Label extends GutterMarker {
  private readonly text: string;
  private readonly title: string;

  constructor(elementClass: string, text = "", title = "") {
    super();
    this.elementClass = elementClass;
    this.text = text;
    this.title = title;
  }

  override eq(other: Label): boolean {
    return this.elementClass === other.elementClass && this.text === other.text && this.title === other.title;
  }

  override toDOM(): Node {
    return Object.assign(make("span", "", this.text), { title: this.title });
  }
}

class Failure extends WidgetType {
  private readonly message: string;

  constructor(message: string) {
    super();
    this.message = message;
  }

  override eq(other: Failure): boolean {
    return this.message === other.message;
  }

  toDOM(): HTMLElement {
    return make("div", "line-failure", Object.assign(make("p", "", this.message), { role: "note" }));
  }
}

const breakpoint = new (class extends GutterMarker {
  override elementClass = "breakpoint";
})();

const stateTitles = {
  running: "Running",
  paused: "Runs next",
  passed: "Passed",
  failed: "Failed",
  ran: "Ran",
  stopped: "Was cut short",
};

interface Shown extends Omit<Mark, "state"> {
  state: keyof typeof stateTitles;
}

/** The marks whose lines are still what ran, with the numbers that those lines have now. */
function shownMarks(state: EditorState): Shown[] {
  const { marks, paused, places } = state.field(traceField);
  return marks.flatMap((mark) => {
    const first = places.get(mark.line);
    if (!first || (first.edited && mark.state !== "running")) return [];
    const last = places.get(mark.last)?.line ?? first.line;
    return { ...mark, line: first.line, last, state: mark.line === paused ? "paused" : mark.state };
  });
}

function timeLabel({ state, ms, turns, sampled }: Shown): Label {
  const done = state === "paused" ? turns - 1 : turns;
  if (!done) return new Label("");
  const count = sampled ? "100+" : done;
  const text = done > 1 ? `${count}× ${durationText(ms)}` : durationText(ms);
  return new Label(ms < 1000 ? "" : "slow", text, done > 1 ? `All of its ${count} turns together` : "");
}

function markers(state: EditorState, label: (mark: Shown) => Label): RangeSet<GutterMarker> {
  return RangeSet.of(shownMarks(state).map((mark) => label(mark).range(state.doc.line(mark.line).from)));
}

function decorations(state: EditorState) {
  const ranges: Range<Decoration>[] = [];
  for (const { line, last, state: outcome, message } of shownMarks(state)) {
    if (outcome !== "paused" && outcome !== "failed") continue;
    const tint = Decoration.line({ class: `line-${outcome}` });
    for (let number = line; number <= last; number++) ranges.push(tint.range(state.doc.line(number).from));
    if (!message) continue;
    ranges.push(
      Decoration.widget({ widget: new Failure(message), block: true, side: 1 }).range(state.doc.line(last).to),
    );
  }
  return Decoration.set(ranges, true);
}

const togglesBreakpoint = {
  mousedown: (view: EditorView, line: { from: number }, event: Event) =>
    event instanceof MouseEvent && event.button === 0 && toggleBreakpoint(view, line.from),
};

/** Each line's state on its left and its time on its right, failures below their lines, and breakpoints. */
export const lineMarks: Extension = [
  traceField,
  breakpointField,
  gutter({
    class: "line-states",
    renderEmptyElements: true,
    domEventHandlers: togglesBreakpoint,
    markers: ({ state }) => markers(state, (mark) => new Label(mark.state, "", stateTitles[mark.state])),
  }),
  lineNumbers({ domEventHandlers: togglesBreakpoint }),
  gutter({ class: "line-times", side: "after", markers: ({ state }) => markers(state, timeLabel) }),
  gutterLineClass.compute([breakpointField], (state) =>
    RangeSet.of(
      state.field(breakpointField).map((line) => breakpoint.range(state.doc.line(line).from)),
      true,
    ),
  ),
  EditorView.decorations.compute([traceField], decorations),
];
