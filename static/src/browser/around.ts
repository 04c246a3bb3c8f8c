import { attempt, toast } from "../notices";
import { ConsolePanel } from "../panels/console";
import { showDownloads } from "../panels/downloads";
import { NetworkPanel } from "../panels/network";
import type { Aside } from "./aside";
import { showChallenge, startChallenge } from "./challenge";
import { shownSession } from "./commands";
import { showConfirmations, startConfirmations } from "./confirmation";
import type { Send, State } from "./live";
import { closePicker, showPicker, startPickers } from "./pickers";
import type { Picture } from "./picture";
import { showSessions, startSessions } from "./sessions";

/** What a browser's window has around the page and over it. */
export class Around {
  private readonly console = new ConsolePanel();
  private readonly network: NetworkPanel;
  private readonly picture: Picture;
  private readonly send: Send;
  private place = "";

  constructor(send: Send, picture: Picture, turned: () => void) {
    this.send = send;
    this.picture = picture;
    this.network = new NetworkPanel(send);
    startSessions(() => {
      picture.setClosed();
      turned();
      this.restart();
    });
    startPickers();
    startChallenge();
    startConfirmations();
  }

  restart(): void {
    this.send({ wish: { session: shownSession() } });
    this.send({ wish: { journal: true } });
  }

  show(state: State): void {
    const place = [state.session, state.tabs?.find((tab) => tab.active)?.id, state.url].join(" ");
    if (place !== this.place) closePicker();
    this.place = place;
    showSessions(state);
    showChallenge(state.challenge ?? null);
    showConfirmations(state.confirmations ?? []);
    showDownloads(state.session ?? "", state.downloads ?? []);
  }

  receive({ cursor, picker, copied, journal, exchange }: Aside): void {
    if (cursor) this.picture.canvas.style.cursor = cursor;
    if (picker) attempt(() => showPicker(picker, this.picture));
    if (copied) attempt(() => navigator.clipboard.writeText(copied).then(() => toast("Copied from the page")));
    if (exchange) this.network.showExchange(exchange);
    if (journal?.reset) for (const panel of [this.console, this.network]) panel.reset();
    if (journal?.lines) this.console.add(journal.lines);
    if (journal?.requests) this.network.add(journal.requests);
  }
}
