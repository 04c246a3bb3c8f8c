// Web storage of this frame's origin.

import { type Database, exportDatabases, importDatabase } from "./databases";

type Area = "localStorage" | "sessionStorage";

export interface Item {
  name: string;
  value: string;
}

export function readStorage(area: Area): Item[] {
  const store = window[area];
  const names = Array.from({ length: store.length }, (_, i) => store.key(i) ?? "");
  return names.sort().map((name) => ({ name, value: store.getItem(name) ?? "" }));
}

export function writeStorage(area: Area, items: Item[]): void {
  for (const { name, value } of items) window[area].setItem(name, value);
}

export function clearStorage(area: Area): void {
  window[area].clear();
}

/** Writing a cookie does not wait for the browser to have it, but reading does. */
export const awaitCookies = (): number => document.cookie.length;

interface Stored {
  origin: string;
  localStorage: Item[] | null;
  sessionStorage?: Item[];
  indexedDB?: Database[];
}

export async function exportOrigin(): Promise<Stored & { leftOut: string[] }> {
  const leftOut: string[] = [];
  return {
    origin,
    localStorage: readStorage("localStorage"),
    sessionStorage: readStorage("sessionStorage"),
    indexedDB: await exportDatabases(leftOut),
    leftOut,
  };
}

export async function importOrigin(stored: Stored): Promise<void> {
  if (stored.origin !== origin) throw new Error(`the tab left ${stored.origin} before its storage was written`);
  writeStorage("localStorage", stored.localStorage ?? []);
  writeStorage("sessionStorage", stored.sessionStorage ?? []);
  for (const database of stored.indexedDB ?? []) await importDatabase(database);
}
