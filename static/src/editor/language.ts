import { selectedCompletion } from "@codemirror/autocomplete";
import { type Diagnostic, linter, lintKeymap } from "@codemirror/lint";
import type { Line } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { request } from "../server";
import type { Code } from "./code";
import { completion, type LivePage } from "./completion";
import { hoverHelp } from "./help";
import type { Table } from "./words";

/** Mirrors Problem in scripts/lint. */
interface Problem {
  line: number;
  column: number;
  end: number;
  message: string;
}

let known: Table | undefined;
const table = async () => {
  known ??= await request<Table>("GET", "commands");
  return known;
};

/** Columns count characters, of which some take two places in a string. */
const offsetOf = (line: Line, column: number) => line.from + [...line.text].slice(0, column - 1).join("").length;

async function lint({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
  const problems = await request<Problem[] | null>("POST", "lint", { text: doc.toString() }).catch(() => null);
  return (problems ?? []).map(({ line, column, end, message }) => {
    const at = doc.line(Math.min(line, doc.lines));
    return { from: offsetOf(at, column), to: offsetOf(at, end), severity: "error", message };
  });
}

/** Completion, help and lint marks, and the light on the element that the cursor's line names. */
export class Language {
  private readonly code: Code;
  private readonly page: LivePage;
  private timer = 0;
  private lit = "";
  private run: "none" | "going" | "paused" = "none";

  constructor(code: Code, page: LivePage) {
    this.code = code;
    this.page = page;
    code.extend([
      completion(table, page),
      hoverHelp(table),
      linter(lint, { delay: 400 }),
      keymap.of(lintKeymap.filter(({ key }) => key !== "F8")),
      EditorView.updateListener.of(({ state, startState, docChanged, selectionSet, focusChanged }) => {
        const chose = selectedCompletion(state) !== selectedCompletion(startState);
        if (docChanged || selectionSet || focusChanged || chose) this.lightSoon();
      }),
    ]);
  }

  /** A running script gets the page without the light, which its screenshots would show. */
  setRun(run: "none" | "going" | "paused"): void {
    if (run === this.run) return;
    this.run = run;
    if (run === "going") this.light("");
    if (run !== "none") this.lightSoon();
  }

  private lightSoon(): void {
    clearTimeout(this.timer);
    const timer = window.setTimeout(async () => {
      const selector = await this.selector().catch(() => "");
      if (timer === this.timer) this.light(selector);
    }, 60);
    this.timer = timer;
  }

  private async selector(): Promise<string> {
    const { state, hasFocus } = this.code.view;
    if (this.run === "going" || !(hasFocus || this.run === "paused")) return "";
    const chosen = selectedCompletion(state);
    if (chosen && "handle" in chosen) return String(chosen.handle);
    const line = state.doc.lineAt(state.selection.main.head).number;
    return request<string>("POST", "selector-at", { text: this.code.text, line });
  }

  private light(selector: string): void {
    if (selector || this.lit) this.page.highlight(selector);
    this.lit = selector;
  }
}
