import { Refusal } from "../server";
import { oneAtATime } from "../turns";
import type { Code } from "./code";
import { deleteFile, drafts, type File, lastOpened, promptName, readFile, renameFile, writeFile } from "./files";

export const blankScript = "#!/usr/bin/env bash\nset -euo pipefail\n\n";

/** Keeps the editor's text, its draft and the file on disk in step, and never picks one over another by itself. */
export class Documents {
  name = "";
  /** The file as someone else has left it, while the editor holds unsaved text. */
  conflict?: File;
  /** What the text in the editor started from. */
  private base: File = { text: "", version: "" };
  private onDisk: string[] = [];
  private readonly queue = oneAtATime();
  private readonly code: Code;
  private readonly changed: () => void;

  constructor(code: Code, changed: () => void) {
    this.code = code;
    this.changed = changed;
    code.listen((edited) => edited && this.keepDraft());
  }

  get unsaved(): boolean {
    return this.code.text !== this.base.text;
  }

  get isScript(): boolean {
    return this.name !== promptName;
  }

  /** All scripts, those that are not saved yet too. */
  get names(): string[] {
    return [...new Set([...this.onDisk, ...drafts.names(), this.name])]
      .filter((name) => name && name !== promptName)
      .sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  }

  open(name: string): Promise<void> {
    return this.inTurn(async () => {
      if (name !== this.name) await this.load(name);
    });
  }

  create(): Promise<void> {
    return this.inTurn(() => this.load(this.freeName()));
  }

  /** Saves text as a new script, and opens it. */
  add(stem: string, text: string): Promise<void> {
    return this.inTurn(async () => {
      const name = this.freeName(stem);
      await writeFile(name, { text, version: "" });
      this.onDisk = [...this.onDisk, name];
      await this.load(name);
    });
  }

  /** Takes in the folder's new contents. */
  refresh(names = this.onDisk): Promise<void> {
    return this.inTurn(async () => {
      this.onDisk = names;
      await (this.name ? this.compareWithDisk() : this.loadAny());
    });
  }

  save(): Promise<void> {
    return this.inTurn(() => this.write(this.base.version));
  }

  keepMine(): Promise<void> {
    return this.inTurn(() => this.write((this.conflict ?? this.base).version));
  }

  loadTheirs(): Promise<void> {
    return this.inTurn(async () => this.adopt(await readFile(this.name)));
  }

  rename(to: string): Promise<void> {
    return this.inTurn(async () => {
      const from = this.name;
      if (to === from) return;
      if (this.names.includes(to)) throw new Error(`A script named ${to} already exists.`);
      if (this.base.version) await renameFile(from, to);
      else this.base = await writeFile(to, { text: this.code.text, version: "" });
      this.onDisk = this.onDisk.filter((name) => name !== from);
      this.setName(to);
      this.keepDraft();
      drafts.drop(from);
    });
  }

  remove(name: string): Promise<void> {
    return this.inTurn(async () => {
      if (name === promptName || this.onDisk.includes(name)) await deleteFile(name);
      drafts.drop(name);
      this.onDisk = this.onDisk.filter((other) => other !== name);
      if (name === this.name) await (this.isScript ? this.loadAny() : this.load(name));
    });
  }

  /** One step at a time, so that a slow answer never lands in another file. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    return this.queue(() => step().finally(this.changed));
  }

  private freeName(stem = "untitled"): string {
    const taken = new Set(this.names);
    let name = `${stem}.sh`;
    for (let number = 2; taken.has(name); number++) name = `${stem}-${number}.sh`;
    return name;
  }

  private setName(name: string): void {
    this.name = name;
    lastOpened.set(name);
  }

  private async loadAny(): Promise<void> {
    this.name = "";
    const last = lastOpened.get() ?? "";
    const known = last === promptName || this.names.includes(last);
    try {
      await this.load(known ? last : (this.names[0] ?? this.freeName()));
    } finally {
      if (!this.name) await this.load(this.freeName()); // That file cannot be read.
    }
  }

  private async load(name: string): Promise<void> {
    const file = await readFile(name);
    const draft = drafts.get(name);
    const outdated = draft && file.version && draft.version !== file.version && draft.text !== file.text;
    this.conflict = outdated ? file : undefined;
    this.base = file.version ? file : { text: blankScript, version: "" };
    if (outdated) this.base = { text: file.text, version: draft.version };
    this.setName(name);
    this.code.load((draft ?? this.base).text, this.isScript);
  }

  private async compareWithDisk(): Promise<void> {
    const file = await readFile(this.name);
    if (file.version === this.base.version) this.conflict = undefined;
    else if (!file.version) await this.loseFile();
    else if (this.unsaved && file.text !== this.code.text) this.conflict = file;
    else this.adopt(file);
  }

  private async loseFile(): Promise<void> {
    if (!this.unsaved) return this.loadAny();
    this.base = { text: blankScript, version: "" };
    this.conflict = undefined;
    this.keepDraft();
  }

  private adopt(file: File): void {
    this.base = file;
    this.conflict = undefined;
    this.code.replace(file.text);
    this.keepDraft();
  }

  private async write(version: string): Promise<void> {
    if (version && !this.unsaved && !this.conflict) return;
    try {
      this.base = await writeFile(this.name, { text: this.code.text, version });
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) await this.compareWithDisk();
      throw error;
    }
    if (this.isScript) this.onDisk = [...this.onDisk, this.name];
    this.conflict = undefined;
    this.keepDraft();
  }

  private keepDraft(): void {
    if (this.unsaved) drafts.set(this.name, { text: this.code.text, version: this.base.version });
    else drafts.drop(this.name);
  }
}
