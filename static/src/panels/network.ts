import type { Exchange, Message, Request } from "../browser/aside";
import type { Send } from "../browser/live";
import { element, part, showPairs } from "../dom";
import { fillCells } from "../list";
import { sizeText, splitAddress } from "./format";
import { JournalPanel } from "./journal";

const cancelled = "net::ERR_ABORTED";
const nothing: Message = { headers: {}, body: "" };

export function statusOf({ status, failure, done }: Request): string {
  if (failure && failure !== cancelled && status < 400) return "failed";
  return String(status || (done ? "cancelled" : "pending"));
}

/** The browser asks for an icon by itself, so a missing one is no fault of the page. */
export const isFailure = (request: Request) =>
  (request.status >= 400 || statusOf(request) === "failed") && !request.url.endsWith("/favicon.ico");

export class NetworkPanel extends JournalPanel<Request> {
  private readonly send: Send;
  private described = 0;

  constructor(send: Send) {
    super("network");
    this.send = send;
  }

  protected fill(row: HTMLElement, request: Request): void {
    const { host, path } = splitAddress(request.url);
    row.dataset.level = this.isError(request) ? "error" : "info";
    fillCells(row, {
      ".status": statusOf(request),
      ".method": request.method,
      ".main": path,
      ".host": host,
      ".type": request.type.toLowerCase(),
      ".size": request.done ? sizeText(request.bytes) : "",
      ".took": request.done ? `${request.ms} ms` : "",
    });
  }

  protected textOf = (request: Request) => `${statusOf(request)} ${request.method} ${request.url} ${request.type}`;
  protected isError = isFailure;
  protected isOfKind = (request: Request, kind: string) => kind.split(" ").includes(request.type);

  protected describe(request: Request): void {
    const details = element("network-details");
    const outcome = [request.status || "", request.failure ?? ""].join(" ").trim();
    fillCells(details, { ".subject": `${request.method} ${request.url}`, ".outcome": outcome });
    if (this.described !== request.id) this.showExchange({ id: request.id, request: nothing, response: nothing });
    this.described = request.id;
    this.send({ wish: { request: request.id } });
  }

  showExchange(exchange: Exchange): void {
    if (exchange.id !== this.active?.id) return;
    for (const half of ["request", "response"] as const) {
      const { headers, body, note = "" } = exchange[half];
      showPairs(part(element(`network-${half}`), "dl"), Object.entries(headers ?? {}));
      fillCells(element(`network-${half}`), { pre: body, ".remark": note });
    }
  }
}
