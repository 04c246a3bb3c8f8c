import { request } from "../server";
import { settings } from "../settings";

/** A file's text at one version. The empty version means that there is no such file. */
export interface File {
  text: string;
  version: string;
}

/** The system prompt opens in the editor like a script, under a name that no script can have. */
export const promptName = "generate-script.txt";

const pathOf = (name: string) => (name === promptName ? "prompt" : `script?name=${encodeURIComponent(name)}`);

export const readFile = (name: string) => request<File>("GET", pathOf(name));

/** Replaces the version given, and no other. */
export async function writeFile(name: string, file: File): Promise<File> {
  return { text: file.text, version: await request<string>("PUT", pathOf(name), file) };
}

export const renameFile = (name: string, to: string) => request("PATCH", pathOf(name), { name: to });
export const deleteFile = (name: string) => request("DELETE", pathOf(name));

// The number is the format's version, so one Reel never misreads or drops another's drafts.
const draftPrefix = `draft:1:${settings.library}:`;
const lastKey = `last:${settings.library}`;

/** Unsaved text, with the version that it was based on. It outlasts the page. */
export const drafts = {
  get: (name: string): File | null => JSON.parse(localStorage.getItem(draftPrefix + name) ?? "null"),
  set: (name: string, draft: File) => localStorage.setItem(draftPrefix + name, JSON.stringify(draft)),
  drop: (name: string) => localStorage.removeItem(draftPrefix + name),
  names: () =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(draftPrefix))
      .map((key) => key.slice(draftPrefix.length)),
};

export const lastOpened = {
  get: () => localStorage.getItem(lastKey),
  set: (name: string) => localStorage.setItem(lastKey, name),
};
