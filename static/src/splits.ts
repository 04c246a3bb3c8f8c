import { element } from "./dom";

const keySteps: Record<string, number> = { ArrowLeft: -24, ArrowUp: -24, ArrowRight: 24, ArrowDown: 24 };

/** Lets the separator beside a pane resize it. Sizes are kept as shares, so they suit the next window too. */
export function startSplit(id: string): void {
  const pane = element(id);
  const handle = element(`${id}-split`);
  const sideways = handle.ariaOrientation === "vertical";
  const direction = handle.previousElementSibling === pane ? 1 : -1;
  const length = (target: Element | null) => target?.getBoundingClientRect()[sideways ? "width" : "height"] ?? 0;
  const position = (event: PointerEvent) => (sideways ? event.clientX : event.clientY);
  const share = (pixels: number) => (100 * pixels) / length(pane.parentElement);
  const key = `split:${id}`;

  // A pane that is hidden has no share until it is shown.
  const tell = () => handle.setAttribute("aria-valuenow", (share(length(pane)) || 0).toFixed(0));
  const apply = () => {
    pane.style.flexBasis = localStorage.getItem(key) ?? "";
    tell();
  };
  const resize = (pixels: number) => {
    localStorage.setItem(key, `${Math.min(80, Math.max(5, share(pixels)))}%`);
    apply();
  };

  handle.addEventListener("pointerdown", (down) => {
    const start = length(pane);
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) => resize(start + direction * (position(move) - position(down)));
  });
  handle.addEventListener("lostpointercapture", () => {
    handle.onpointermove = null;
  });
  handle.addEventListener("keydown", (event) => {
    const step = keySteps[event.key];
    if (step) resize(length(pane) + direction * step);
  });
  handle.addEventListener("dblclick", () => {
    localStorage.removeItem(key);
    apply();
  });
  new ResizeObserver(tell).observe(pane);
  apply();
}
