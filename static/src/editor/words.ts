/** Mirrors FieldDescription in browser/command/describe.go. */
export interface Field {
  spellings?: string[];
  usage: string;
  help?: string;
  choices?: string[];
  hasValue?: true;
  selector?: true;
}

/** Mirrors Entry there. */
export interface Command {
  name: string;
  aliases?: string[];
  signature: string;
  summary: string;
  details?: string;
  common?: true;
  arguments?: Field[];
  flags?: Field[];
}

export interface Table {
  commands: Command[];
  options: Field[];
}

export interface Word {
  text: string;
  from: number;
  to: number;
}

// A quote may be open, since the line is still being typed. That is also why bash's grammar is of no use here.
const token = /#.*|\$\(|[;|&()`\n]|(?:\\[\s\S]|'[^'\n]*'?|"(?:\\.|\$(?!\()|[^"\\$\n])*"?|\$(?!\()|[^\s;|&()`'"\\$])+/g;
const beforeCommand = /^(\w+=.*|if|then|elif|else|while|until|do|time|command|exec|!|\{)$/s;

/** Where the line around a position starts, with the lines that it continues. */
function startOfLine(text: string, position: number): number {
  const start = text.slice(0, position).lastIndexOf("\n") + 1;
  return text[start - 2] === "\\" ? startOfLine(text, start - 1) : start;
}

/** The words after `reel` in the call around a position, unless the position is in no such call. */
export function callAt(text: string, position: number): Word[] | undefined {
  const start = startOfLine(text, position);
  let words: Word[] = [];
  for (const match of text.slice(start).replaceAll("\\\n", "  ").matchAll(token)) {
    const word = { text: match[0], from: start + match.index, to: start + match.index + match[0].length };
    if (/^(#|\$\($|[;|&()`\n]$)/.test(word.text)) {
      if (word.from >= position) break;
      words = [];
    } else if (words.length || !beforeCommand.test(word.text)) words.push(word);
  }
  const [program, ...rest] = words;
  return program && program.to < position && /^(reel|agent-browser)$/.test(program.text) ? rest : undefined;
}

/** What some words have said so far. */
export interface Reading {
  /** The words that name the command, or a group of commands. */
  topic: string;
  command?: Command;
  /** How many positional arguments there are. */
  count: number;
  /** The flag whose value comes next. */
  pending?: Field;
}

export const flagsOf = (table: Table, command?: Command) => [...(command?.flags ?? []), ...table.options];

export function findFlag(table: Table, command: Command | undefined, word: string): Field | undefined {
  return flagsOf(table, command).find((flag) => flag.spellings?.includes(word.replace(/=.*/, "")));
}

export const under = (table: Table, topic: string) =>
  table.commands.filter(({ name }) => !topic || name.startsWith(`${topic} `));

export function read(table: Table, words: Word[]): Reading {
  let reading: Reading = { topic: "", count: 0 };
  for (const { text } of words) {
    const { pending, ...rest } = reading;
    const flag = findFlag(table, reading.command, text);
    const topic = `${reading.topic} ${text}`.trim();
    const command = table.commands.find(({ name, aliases }) => name === topic || aliases?.includes(topic));
    if (pending) reading = rest;
    else if (flag) reading = flag.hasValue && !text.includes("=") ? { ...rest, pending: flag } : rest;
    else if (!reading.count && command) reading = { topic, command, count: 0 };
    else if (!reading.count && under(table, topic).length) reading = { topic, count: 0 };
    else reading = { ...rest, count: reading.count + 1 };
  }
  return reading;
}
