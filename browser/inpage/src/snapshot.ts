// One frame's part of a snapshot. The engine joins the frames and numbers the refs.

import { eachChild, eachChildElement, frameIdOf, isVisible, parentOf, rendering, topModal } from "./dom";
import { nameOf } from "./names";
import { idOf, listedName } from "./nodes";
import { isCell, isControl, isEditingHost, isLandmark, roleOf } from "./roles";
import { identify, type Listed } from "./rows";
import { mayHave } from "./sheets";
import { printedValue, statesOf } from "./states";

export interface SnapshotOptions {
  interactive: boolean;
  urls: boolean;
  assigning: boolean;
}

interface Line extends Listed {
  depth: number;
  states: string;
  hint: string;
  value: string;
}

const mostLines = 200_000;

const listening = new WeakSet<Element>();

/** Notes that the page listens for clicks on element. */
export function adoptListener(element: Element): void {
  listening.add(element);
}

/** Why an element with no role of its own still takes input. */
function hintOf(element: Element, underPointer: boolean): string {
  const plain = !element.hasAttributes();
  if (!plain && isEditingHost(element)) return "editable [contenteditable]";
  const reasons: string[] = [];
  if (!underPointer && mayHave(element, "pointer") && getComputedStyle(element).cursor === "pointer")
    reasons.push("cursor:pointer");
  if ((!plain && element.hasAttribute("onclick")) || listening.has(element)) reasons.push("onclick");
  const clickable = reasons.length > 0;
  if (!plain && element.hasAttribute("tabindex") && (element as HTMLElement).tabIndex >= 0) reasons.push("tabindex");
  if (!reasons.length || element === document.body || element === document.documentElement) return "";
  return `${clickable ? "clickable" : "focusable"} [${reasons.join(", ")}]`;
}

// A label adds nothing while its control is listed; a hidden control is listed in the label's place.
function standsFor(element: Element, role: string): Element | undefined {
  const control = role === "LabelText" ? (element as HTMLLabelElement).control : null;
  return control?.matches("[type=checkbox],[type=radio],[type=file]") && rendering(control) !== "shown"
    ? control
    : undefined;
}

const isLeftOut = (element: Element) => element.getAttribute("aria-hidden") === "true" || element.hasAttribute("inert");

function howDrawn(element: Element, tag: string): ReturnType<typeof rendering> {
  if (tag === "area") return isVisible(element) ? "shown" : "gone";
  const drawn = rendering(element);
  // The options of a closed list have no boxes.
  const listed = drawn === "gone" && element.matches("select option:not([hidden]),select optgroup:not([hidden])");
  return listed ? "shown" : drawn;
}

class Walker {
  lines: Line[] = [];
  private modal?: Line[];
  private readonly dataTables = new Map<Element | null, boolean>();
  private controls = 0;
  private ariaDisabled = 0;

  constructor(private readonly options: SnapshotOptions) {}

  /** While a modal dialog is open, nothing else takes input. */
  result(): Line[] {
    const base = this.modal?.[0]?.depth ?? 0;
    return this.modal?.map((line) => ({ ...line, depth: line.depth - base })) ?? this.lines;
  }

  visit(element: Element, depth: number, underPointer: boolean): void {
    const [tag, plain] = [element.localName, !element.hasAttributes()];
    const drawn = !plain && isLeftOut(element) ? "gone" : howDrawn(element, tag);
    if (drawn === "gone") return;
    const start = this.lines.length;
    if (start > mostLines) throw new Error("the snapshot is over the limit of 200,000 lines; -s takes a part");
    const controlsBefore = this.controls;
    const disables = Number(!plain && element.getAttribute("aria-disabled") === "true");
    this.ariaDisabled += disables;
    const role = drawn === "shown" ? roleOf(element) : "none";
    const line = drawn === "shown" ? this.lineFor(element, role, depth, underPointer) : undefined;
    const inner = line ? depth + 1 : depth;
    const pointer = underPointer || isControl(role) || role === "LabelText" || Boolean(line?.hint.includes("pointer"));
    const readsText =
      !this.options.interactive && drawn === "shown" && !element.matches("textarea,details:not([open])");
    if (!readsText && role !== "Iframe") {
      eachChildElement(element, (child) => this.visit(child, inner, pointer));
    } else if (role !== "Iframe") {
      eachChild(element, (child) => {
        if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, inner, pointer);
        else if (child.nodeType === Node.TEXT_NODE) this.addText(child as Text, element, inner);
      });
    }
    this.ariaDisabled -= disables;
    if (line) this.finish(line, start, this.controls > controlsBefore);
    if (tag === "dialog" && element.matches(":modal") && (!this.modal || element === topModal()))
      this.modal = this.lines.slice(start);
  }

  private lineFor(drawn: Element, drawnRole: string, depth: number, underPointer: boolean): Line | undefined {
    const element = standsFor(drawn, drawnRole) ?? drawn;
    const role = element === drawn ? drawnRole : roleOf(element);
    const acts = isControl(role) || role === "Iframe";
    const labelsControl = role === "LabelText" && (element as HTMLLabelElement).control !== null;
    const hint = acts || labelsControl ? "" : hintOf(element, underPointer);
    const shapeless = role === "generic" || role === "none";
    if (!acts && !hint && (this.options.interactive ? !isLandmark(role) : shapeless)) return undefined;
    const line = {
      element,
      id: 0,
      depth,
      role: shapeless ? "generic" : role,
      name: "",
      states: "",
      hint,
      value: "",
      context: "",
    };
    // A cell's name waits until it is known not to repeat the controls inside it.
    if (!isCell(role)) line.name = hint ? listedName(element, line.role) : nameOf(element, role);
    if (this.options.interactive && !acts && !hint && !line.name && !isCell(role)) return undefined;
    if (acts || hint) {
      this.controls++;
      line.value = printedValue(element, role);
    }
    line.states = statesOf(element, role, this.ariaDisabled > 0);
    this.lines.push(line);
    return line;
  }

  private finish(line: Line, start: number, holdsControls: boolean): void {
    const acts = isControl(line.role) || line.role === "Iframe" || line.hint !== "";
    const controlsInside = acts ? this.lines.length > start + 1 : holdsControls;
    if (isCell(line.role) && !controlsInside && this.holdsData(line.element))
      line.name = nameOf(line.element, line.role);
    if (this.options.interactive && this.onlyWraps(line, start)) {
      this.lift(this.lines.splice(start)[1] as Line);
      return;
    }
    if (acts || (line.name && isLandmark(line.role))) line.id = idOf(line.element);
    else if (this.options.interactive) for (const inner of this.lines.splice(start).slice(1)) this.lift(inner);
    if (!this.options.interactive && line.name && this.onlyRepeats(line.name, start + 1)) this.lines.length = start + 1;
  }

  /** A table that only lays a form out has no cells worth a ref. The signs are those that Chromium goes by. */
  private holdsData(cell: Element): boolean {
    const table = cell.hasAttribute("role") ? null : cell.closest("table");
    if (!table || this.dataTables.get(table)) return true;
    const marked = table.matches(
      "[role],[summary],[rules],:has(> caption, > thead, > tfoot, > colgroup, > * > tr > th)",
    );
    const { borderBottomStyle, borderRightStyle } = getComputedStyle(cell);
    const isData = marked || table.rows.length >= 20 || borderBottomStyle !== "none" || borderRightStyle !== "none";
    this.dataTables.set(table, isData);
    return isData;
  }

  /** Whether line is a box that only lends its pointer to the one control inside it. */
  private onlyWraps(line: Line, start: number): boolean {
    const inner = this.lines.length === start + 2 ? this.lines[start + 1] : undefined;
    const box = line.role === "generic" && line.hint === "clickable [cursor:pointer]";
    return box && inner !== undefined && isControl(inner.role) && inner.name === line.name;
  }

  private onlyRepeats(name: string, from: number): boolean {
    let text = "";
    for (let i = from; i < this.lines.length; i++) {
      if (this.lines[i]?.role !== "StaticText") return false;
      text += this.lines[i]?.name;
    }
    return text.trim() === name;
  }

  private lift(line: Line): void {
    line.depth--;
    this.lines.push(line);
  }

  private addText(node: Text, element: Element, depth: number): void {
    let name = node.data.replace(/\s+/g, " ");
    if (!name.trim()) return;
    if (!node.previousSibling) name = name.trimStart();
    if (!node.nextSibling) name = name.trimEnd();
    const last = this.lines.at(-1);
    if (
      last?.role === "StaticText" &&
      last.element === element &&
      node.previousSibling?.nodeType !== Node.ELEMENT_NODE
    ) {
      last.name += name;
    } else {
      this.lines.push({
        element,
        id: 0,
        depth,
        role: "StaticText",
        name,
        states: "",
        hint: "",
        value: "",
        context: "",
      });
    }
  }
}

const oneLine = (text: string) => text.replace(/\r?\n/g, "\\n").replace(/\s/g, " ");

/** One line of tab-separated fields for each node: a single string crosses the protocol fastest. */
export function snapshot(scopes: Element[], options: SnapshotOptions): string {
  const walker = new Walker(options);
  for (const scope of scopes) {
    const parent = parentOf(scope);
    walker.visit(scope, 0, parent !== null && getComputedStyle(parent).cursor === "pointer");
  }
  const lines = walker.result();
  identify(
    lines.filter((line) => line.id),
    options.assigning,
  );
  const format = ({ element, depth, id, role, name, states, hint, value, context }: Line) => {
    const url = options.urls && element instanceof HTMLAnchorElement && id ? oneLine(element.href) : "";
    const frame = role === "Iframe" ? (frameIdOf(element) ?? "") : "";
    const head = `${depth}\t${id}\t${role}\t${name}`;
    if (!(states || hint || value || context || url || frame)) return head;
    return `${head}\t${states}\t${hint}\t${value && oneLine(value)}\t${context}\t${url}\t${frame}`;
  };
  return lines.map(format).join("\n").toWellFormed();
}
