// Mirrors browser/live/aside.go.

export interface Surroundings {
  session: string;
  sessions: string[] | null;
  transcripts?: string[] | null;
  window: boolean;
  screen: { width: number; height: number; device?: string };
  downloads: Download[] | null;
  challenge: Challenge | null;
  confirmations: Confirmation[] | null;
}

export interface Confirmation {
  id: string;
  session: string;
  action: string;
  command: string;
  url: string;
}

export interface Download {
  id: string;
  name: string;
  bytes: number;
  path?: string;
  problem?: string;
}

export interface Challenge {
  id: string;
  origin: string;
  realm: string;
}

export type Wish = { session: string } | { journal: true } | { request: number };

export interface Aside {
  cursor?: string;
  picker?: Picker;
  copied?: string;
  journal?: { reset?: true; lines?: Line[]; requests?: Request[] };
  exchange?: Exchange;
}

export interface Picker {
  type: string;
  selector: string;
  name: string;
  box: [number, number, number, number];
  options?: { label: string; choice: string; group?: string; selected?: true; disabled?: true }[];
  attributes?: Record<string, string>;
}

export interface Line {
  id: number;
  time: number;
  level: "error" | "warning" | "info";
  text: string;
  source?: string;
}

export interface Request {
  id: number;
  method: string;
  url: string;
  type: string;
  status: number;
  failure?: string;
  done: boolean;
  bytes: number;
  ms: number;
}

export interface Exchange {
  id: number;
  request: Message;
  response: Message;
}

export interface Message {
  headers: Record<string, string> | null;
  body: string;
  note?: string;
}
