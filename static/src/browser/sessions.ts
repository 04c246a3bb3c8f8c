import { button, byId, element, keyedRows } from "../dom";
import { attempt, onClick } from "../notices";
import { request } from "../server";
import { command, ownSession, shownSession, turnTo } from "./commands";
import { isOpen, type State } from "./live";

const switcher = byId("session", HTMLSelectElement);
const viewport = byId("viewport", HTMLSelectElement);
const windowToggle = button("window");
const optionsFor = keyedRows(switcher, (name) => new Option(name, name));
let device: string | undefined;

/** Starts the controls that choose a session and shape its browser. */
export function startSessions(turned: () => void): void {
  switcher.addEventListener("change", () => {
    turnTo(switcher.value);
    turned();
  });
  viewport.addEventListener("change", () => attempt(() => setViewport(viewport.value)));
  onClick(windowToggle, () => request("PUT", "window", { visible: windowToggle.ariaPressed !== "true" }));
}

/** Turns the screen to a session, as a choice in the list does. */
export function showSession(name: string): void {
  if (name === shownSession()) return;
  optionsFor([...new Set([...[...switcher.options].map(({ value }) => value), name])]);
  switcher.value = name;
  switcher.dispatchEvent(new Event("change"));
}

async function setViewport(choice: string): Promise<unknown> {
  const size = choice.match(/^(\d+) × (\d+)$/);
  if (!size) return command("set", "device", choice);
  if (device) await command("set", "device", "Desktop");
  return command("set", "viewport", ...size.slice(1));
}

export function showSessions(state: State): void {
  const visiting = shownSession() !== ownSession;
  // A session that has closed stays while it is shown, since a script may open it again.
  const transcripts = state.transcripts ?? [];
  optionsFor([...new Set([ownSession, ...[...(state.sessions ?? []), ...transcripts, shownSession()].sort()])]);
  button("save-transcript").hidden = !transcripts.includes(shownSession());
  switcher.value = shownSession();
  element("session-field").classList.toggle("visiting", visiting);
  windowToggle.ariaPressed = String(state.window);
  windowToggle.disabled = visiting;
  if (visiting) button("save-session").disabled = true; // It would replace the workbench's own login.
  showViewport(state);
}

function showViewport(state: State): void {
  const { width = 0, height = 0 } = state.screen ?? {};
  device = state.screen?.device;
  const current = device ?? (width ? `${width} × ${height}` : "Window size");
  viewport.hidden = !isOpen(state);
  if (viewport.dataset.shown === current) return;
  viewport.dataset.shown = current;
  const other = element("viewport-other");
  other.textContent = "";
  other.hidden = [...viewport.options].some(({ value }) => value === current);
  if (!other.hidden) other.textContent = current;
  viewport.value = current;
}
