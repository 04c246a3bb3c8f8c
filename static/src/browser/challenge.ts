import { button, byId, element, input } from "../dom";
import { onClick, onSubmit } from "../notices";
import type { Challenge } from "./aside";
import { command, literal } from "./commands";

const form = byId("challenge", HTMLFormElement);
let shown: string | undefined;

function close(): void {
  form.hidden = true;
  input("challenge-password").value = "";
}

/** Starts the card for HTTP authentication. */
export function startChallenge(): void {
  onClick(button("challenge-cancel"), close);
  form.addEventListener("keydown", (event) => event.key === "Escape" && close());
  onSubmit(form, async () => {
    const login = [input("challenge-user").value, input("challenge-password").value];
    close();
    await command("set", "credentials", ...literal(...login));
    await command("reload").catch(() => {}); // A wrong password brings the card back, which says enough.
  });
}

export function showChallenge(challenge: Challenge | null): void {
  if (!challenge) close();
  if (!challenge || challenge.id === shown) return;
  shown = challenge.id;
  // A script's challenge must not take the keys from someone who is typing elsewhere.
  const hasFocus = document.activeElement?.matches("body, #preview *, #navigation *, #elements *");
  form.hidden = false;
  const realm = challenge.realm && ` for “${challenge.realm}”`;
  element("challenge-message").textContent = `${challenge.origin} asks for a name and password${realm}.`;
  if (hasFocus) input("challenge-user").focus();
}
