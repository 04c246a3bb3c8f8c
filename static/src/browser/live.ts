// Mirrors the messages of browser/live, which ui/viewer.go passes through.

import type { Aside, Surroundings, Wish } from "./aside";

export interface State extends Partial<Surroundings> {
  status: "closed" | "starting" | "loading" | "ready" | "crashed";
  url: string;
  title: string;
  canBack: boolean;
  canForward: boolean;
  tabs: Tab[] | null;
  dialog: Dialog | null;
}

export interface Tab {
  id: string;
  title: string;
  url: string;
  active: boolean;
}

export interface Dialog {
  type: string;
  message: string;
  defaultPrompt: string;
}

export interface Size {
  width: number;
  height: number;
}

export interface Row {
  ref: string;
  role: string;
  name: string;
  context?: string;
  selector: string;
}

export interface Update {
  state?: State;
  frame?: Size;
  aside?: Aside;
  elements?: { rows: Row[] | null };
  /** A new watch has begun, which knows nothing of earlier controls. */
  attached?: true;
  /** Why the daemon cannot be reached; empty once it can. */
  trouble?: string;
}

export interface Input {
  type: "mousemove" | "mousedown" | "mouseup" | "wheel" | "keydown" | "keyup" | "compose" | "insert";
  [field: string]: string | number | boolean;
}

export type Control =
  | { nextFrame: true }
  | { frameWidth: number }
  | { inspect: boolean }
  | { highlight: string }
  | { input: Input }
  | { wish: Wish };

export type Send = (control: Control) => void;

export const isOpen = (state: State) => state.status === "ready" || state.status === "loading";
