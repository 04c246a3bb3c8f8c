import { askIn, byId, element, input } from "../dom";
import { exchange, saveFile } from "../server";
import { order } from "./state";

/** Mirrors openedHandoff in ui/agent_handoff.go. */
interface Opened {
  id?: string;
  from: string;
  summary: string;
}

const dialog = byId("handoff", HTMLDialogElement);
const login = input("handoff-login");

/** Asks, ends the run if it is still going, and saves its file. */
export async function handOff(id: string, isGoing: boolean, hasLogin: boolean): Promise<void> {
  element("handoff-ends").hidden = !isGoing;
  login.checked = false;
  login.disabled = !hasLogin;
  element("handoff-login-hint").textContent = hasLogin
    ? "Whoever has the file can then act as you on the agent's sites."
    : "The agent's browser is closed, so there is none.";
  if ((await askIn(dialog)) !== "yes") return;
  if (isGoing) await order(id, "handoff", { login: login.checked });
  await saveFile(`handoff?${new URLSearchParams({ id, login: String(login.checked) })}`, `${id}.handoff.zip`);
}

export const openHandoff = async (file: File): Promise<Opened> => (await exchange("POST", "handoff", file)).json();
