// Holds a document still for a picture that is the same every time.

import { queryDeep, type Root, rootsIn } from "./dom";
import { nextFrame } from "./pointer";

const undoing: (() => void)[] = [];

function hideCaret(root: Root): void {
  // Unlike a style element, an adopted sheet passes any CSP and wakes no observer.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@layer{*{caret-color:transparent!important}}");
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  undoing.push(() => {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}

/** An animation that ends goes to its end, and an endless one to its start. */
function stop(animation: Animation): void {
  if (animation.playState !== "running" || !animation.playbackRate) return;
  if (!(animation.timeline instanceof DocumentTimeline)) return;
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
    animation.finish();
    return;
  }
  // pause() would cut it loose from animation-play-state for good.
  const { currentTime, playbackRate } = animation;
  Object.assign(animation, { playbackRate: 0, currentTime: 0 });
  undoing.push(() => animation.playState === "idle" || Object.assign(animation, { playbackRate, currentTime }));
}

function stopDrawing(svg: SVGSVGElement): void {
  if (svg.animationsPaused() || !svg.querySelector("animate,animateTransform,animateMotion")) return;
  const time = svg.getCurrentTime();
  svg.pauseAnimations();
  if (svg.querySelector("[repeatCount=indefinite]")) svg.setCurrentTime(0);
  undoing.push(() => {
    svg.setCurrentTime(time);
    svg.unpauseAnimations();
  });
}

function isInView(element: Element): boolean {
  const box = element.getBoundingClientRect();
  return box.bottom >= 0 && box.right >= 0 && box.top <= innerHeight && box.left <= innerWidth;
}

/** Stops what moves, and names something that the picture still lacks. */
export async function holdStill(beyondView: boolean): Promise<string> {
  letMove();
  await nextFrame(); // The page answers a resize or a scroll.
  const roots = rootsIn(document) as Root[];
  roots.forEach(hideCaret);
  for (const root of roots) {
    root.getAnimations().forEach(stop);
    root.querySelectorAll("svg").forEach(stopDrawing);
  }
  const images = (queryDeep(document, "img") as HTMLImageElement[]).filter(
    (image) => !image.complete && image.checkVisibility() && (beyondView || isInView(image)),
  );
  for (const image of images) if (image.loading === "lazy") image.loading = "eager";
  if (document.fonts.status === "loading") return "a font";
  return images[0] ? `the image ${images[0].currentSrc || images[0].src}` : "";
}

export function letMove(): void {
  for (const undo of undoing.splice(0)) undo();
}
