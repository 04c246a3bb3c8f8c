import { BrowserView } from "./browser/view";
import { Editor, type RunState } from "./editor/editor";
import { attempt, toast } from "./notices";
import { startPanels } from "./panels/tabs";
import { Channel } from "./server";
import { startSplit } from "./splits";
import { DebugLog, type TerminalMessage } from "./terminal";
import { startTheme } from "./theme";

/** Mirrors deskUpdate in ui/desk.go. */
interface DeskUpdate {
  scripts?: string[];
  run?: RunState;
  problem?: string;
}

for (const pane of ["sidebar", "scripts", "editor", "log"]) startSplit(pane);

const desk = new Channel<DeskUpdate, TerminalMessage>();
const log = new DebugLog(desk.send);
const editor = new Editor();
startPanels();
startTheme(() => log.applyTheme());
new BrowserView().start();

desk.listen("desk", {
  connected: (up) => up && log.sendSize(),
  bytes: (bytes) => log.write(bytes),
  message: ({ scripts, run, problem }) => {
    if (scripts) attempt(() => editor.documents.refresh(scripts));
    if (run) editor.showRun(run);
    if (run?.state === "running") log.showEnd();
    if (problem) toast(problem, "alert");
  },
});
