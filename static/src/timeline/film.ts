import { button, element, input, keyedRows, make, part } from "../dom";
import { countUntil, outcomeOf, pictureAddress, pictureAt, type Run, stepAt } from "./run";
import { Scale } from "./scale";

const frameWidth = 84;
/** A narrower step gets a bar only if something is the matter with it. */
const narrowestBar = 0.003;

const percent = (share: number) => `${share * 100}%`;

/** The filmstrip, the bars of the steps below it, and the playhead over both. */
export class Film {
  private shown?: { run: Run; scale: Scale };
  private time = 0;
  private replaying = 0;
  private readonly playhead = input("playhead");
  private readonly framesFor = keyedRows(element("film-frames"), () => make("div", "", make("img")));
  private readonly seek: (time: number) => void;

  constructor(seek: (time: number) => void) {
    this.seek = seek;
    this.playhead.addEventListener("input", () => this.jump(this.shown?.scale.timeAt(this.playhead.valueAsNumber)));
    this.playhead.addEventListener("keydown", (event) => this.onKey(event));
    button("film-play").addEventListener("click", () => (this.replaying ? this.pause() : this.replay()));
    new ResizeObserver(() => this.drawFrames()).observe(element("film-frames"));
  }

  show(run: Run): void {
    this.shown = { run, scale: new Scale(run) };
    element("film").hidden = !run.steps.length;
    this.drawFrames();
    this.drawBars(run, this.shown.scale);
  }

  moveTo(time: number): void {
    if (!this.shown) return;
    const { run, scale } = this.shown;
    const [place, seconds] = [scale.placeOf(time), `${(Math.max(0, time - run.started) / 1000).toFixed(2)} s`];
    this.time = time;
    this.playhead.valueAsNumber = place;
    this.playhead.ariaValueText = `${seconds}, step ${stepAt(run, time)?.number}`;
    element("film-head").style.setProperty("--place", percent(place));
    part(element("film-head"), "span").textContent = seconds;
  }

  pause(): void {
    cancelAnimationFrame(this.replaying);
    this.replaying = 0;
    button("film-play").ariaPressed = "false";
  }

  private jump(time?: number): void {
    this.pause();
    if (time !== undefined) this.seek(time);
  }

  private replay(): void {
    if (!this.shown) return;
    const { run, scale } = this.shown;
    const from = stepAt(run, this.time) === run.steps.at(-1) ? scale.start : this.time;
    const began = performance.now();
    const advance = () => {
      const time = Math.min(scale.end, from + performance.now() - began);
      this.seek(time);
      if (time < scale.end) this.replaying = requestAnimationFrame(advance);
      else this.pause();
    };
    button("film-play").ariaPressed = "true";
    advance();
  }

  /** The arrows go to the nearest moment at which a step begins or the picture changes. */
  private onKey(event: KeyboardEvent): void {
    if (event.key === " ") button("film-play").click();
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction || !this.shown) return;
    event.preventDefault();
    const { steps, pictures } = this.shown.run;
    const moments = [...steps, ...pictures].map(({ time }) => time).sort((a, b) => a - b);
    const passed = countUntil(moments, direction > 0 ? this.time : this.time - 0.001, (time) => time);
    this.jump(moments[direction > 0 ? passed : passed - 1]);
  }

  private drawFrames(): void {
    if (!this.shown) return;
    const { run, scale } = this.shown;
    const count = Math.round(element("film-frames").clientWidth / frameWidth);
    for (const [slot, frame] of this.framesFor(Array.from({ length: count }, (_, index) => String(index)))) {
      const time = scale.timeAt((Number(slot) + 1) / count);
      const picture = pictureAt(run, time, stepAt(run, time)?.session);
      const image = part(frame, "img");
      const src = picture && pictureAddress(run, picture.file);
      image.hidden = !src;
      if (src && image.getAttribute("src") !== src) Object.assign(image, { src, alt: "" });
    }
  }

  private drawBars(run: Run, scale: Scale): void {
    const bars = run.steps.flatMap((step, index) => {
      const left = scale.placeOf(step.time);
      const width = scale.placeOf(run.steps[index + 1]?.time ?? scale.end) - left;
      const outcome = outcomeOf(run, step);
      if (width < narrowestBar && outcome === "passed" && !step.review) return [];
      const bar = make("div");
      Object.assign(bar.dataset, { outcome, verdict: step.review?.verdict ?? "" });
      Object.assign(bar.style, { left: percent(left), width: percent(width) });
      return bar;
    });
    element("film-steps").replaceChildren(...bars);
  }
}
