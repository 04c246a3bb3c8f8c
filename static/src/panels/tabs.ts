import { button, element, part } from "../dom";

const tabs = [...element("panel-tabs").querySelectorAll<HTMLElement>("[role=tab]")];
const panelOf = (tab: HTMLElement) => tab.dataset.panel ?? "";
let shown = "terminal";

/** Starts the tabs of the bottom panel, and the button that collapses it. */
export function startPanels(): void {
  for (const tab of tabs) tab.addEventListener("click", () => show(panelOf(tab), false));
  element("panel-tabs").addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((tabs.findIndex((tab) => panelOf(tab) === shown) + step) % tabs.length);
    if (!next) return;
    next.focus();
    next.click();
  });
  button("log-toggle").addEventListener("click", () => show(shown, !element(shown).hidden));
  show(shown, localStorage.getItem("log-collapsed") === "true");
}

export const showPanel = (name: string) => show(name, false);

function show(name: string, collapsed: boolean): void {
  shown = name;
  for (const tab of tabs) {
    const chosen = panelOf(tab) === name;
    tab.ariaSelected = String(chosen);
    tab.tabIndex = chosen ? 0 : -1;
    element(panelOf(tab)).hidden = collapsed || !chosen;
    document.getElementById(`${panelOf(tab)}-tools`)?.toggleAttribute("hidden", !chosen);
  }
  element("log").classList.toggle("collapsed", collapsed);
  button("log-toggle").ariaExpanded = String(!collapsed);
  localStorage.setItem("log-collapsed", String(collapsed));
}

export function setBadge(panel: string, count: number): void {
  part(element(`${panel}-tab`), ".badge").textContent = count ? count.toLocaleString("en") : "";
}
