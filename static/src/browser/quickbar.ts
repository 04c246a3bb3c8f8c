import { element, input } from "../dom";
import { onClick, onSubmit } from "../notices";
import { command, literal } from "./commands";

export function startQuickBar(): void {
  for (const key of element("quick-bar").querySelectorAll<HTMLElement>("[data-command]")) {
    onClick(key, () => command(...(key.dataset.command ?? "").split(" ")));
  }
  const field = input("type-text");
  onSubmit(element("type-form"), async () => {
    const text = field.value;
    if (!text) return;
    field.value = "";
    await command("keyboard", "type", ...literal(text)).catch((error) => {
      field.value ||= text;
      throw error;
    });
  });
}
