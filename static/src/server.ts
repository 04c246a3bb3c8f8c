const token = new URLSearchParams(location.search).get("token") ?? "";

/** The server's refusal of a request. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function request<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
  return (await exchange(method, path, JSON.stringify(body))).json();
}

/** A request whose body or answer is not JSON. */
export async function exchange(method: string, path: string, body?: BodyInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body,
  }).catch(() => {
    throw new Error("The workbench server does not answer.");
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/** The file gets no address with the token in it, which the user's browser would keep in its history. */
export async function saveFile(path: string, download: string): Promise<void> {
  const response = await exchange("GET", path);
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}

/** An address for a picture, which cannot bring the token in a header. */
export const addressOf = (pathWithQuery: string) => `/api/${pathWithQuery}&token=${encodeURIComponent(token)}`;

export function openSocket(path: string): WebSocket {
  const socket = new WebSocket(`ws://${location.host}/ws/${path}?token=${encodeURIComponent(token)}`);
  socket.binaryType = "arraybuffer";
  return socket;
}

interface Listener<In> {
  message(message: In): void;
  bytes?(bytes: ArrayBuffer): void;
  connected?(up: boolean): void;
}

/** A socket that comes back by itself. What is sent while it is down is dropped. */
export class Channel<In, Out> {
  private socket?: WebSocket;

  listen(path: string, listener: Listener<In>): void {
    this.socket = openSocket(path);
    this.socket.onopen = () => listener.connected?.(true);
    this.socket.onmessage = ({ data }) =>
      typeof data === "string" ? listener.message(JSON.parse(data)) : listener.bytes?.(data);
    this.socket.onclose = () => {
      listener.connected?.(false);
      setTimeout(() => this.listen(path, listener), 1000);
    };
  }

  readonly send = (message: Out): void => {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  };
}
