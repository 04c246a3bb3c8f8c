import { request } from "../server";
import { oneAtATime } from "../turns";

let inTurn = oneAtATime();
let era = 0;

export const ownSession = "workbench";
let session = ownSession;

/** The session that the screen shows, and that commands go to. */
export const shownSession = () => session;

export function turnTo(name: string): void {
  abandonCommands();
  session = name;
}

/** Runs a command at once, even while others wait. It gives what the command printed. */
export function interject(...args: string[]): Promise<string> {
  return request<string>("POST", "command", { session, args });
}

/**
 * Runs a command after those before it. That keeps their order, and leaves the browser's few
 * connections to the server free for Stop and Kill all when a page hangs.
 */
export function command(...args: string[]): Promise<string> {
  const asked = era;
  const result = inTurn(() => (asked === era ? interject(...args) : ""));
  return result.catch((error) => (asked === era ? Promise.reject(error) : ""));
}

/** Forgets the commands that wait, which would open the browser again after the user closed it. */
export function abandonCommands(): void {
  era++;
  inTurn = oneAtATime();
}

/** The arguments that pass on a user's or a page's text, which must never be taken for a flag. */
export function literal(...texts: string[]): string[] {
  return texts.some((text) => text.startsWith("-")) ? ["--", ...texts] : texts;
}
