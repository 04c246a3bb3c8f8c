import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { button, element } from "../dom";
import { appearance } from "./code";

/** Shows a suggestion as a diff in the editor's place. The script itself stays untouched underneath. */
export class Review {
  private readonly view = new EditorView({ parent: element("diff") });

  show(original: string, proposed: string, writingAt?: number): void {
    const extensions = [
      appearance(true, "Suggested change"),
      EditorState.readOnly.of(true),
      unifiedMergeView({ original, mergeControls: false, highlightChanges: false }),
    ];
    const finished = writingAt === undefined;
    this.setVisible(true);
    this.view.setState(EditorState.create({ doc: proposed, extensions }));
    const focus = writingAt ?? firstDifference(original, proposed);
    this.view.dispatch({
      effects: EditorView.scrollIntoView(Math.min(focus, this.view.state.doc.length), { y: "center" }),
    });
    element("review-state").textContent = finished ? "Review the suggestion" : "Writing…";
    button("accept").disabled = !finished;
  }

  setVisible(visible: boolean): void {
    element("diff").hidden = element("review").hidden = !visible;
    element("code").hidden = visible;
  }
}

function firstDifference(a: string, b: string): number {
  let index = 0;
  while (index < b.length && a[index] === b[index]) index++;
  return index;
}
