import { element, fromTemplate, keyedRows, part, setLabel } from "../dom";
import { onClick } from "../notices";
import { drafts } from "./files";

type Action = "open" | "play" | "rename" | "delete";

/** The list of scripts. It returns the function that draws it. */
export function startLibrary(actions: Record<Action, (name: string) => unknown>) {
  const rowsFor = keyedRows(element("script-list"), (name) => {
    const row = fromTemplate("script-template");
    part(row, "span").textContent = name;
    for (const [action, act] of Object.entries(actions)) {
      const control = part(row, `[data-action=${action}]`);
      setLabel(control, action === "open" ? name : `${control.ariaLabel} ${name}`);
      onClick(control, () => act(name));
    }
    return row;
  });
  return (names: string[], current: string): void => {
    const unsaved = new Set(drafts.names());
    for (const [name, row] of rowsFor(names)) {
      row.classList.toggle("unsaved", unsaved.has(name));
      part(row, "[data-action=open]").ariaCurrent = String(name === current);
    }
  };
}
