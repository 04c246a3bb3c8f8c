import { element } from "./dom";

/** Mirrors views.Settings. */
export const settings: { library: string; demoUrl: string; firstStart: boolean } = JSON.parse(
  element("settings").textContent,
);
