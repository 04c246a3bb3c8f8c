import { EditorView } from "@codemirror/view";
import { button, element, setLabel } from "../dom";
import { attempt, onClick } from "../notices";
import { request } from "../server";
import { settings } from "../settings";
import { oneAtATime } from "../turns";
import type { Code } from "./code";
import type { Documents } from "./documents";
import { moveLines } from "./lines";
import {
  breakpointField,
  lineMarks,
  type Mark,
  noTrace,
  notLoaded,
  setBreakpoints,
  setTrace,
  toggleBreakpoint,
  traceField,
} from "./marks";

/** Mirrors runState in ui/runner.go. */
export interface RunState {
  state: "" | "running" | "passed" | "failed" | "stopped" | "timeout";
  summary: string;
  name: string;
  id?: number;
  selection?: boolean;
  source?: string;
  marks?: Mark[] | null;
  paused?: number;
  pauses?: number;
  failed?: number;
  displaced?: number;
}

/** Mirrors Order in scripts/shell/debugger.go. */
export interface Order {
  action: "" | "continue" | "step" | "over" | "to" | "pause";
  line: number;
  breakpoints: number[];
}

const keys: Record<string, string> = {
  F8: "debug-continue",
  F9: "debug-breakpoint",
  F10: "debug-over",
  F11: "debug-step",
  "Ctrl+F10": "debug-to",
};

/** The bar that steps through a script, and the link between a run and the editor's lines. */
export class Debugging {
  run: RunState = { state: "", summary: "", name: "" };
  private readonly code: Code;
  private readonly documents: Documents;
  private readonly start: (action: Order["action"]) => Promise<void>;
  /** The editor's contents that have been given their breakpoints, and the run that they have been shown. */
  private shown: { name: string; breakpoints?: number[]; run?: RunState } = { name: "" };
  private runBreakpoints: number[] = [];
  private readonly inTurn = oneAtATime();

  constructor(code: Code, documents: Documents, start: (action: Order["action"]) => Promise<void>) {
    this.code = code;
    this.documents = documents;
    this.start = start;
    code.extend([lineMarks, EditorView.updateListener.of(() => this.keepBreakpoints())]);
    onClick(button("debug-continue"), () => this.act(this.run.paused ? "continue" : "pause"));
    for (const action of ["step", "over", "to"] as const) onClick(button(`debug-${action}`), () => this.act(action));
    onClick(button("debug-breakpoint"), () => toggleBreakpoint(code.view, code.view.state.selection.main.head));
    code.listen(() => this.drawBar());
    // These keys come first, so that they work from the preview and the log too.
    document.addEventListener("keydown", (event) => this.onKey(event), true);
  }

  get isRunning(): boolean {
    return this.run.state === "running";
  }

  /** The order for a run that starts now, on the text as it is. */
  firstOrder(action: Order["action"]): Order {
    return { action, line: this.cursorLine, breakpoints: this.code.view.state.field(breakpointField, false) ?? [] };
  }

  show(run: RunState): void {
    const last = this.run;
    const isSame = run.id === last.id;
    this.run = { ...run, source: run.source ?? (isSame ? last.source : "") ?? "" };
    this.draw();
    if (run.paused && !(isSame && last.paused && run.pauses === last.pauses)) this.reveal(run.paused, true);
    if (run.state === "failed" && run.failed && last.state === "running") this.reveal(run.failed, false);
  }

  /** Brings the editor up to date, also after it has loaded another script. */
  draw(): void {
    const { view } = this.code;
    const breakpoints = view.state.field(breakpointField, false);
    if (breakpoints === notLoaded) {
      const stored = this.storedBreakpoints();
      this.shown = { name: this.documents.name, breakpoints: stored };
      view.dispatch({ effects: setBreakpoints.of(stored) });
    }
    if (breakpoints && (this.shown.run !== this.run || this.shown.name !== this.documents.name)) {
      const { source = "", marks, paused = 0 } = this.run;
      const isNew = this.shown.run?.source !== source || this.shown.run.id !== this.run.id;
      this.shown.run = this.run;
      this.keepBreakpoints();
      view.dispatch({ effects: setTrace.of(this.isInEditor ? { source, marks: marks ?? [], paused } : noTrace) });
      if (isNew) this.sendBreakpoints();
    }
    this.drawBar();
  }

  forget(name: string): void {
    localStorage.removeItem(this.storageKey(name));
  }

  private get isInEditor(): boolean {
    return this.documents.isScript && this.run.name === this.documents.name;
  }

  private get cursorLine(): number {
    const { doc, selection } = this.code.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  private storageKey(name = this.documents.name): string {
    return `breakpoints:1:${settings.library}:${name}`;
  }

  /** They are stored with their text, so that they also follow an edit that was made elsewhere. */
  private storedBreakpoints(): number[] {
    const { lines = [], text = "" } = JSON.parse(localStorage.getItem(this.storageKey()) ?? "{}");
    return moveLines(lines, text, this.code.text);
  }

  private keepBreakpoints(): void {
    const lines = this.code.view.state.field(breakpointField, false);
    const { name } = this.documents;
    if (!lines || lines === notLoaded || (lines === this.shown.breakpoints && name === this.shown.name)) return;
    this.forget(this.shown.name);
    if (lines.length) localStorage.setItem(this.storageKey(), JSON.stringify({ lines, text: this.code.text }));
    this.shown = { ...this.shown, name, breakpoints: lines };
    this.sendBreakpoints();
    this.drawBar();
  }

  private sendBreakpoints(): void {
    const isMapped = this.run.source && this.code.view.state.field(traceField).source === this.run.source;
    if (this.isRunning && this.isInEditor && isMapped) attempt(() => this.act(""));
  }

  /** The line of the running text that is at a line of the editor, or the first below it. */
  private inRun(line: number): number {
    for (const [old, place] of this.code.view.state.field(traceField).places) if (place.line >= line) return old;
    return Number.MAX_SAFE_INTEGER;
  }

  private inEditor(line: number): number | undefined {
    return this.isInEditor ? this.code.view.state.field(traceField, false)?.places.get(line)?.line : undefined;
  }

  private act(action: Order["action"]): Promise<unknown> {
    if (!this.isRunning) return this.start(action);
    const { line, breakpoints } = this.firstOrder(action);
    if (this.isInEditor) this.runBreakpoints = breakpoints.map((at) => this.inRun(at));
    const order = { action, line: action === "to" ? this.inRun(line) : 0, breakpoints: this.runBreakpoints };
    const { id } = this.run;
    return this.inTurn(() => request("POST", "debug", { id, order }));
  }

  /** A pause takes the cursor along, so that its element lights up and recorded lines go above it. */
  private reveal(runLine: number, withCursor: boolean): void {
    const { view } = this.code;
    const line = this.inEditor(runLine);
    if (!line) return;
    const { from } = view.state.doc.line(line);
    const effects = EditorView.scrollIntoView(from, { yMargin: Math.min(100, view.scrollDOM.clientHeight / 3) });
    view.dispatch(withCursor ? { effects, selection: { anchor: from } } : { effects });
  }

  private onKey(event: KeyboardEvent): void {
    const id = keys[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key];
    const isOwn = this.isRunning || (event.target instanceof Node && element("editor").contains(event.target));
    if (!id || !isOwn || event.altKey || event.shiftKey || button(id).disabled) return;
    event.preventDefault();
    event.stopPropagation();
    button(id).click();
  }

  private drawBar(): void {
    const { isScript } = this.documents;
    const { paused, selection } = this.run;
    const canStep = this.isRunning ? !selection : isScript;
    const toggle = button("debug-continue");
    element("debug").hidden = !isScript;
    element("debug").classList.toggle("paused", Boolean(paused));
    setLabel(toggle, this.isRunning && !paused ? "Pause" : "Continue");
    toggle.title += " (F8)";
    toggle.disabled = !(this.isRunning && canStep);
    button("debug-step").disabled = button("debug-over").disabled = !canStep;
    button("debug-to").disabled = !canStep || (this.isRunning && !this.isInEditor);
    button("debug-breakpoint").ariaPressed = String(this.firstOrder("").breakpoints.includes(this.cursorLine));
    const status = element("debug-state");
    if (status.textContent !== this.status()) status.textContent = status.title = this.status();
  }

  private status(): string {
    const { name, state, paused, failed, displaced } = this.run;
    const at = (line: number) => (this.inEditor(line) ? `at line ${this.inEditor(line)}` : `in ${name}`);
    if (paused) return `Paused ${at(paused)}`;
    if (!this.isInEditor) return "";
    if (state === "failed" && failed && this.inEditor(failed)) return `Failed ${at(failed)}`;
    return displaced ? `The trap ${at(displaced)} hides some lines` : "";
  }
}
