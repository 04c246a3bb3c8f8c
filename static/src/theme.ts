import { button } from "./dom";

const root = document.documentElement;
const systemIsLight = matchMedia("(prefers-color-scheme: light)");

/** Follows the system until the user switches. */
export function startTheme(changed: () => void): void {
  const apply = () => {
    root.style.colorScheme = localStorage.getItem("theme") ?? (systemIsLight.matches ? "light" : "dark");
    changed();
  };
  systemIsLight.addEventListener("change", apply);
  button("theme").addEventListener("click", () => {
    localStorage.setItem("theme", root.style.colorScheme === "light" ? "dark" : "light");
    apply();
  });
  apply();
}

/** Resolves a colour of the palette, for code that cannot use CSS variables. */
export function colour(name: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
