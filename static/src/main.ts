import { AgentPanel } from "./agent/panel";
import { ElementCard } from "./browser/card";
import { BrowserView } from "./browser/view";
import type { RunState } from "./editor/debug";
import { Editor } from "./editor/editor";
import { type SuiteState, startSuite } from "./editor/suite";
import { startModelSettings } from "./models/settings";
import { attempt, toast } from "./notices";
import { startPanels } from "./panels/tabs";
import { Channel } from "./server";
import { startSplit } from "./splits";
import { DebugLog, type TerminalMessage } from "./terminal";
import { startTheme } from "./theme";
import { Timeline } from "./timeline/timeline";

/** Mirrors deskUpdate in ui/desk.go. */
interface DeskUpdate {
  scripts?: string[];
  run?: RunState;
  suite?: SuiteState;
  problem?: string;
}

for (const pane of ["sidebar", "scripts", "runs", "editor", "agent", "log", "steps", "sheets"]) startSplit(pane);

const desk = new Channel<DeskUpdate, TerminalMessage>();
const log = new DebugLog(desk.send);
const browser = new BrowserView();
const editor = new Editor(browser);
const showSuite = startSuite(() => editor.documents.save());
startPanels();
startModelSettings();
const agent = new AgentPanel(editor, (id) => timeline.open(id));
const timeline: Timeline = new Timeline(editor, agent);
startTheme(() => log.applyTheme());
browser.start(new ElementCard((line) => editor.recording.insert(line)));

desk.listen("desk", {
  connected: (up) => up && log.sendSize(),
  bytes: (bytes) => log.write(bytes),
  message: ({ scripts, run, suite, problem }) => {
    if (scripts) attempt(() => editor.documents.refresh(scripts));
    if (run?.state === "running" && (run.source || run.paused)) log.showEnd();
    if (run) editor.showRun(run);
    if (suite) showSuite(suite);
    if (problem) toast(problem, "alert");
  },
});
