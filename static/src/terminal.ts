import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { button, element } from "./dom";
import { colour } from "./theme";

/** Mirrors deskInput in ui/desk.go. */
export type TerminalMessage = { keys: string } | { cols: number; rows: number } | { drawn: true } | { clear: true };

const escapeByte = 0x1b;
const resetByte = "c".charCodeAt(0);

/** The debug log. The server keeps and composes its text; this draws it and passes on the keys. */
export class DebugLog {
  private readonly terminal = new Terminal({
    fontFamily: getComputedStyle(document.body).getPropertyValue("--mono"),
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: 10_000,
    cursorInactiveStyle: "none",
    minimumContrastRatio: 3,
    // Output can hold page text, so a link in it leads nowhere.
    linkHandler: { activate: () => {} },
  });
  private readonly send: (message: TerminalMessage) => void;
  private replaying = false;

  constructor(send: (message: TerminalMessage) => void) {
    this.send = send;
    const fit = new FitAddon();
    const host = element("terminal");
    this.terminal.loadAddon(fit);
    this.terminal.open(host);
    this.terminal.onData((keys) => {
      // Old output may hold queries, and the terminal's answers to those would land at today's prompt.
      if (!(this.replaying && keys.startsWith("\x1b"))) send({ keys });
    });
    this.terminal.onResize(() => this.sendSize());
    this.terminal.attachCustomKeyEventHandler((event) => this.isForShell(event));
    new ResizeObserver(() => host.hidden || fit.fit()).observe(host);
    fit.fit();

    button("log-clear").addEventListener("click", () => send({ clear: true }));
  }

  /** The server sends no more until this is drawn, so a flood cannot bury the page. */
  write(buffer: ArrayBuffer): void {
    const bytes = new Uint8Array(buffer);
    this.replaying = bytes[0] === escapeByte && bytes[1] === resetByte;
    this.terminal.write(bytes, () => {
      this.replaying = false;
      this.send({ drawn: true });
    });
  }

  sendSize(): void {
    this.send({ cols: this.terminal.cols, rows: this.terminal.rows });
  }

  showEnd(): void {
    this.terminal.scrollToBottom();
  }

  applyTheme(): void {
    const hues = { red: "red", green: "green", yellow: "yellow", blue: "blue", magenta: "mauve", cyan: "teal" };
    const ansi = Object.entries(hues).flatMap(([name, hue]) => [
      [name, colour(hue)],
      [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, colour(hue)],
    ]);
    this.terminal.options.theme = {
      ...Object.fromEntries(ansi),
      background: colour("base"),
      foreground: colour("text"),
      cursor: colour("mauve"),
      selectionBackground: colour("surface1"),
      brightBlack: colour("muted"),
    };
  }

  private isForShell(event: KeyboardEvent): boolean {
    if (event.key === "Escape" && event.shiftKey) {
      button("log-clear").focus();
      return false;
    }
    const copies = event.key === "c" && this.terminal.hasSelection();
    return !(event.ctrlKey && (copies || event.key === "v"));
  }
}
