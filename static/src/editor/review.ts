import { unifiedMergeView } from "@codemirror/merge";
import { EditorState, type Extension, Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { button, element, make, setText } from "../dom";
import { onClick } from "../notices";
import { appearance } from "./code";

/** Mirrors Finding in scripts/lint/beyond.go. */
interface Finding {
  line: number;
  message: string;
}

/** Mirrors Proposal in prompts/writer/writer.go. */
export interface Proposal {
  script: string;
  problems: Finding[];
  beyond: Finding[];
  notes: string[];
}

class Remark extends WidgetType {
  private readonly kind: string;
  private readonly text: string;

  constructor(kind: string, text: string) {
    super();
    this.kind = kind;
    this.text = text;
  }

  toDOM(): HTMLElement {
    return Object.assign(make("div", `finding ${this.kind}`, this.text), { role: "note" });
  }
}

const lineOf = (doc: Text, { line }: Finding) => doc.line(Math.min(line, doc.lines));

/** Shows a suggestion as a diff in the editor's place. The script itself stays untouched underneath. */
export class Review {
  private readonly view = new EditorView({ parent: element("diff") });
  private readonly notes = element("review-notes");

  showDraft(original: string, draft: string, writingAt: number, state: string): void {
    this.show(original, draft, writingAt, state, []);
    button("accept").disabled = true;
  }

  showProposal(original: string, { script, problems, beyond, notes }: Proposal): void {
    const doc = Text.of(script.split("\n"));
    const below = (finding: Finding, kind: string, text: string) =>
      Decoration.widget({ widget: new Remark(kind, text), block: true, side: 1 }).range(lineOf(doc, finding).to);
    const remarks = [
      ...problems.map((finding) => below(finding, "problem", `Still wrong: ${finding.message}`)),
      ...beyond.map((finding) => below(finding, "beyond", `This line ${finding.message}.`)),
    ];
    const marks = EditorView.decorations.of(Decoration.set(remarks, true));
    this.show(original, script, firstDifference(original, script), "Review the suggestion", marks);
    this.notes.replaceChildren(
      ...this.summary(problems, "problem", ["is still wrong", "are still wrong"]),
      ...this.summary(beyond, "beyond", ["does more than drive the browser", "do more than drive the browser"]),
      ...notes.map((note) => make("li", "", note)),
    );
    this.notes.hidden = !this.notes.childElementCount;
    button("accept").disabled = false;
  }

  setVisible(visible: boolean): void {
    element("diff").hidden = element("review").hidden = !visible;
    element("code").hidden = visible;
    this.notes.hidden = true;
  }

  private show(original: string, proposed: string, focus: number, state: string, marks: Extension): void {
    const extensions = [
      appearance(true, "Suggested change"),
      EditorState.readOnly.of(true),
      unifiedMergeView({ original, mergeControls: false, highlightChanges: false }),
      marks,
    ];
    this.setVisible(true);
    this.view.setState(EditorState.create({ doc: proposed, extensions }));
    this.reveal(Math.min(focus, this.view.state.doc.length));
    setText(element("review-state"), state);
  }

  private reveal(position: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(position, { y: "center" }) });
  }

  /** Names the lines, since they may be out of view. Each press goes to the next. */
  private summary(findings: Finding[], kind: string, [one, many]: [string, string]): HTMLElement[] {
    const lines = [...new Set(findings.map(({ line }) => line))];
    if (!lines.length) return [];
    const control = make("button", "", lines.length > 1 ? `Lines ${lines.join(", ")} ${many}` : `Line ${lines} ${one}`);
    let presses = 0;
    onClick(control, () => {
      const next = findings[presses++ % findings.length];
      if (next) this.reveal(lineOf(this.view.state.doc, next).from);
    });
    return [make("li", kind, control)];
  }
}

function firstDifference(a: string, b: string): number {
  let index = 0;
  while (index < b.length && a[index] === b[index]) index++;
  return index;
}
