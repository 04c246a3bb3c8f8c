import { element, fromTemplate, keyedRows, part } from "../dom";
import { onClick } from "../notices";
import { command } from "./commands";
import type { Tab } from "./live";

const rowsFor = keyedRows(element("tabs"), (id) => {
  const row = fromTemplate("tab-template");
  onClick(part(row, "[data-action=show]"), () => command("tab", id));
  onClick(part(row, "[data-action=close]"), () => command("tab", "close", id));
  return row;
});

export function showTabs(tabs: Tab[]): void {
  const rows = rowsFor(tabs.map((tab) => tab.id));
  for (const tab of tabs) {
    const row = rows.get(tab.id);
    if (!row) continue;
    const show = part(row, "[data-action=show]");
    show.textContent = tab.title || tab.url || "New tab";
    show.title = tab.url;
    show.ariaCurrent = String(tab.active);
    part(row, "[data-action=close]").hidden = tabs.length === 1;
  }
}
