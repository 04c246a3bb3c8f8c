import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { type EditorView, keymap } from "@codemirror/view";
import { shownSession } from "../browser/commands";
import type { Row } from "../browser/live";
import { request } from "../server";
import { commandHelp, flagHelp } from "./help";
import { callAt, flagsOf, type Reading, read, type Table, under } from "./words";

/** The page in the preview, as the editor uses it. */
export interface LivePage {
  rows(): Row[];
  highlight(selector: string): void;
}

const mostSelectors = 40;

function commands(table: Table, { topic }: Reading): Completion[] {
  return under(table, topic).map((command) => ({
    label: command.name.slice(topic.length).trim(),
    detail: command.signature.slice(command.name.length),
    info: () => commandHelp({ ...command, flags: [] }),
    boost: command.common ? 1 : 0,
  }));
}

function flags(table: Table, { command }: Reading): Completion[] {
  return flagsOf(table, command).map((flag) => ({
    label: flag.spellings?.find((spelling) => spelling.startsWith("--")) ?? flag.spellings?.[0] ?? "",
    detail: flag.usage.match(/ [<[].*/)?.[0] ?? "",
    info: () => flagHelp(flag),
    boost: command?.flags?.includes(flag) ? 50 : 0,
  }));
}

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** A row's selector is asked for only if the row may be meant, so a page of any size costs the same. */
async function selectors(page: LivePage, typed: string): Promise<Completion[]> {
  const wanted = wordsIn(typed);
  const hits = (text: string) => wanted.filter((start) => wordsIn(text).some((word) => word.startsWith(start))).length;
  const about = ({ role, name, context = "" }: Row) => `${role} ${name} ${context}`;
  const rows = page.rows().map((row) => ({ row, hits: hits(about(row)) }));
  const likely = rows.sort((a, b) => b.hits - a.hits).slice(0, mostSelectors);
  if (!likely.length) return [];
  const handles = likely.map(({ row }) => row.selector);
  const words = await request<string[]>("POST", "selectors", { session: shownSession(), handles });
  return likely.flatMap(({ row }, index) => {
    const label = words[index];
    if (!label || hits(`${label} ${about(row)}`) < wanted.length) return [];
    return { label, detail: label.includes(row.name) ? "" : ` ${row.name}`, handle: row.selector };
  });
}

async function complete(context: CompletionContext, table: Table, page: LivePage): Promise<CompletionResult | null> {
  const { state, pos } = context;
  const words = callAt(state.doc.toString(), pos);
  if (!words) return null;
  const { from, to } = words.find((word) => word.from <= pos && pos <= word.to) ?? { from: pos, to: pos };
  const typed = state.sliceDoc(from, pos);
  const reading = read(
    table,
    words.filter((word) => word.to < from),
  );
  if (typed.startsWith("-") && !reading.pending) return { from, to, options: flags(table, reading) };
  const field = reading.pending ?? reading.command?.arguments?.[reading.count];
  if (field?.selector && !/^"?[$@]|^\d+$/.test(typed)) {
    return { from, to, options: await selectors(page, typed), filter: false };
  }
  const options: Completion[] = (field?.choices ?? []).map((label) => ({ label }));
  if (!reading.pending && !reading.count) options.push(...commands(table, reading));
  return { from, to, options };
}

/** Commands and flags from the table, and selectors from the page. */
export function completion(table: () => Promise<Table>, page: LivePage) {
  const source = async (context: CompletionContext) => complete(context, await table(), page);
  const accept = (view: EditorView) =>
    acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
  return [
    // With nothing chosen at first, Enter ends a line as it was typed.
    autocompletion({ override: [source], icons: false, selectOnOpen: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: accept }]),
  ];
}
