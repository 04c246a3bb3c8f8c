import { Channel } from "../server";
import type { Summary } from "./run";

const listeners: ((newestFirst: Summary[]) => void)[] = [];

/** Tells of the runs whenever they change. Call it as the page starts, since all share one socket. */
export function watchRuns(listener: (newestFirst: Summary[]) => void): void {
  if (listeners.push(listener) > 1) return;
  new Channel<Summary[], never>().listen("runs", {
    message(runs) {
      for (const tell of listeners) tell(runs);
    },
  });
}
