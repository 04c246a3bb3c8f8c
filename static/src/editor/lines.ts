import { diff } from "@codemirror/merge";

/** Where a line is now. Lines count from 1. */
export interface Place {
  line: number;
  edited: boolean;
}

/** Finds each line of an older text in a newer one. A line that was deleted has no place. */
export function followLines(older: string, newer: string): Map<number, Place> {
  const before = older.split("\n");
  const after = newer.split("\n");
  const letters = new Map<string, string>();
  // One letter for each distinct line makes the diff one of whole lines.
  const spell = (line: string) => {
    if (!letters.has(line)) letters.set(line, String.fromCharCode(letters.size % 0xd800));
    return letters.get(line);
  };
  const changes = diff(before.map(spell).join(""), after.map(spell).join(""), { scanLimit: 2000 });
  const places = new Map<number, Place>();
  let from = 0;
  let shift = 0;
  for (const { fromA, toA, fromB, toB } of [...changes, { fromA: before.length, toA: 0, fromB: 0, toB: 0 }]) {
    for (const end = fromA + Math.min(toA - fromA, toB - fromB); from < Math.max(fromA, end); from++) {
      places.set(from + 1, { line: from + shift + 1, edited: before[from] !== after[from + shift] });
    }
    from = toA;
    shift = toB - toA;
  }
  return places;
}

/** The places of those of some lines that are still there. */
export function moveLines(lines: number[], older: string, newer: string): number[] {
  if (!lines.length || older === newer) return lines;
  const places = followLines(older, newer);
  return lines.flatMap((line) => places.get(line)?.line ?? []);
}
