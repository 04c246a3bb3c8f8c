import { hoverTooltip } from "@codemirror/view";
import { make } from "../dom";
import { type Command, callAt, type Field, findFlag, read, type Table } from "./words";

function card(usage: string, ...rest: HTMLElement[]): HTMLElement {
  return make("div", "command-help", make("code", "", usage), ...rest);
}

export function commandHelp({ signature, summary, details = "", flags = [] }: Command): HTMLElement {
  const rows = flags.flatMap(({ usage, help = "" }) => [
    make("dt", "", usage.replaceAll("|", "|\u200b")),
    make("dd", "", help),
  ]);
  return card(
    `reel ${signature}`,
    make("p", "", `${summary}. ${details}`),
    ...(rows.length ? [make("dl", "", ...rows)] : []),
  );
}

export const flagHelp = ({ usage, help }: Field) => card(usage, make("p", "", `${help}.`));

/** Explains the command or the flag under the mouse. */
export function hoverHelp(table: () => Promise<Table>) {
  return hoverTooltip(async ({ state }, position) => {
    const known = await table();
    const words = callAt(state.doc.toString(), position) ?? [];
    const index = words.findIndex(({ from, to }) => from <= position && position <= to);
    const word = words[index];
    if (!word) return null;
    const { command } = read(known, words);
    const flag = findFlag(known, command, word.text);
    const namesCommand = read(known, words.slice(0, index)).topic !== read(known, words.slice(0, index + 1)).topic;
    const dom = flag ? flagHelp(flag) : namesCommand && command && commandHelp(command);
    return dom ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  });
}
