import { button, element, input } from "../dom";
import { onClick, onSubmit, toast } from "../notices";
import { request } from "../server";
import { abandonCommands, command, interject, literal } from "./commands";
import { isOpen, type State } from "./live";

const address = input("address");
let currentUrl = "";
let edited = false;

export function startNavigation(): void {
  for (const name of ["back", "forward", "reload"]) onClick(button(name), () => command(name));
  onSubmit(element("address-form"), go);
  address.addEventListener("focus", () => address.select());
  address.addEventListener("input", () => {
    edited = true;
  });
  address.addEventListener("keydown", (event) => {
    if (event.key === "Escape") showUrl();
  });
  onClick(button("save-session"), async () => {
    await request("POST", "save-session");
    toast("Session saved");
  });
  onClick(button("close-browser"), () => {
    abandonCommands();
    return interject("close");
  });
  onClick(button("kill-all"), async () => {
    abandonCommands();
    await request("POST", "kill-all");
    toast("Ended all that Reel started");
  });
}

async function go(): Promise<void> {
  const url = address.value.trim();
  if (!url) throw new Error("Type an address first.");
  await command("open", ...literal(url));
  if (address.value.trim() === url) showUrl();
}

function showUrl(): void {
  edited = false;
  if (address.value !== currentUrl) address.value = currentUrl;
}

export function showNavigation(state: State): void {
  const open = isOpen(state);
  button("back").disabled = !(open && state.canBack);
  button("forward").disabled = !(open && state.canForward);
  button("reload").disabled = !open && state.status !== "crashed";
  button("save-session").disabled = !open;
  button("close-browser").disabled = state.status === "closed";

  // A closed browser leaves its last address behind, so that Go reopens it.
  if (!state.url || state.url === currentUrl) return;
  currentUrl = state.url;
  if (!edited) showUrl();
}
