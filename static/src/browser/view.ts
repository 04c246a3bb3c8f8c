import { button, byId, element } from "../dom";
import { attempt, onClick } from "../notices";
import { Channel } from "../server";
import { settings } from "../settings";
import { Around } from "./around";
import type { ElementCard } from "./card";
import { command, shownSession } from "./commands";
import { showDialog, startDialog } from "./dialog";
import { Elements } from "./elements";
import { forwardKeyboard, forwardMouse } from "./input";
import { type Control, isOpen, type Row, type Size, type State, type Update } from "./live";
import { showNavigation, startNavigation } from "./navigation";
import { offerCardsOnRows, startPicking } from "./pick";
import { Picture } from "./picture";
import { startQuickBar } from "./quickbar";
import { type Status, showStatus } from "./status";
import { showTabs } from "./tabs";

const noBrowser: State = {
  status: "closed",
  url: "",
  title: "",
  canBack: false,
  canForward: false,
  tabs: [],
  dialog: null,
};
const openDemo = () => command("open", settings.demoUrl);

/** Everything on the screen that shows the browser, fed by one socket. */
export class BrowserView {
  private readonly channel = new Channel<Update, Control>();
  private readonly picture = new Picture(this.channel.send);
  private readonly elements = new Elements(this.channel.send);
  private readonly around = new Around(this.channel.send, this.picture, () => this.elements.receive());
  private state?: State;
  private frame: Size = { width: 0, height: 0 };
  private online = true;
  private trouble = "";
  private welcome = settings.firstStart;

  start(card: ElementCard): void {
    startPicking(this.picture, card);
    offerCardsOnRows(card);
    startNavigation();
    startQuickBar();
    startDialog();
    forwardMouse(this.picture, (input) => this.channel.send({ input }));
    forwardKeyboard((input) => this.channel.send({ input }));
    onClick(button("open-demo"), openDemo);
    onClick(button("new-tab"), () => command("tab", "new").then(() => element("address").focus()));
    this.draw();
    this.channel.listen("view", {
      message: (update) => this.receive(update),
      bytes: (jpeg) => attempt(() => this.picture.receive(this.frame, jpeg)),
      connected: (up) => {
        this.online = up;
        this.state = undefined;
        this.draw();
      },
    });
  }

  rows(): Row[] {
    return this.elements.all;
  }

  highlight(selector: string): void {
    this.channel.send({ highlight: selector });
  }

  private receive(update: Update): void {
    if (update.frame) this.frame = update.frame;
    if (update.elements) this.elements.receive(update.elements.rows ?? []);
    if (update.aside) this.around.receive(update.aside);
    if (update.attached) {
      this.around.restart();
      this.picture.restart();
      this.elements.restart();
    }
    if (update.trouble !== undefined) this.trouble = update.trouble;
    if (update.state && (update.state.session || shownSession()) === shownSession()) {
      this.state = update.state;
      if (this.welcome && update.state.status === "closed") attempt(openDemo);
      this.welcome = false;
    }
    if (update.state || update.trouble !== undefined) this.draw();
  }

  private status(): Status {
    if (!this.online) return "offline";
    return this.trouble ? "unreachable" : (this.state?.status ?? "connecting");
  }

  private draw(): void {
    const state = (!this.trouble && this.state) || noBrowser;
    const open = isOpen(state);
    if (this.state?.status === "closed") {
      this.picture.setClosed();
      this.elements.receive();
    }
    showStatus(this.status(), this.trouble);
    showNavigation(state);
    showTabs(state.tabs ?? []);
    showDialog(state.dialog);
    this.around.show(state);
    button("new-tab").hidden = !open;
    this.picture.setOpen(open);
    this.elements.setOpen(open);
    byId("quick-bar", HTMLFieldSetElement).disabled = byId("keys", HTMLTextAreaElement).disabled = !open;
  }
}
