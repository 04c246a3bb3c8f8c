import { element } from "../dom";
import { ownSession, shownSession } from "./commands";
import type { State } from "./live";

export type Status = State["status"] | "connecting" | "unreachable" | "offline";

/** The word beside the dot, then the heading and the advice that stand in for a missing picture. */
const wording: Record<Status, [string, string, string]> = {
  connecting: ["Connecting", "Connecting…", ""],
  closed: ["Closed", "The browser is closed", "Type an address or run a script. Your logins are kept."],
  starting: ["Starting", "Starting the browser…", ""],
  loading: ["Loading", "No picture yet", ""],
  ready: ["Running", "No picture yet", ""],
  crashed: ["Crashed", "The browser crashed", "Reload, or open another address."],
  unreachable: ["No answer", "Reel's daemon does not answer", ""],
  offline: ["Offline", "The workbench server is gone", ""],
};

export function showStatus(status: Status, trouble: string): void {
  const [word, title, advice] = wording[status];
  const dot = element("status");
  if (dot.dataset.status !== status) dot.textContent = word;
  dot.dataset.status = status;
  element("placeholder-title").textContent = title;
  element("placeholder-text").textContent = status === "unreachable" ? trouble : advice;
  if (status === "closed" && shownSession() !== ownSession) {
    element("placeholder-text").textContent =
      `The session ${shownSession()} has ended. It shows here if it opens again.`;
  }
  element("open-demo").hidden = status !== "closed";
  element("offline").hidden = status !== "offline";
}
