import { shownSession } from "../browser/commands";
import { button } from "../dom";
import { onClick, toast } from "../notices";
import { openSocket } from "../server";
import type { Code } from "./code";
import type { Documents } from "./documents";

interface Edit {
  remove: string;
  insert: string;
}

/** Mirrors recordUpdate in ui/record.go. */
interface Update {
  began?: true;
  edit?: Edit;
  problem?: string;
  ended?: true;
}

const toggle = button("record");

/** The Record toggle, which writes what the person does in the preview at the editor's cursor. */
export class Recording {
  private socket?: WebSocket;
  private readonly code: Code;
  private readonly documents: Documents;

  constructor(code: Code, documents: Documents) {
    this.code = code;
    this.documents = documents;
    onClick(toggle, () => (this.socket ? this.stop() : this.start()));
  }

  /** Adds a line where a recorded one would go. */
  async insert(line: string): Promise<void> {
    await this.prepare();
    this.write({ remove: "", insert: `${line}\n` });
  }

  private async prepare(): Promise<void> {
    if (!this.documents.isScript) await this.documents.create();
    const { view, text } = this.code;
    // A cursor that nobody has placed is before the first line, where no command belongs.
    if (view.state.selection.main.to === 0) view.dispatch({ selection: { anchor: text.length } });
  }

  private async start(): Promise<void> {
    await this.prepare();
    const above = this.code.text.slice(0, this.place());
    const continues = /^[^#\n]*\b(reel|agent-browser) (.* )?(open|goto|navigate) /m.test(above);
    const socket = openSocket("record");
    this.socket = socket;
    socket.onopen = () => socket.send(JSON.stringify({ continues, session: shownSession() }));
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = () => this.socket === socket && this.end();
  }

  /** The last lines are still on their way, so the server says when it is over. */
  private stop(): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ stop: true }));
    else this.end();
  }

  private end(): void {
    const { socket } = this;
    this.socket = undefined;
    socket?.close();
    toggle.ariaPressed = "false";
  }

  private receive({ began, edit, problem, ended }: Update): void {
    if (began) toggle.ariaPressed = "true";
    if (problem) toast(problem, "alert");
    if (edit && this.documents.isScript) this.write(edit);
    if (edit && !this.documents.isScript) toast("Recording has stopped, since no script is open.", "alert");
    if (ended || (edit && !this.documents.isScript)) this.end();
  }

  /** Where new lines go: before the cursor's line if the cursor is at its start, and else after it. */
  private place(): number {
    const { doc, selection } = this.code.view.state;
    const line = doc.lineAt(selection.main.to);
    return doc.sliceString(line.from, selection.main.to).trim() ? Math.min(line.to + 1, doc.length) : line.from;
  }

  /** Lines that the person has edited or left meanwhile stay as they are, and the new ones follow. */
  private write({ remove, insert }: Edit): void {
    const { view, text } = this.code;
    const { doc } = view.state;
    const to = this.place();
    const removed = remove.split("\n").length - 1;
    const last = doc.lineAt(to);
    const first = doc.line(Math.max(1, last.number - removed));
    const found = text.slice(first.from, to).replace(/^[ \t]+/gm, "");
    const from = remove && found === remove ? first.from : to;
    const lineBreak = from === doc.lineAt(from).from ? "" : "\n";
    const lines = lineBreak + insert.replace(/^(?=.)/gm, indentAt(text, from));
    view.dispatch({
      changes: { from, to, insert: lines },
      selection: { anchor: from + lines.length },
      scrollIntoView: true,
    });
  }
}

/** The deeper of the indents before and after a place, which is that of the block that it is in. */
function indentAt(text: string, place: number): string {
  const lines = [text.slice(0, place).trimEnd().split("\n").at(-1), text.slice(place).split("\n", 1)[0]];
  const [before = "", after = ""] = lines.map((line) => line?.match(/^[ \t]*/)?.[0]);
  return before.length > after.length ? before : after;
}
