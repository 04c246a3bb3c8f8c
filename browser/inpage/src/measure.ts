// What the page can tell about its own speed, accessibility and text.

import type Axe from "../../../static/node_modules/axe-core/axe";
import { eachChild, frameIdOf, rendering } from "./dom";
import { nextFrame } from "./pointer";

// The engine loads it into this world just before an audit.
declare const axe: typeof Axe;

function buffered<T extends PerformanceEntry>(type: string): T[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as T[];
}

type Shift = PerformanceEntry & { value: number; hadRecentInput: boolean };
type Paint = PerformanceEntry & { element: Element | null; size: number; url: string };

/** The worst burst of shifts. A burst ends after a pause of 1 s, or after 5 s. */
function worstBurst(shifts: Shift[]): number {
  let [worst, sum, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { startTime, value } of shifts) {
    if (startTime - last > 1000 || startTime - first > 5000) [sum, first] = [0, startTime];
    sum += value;
    last = startTime;
    worst = Math.max(worst, sum);
  }
  return worst;
}

const rounded = (value: number, scale = 10) => Math.round(value * scale) / scale;

export async function vitals() {
  await nextFrame();
  // A paint is reported only once it has reached the screen, and an empty page has none.
  for (let tries = 0; tries < 50 && !buffered("largest-contentful-paint").length; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const [navigation] = buffered<PerformanceNavigationTiming>("navigation");
  const first = buffered("paint").find(({ name }) => name === "first-contentful-paint");
  const largest = buffered<Paint>("largest-contentful-paint").at(-1);
  const shifts = buffered<Shift>("layout-shift").filter((shift) => !shift.hadRecentInput);
  const events = buffered<PerformanceEntry & { interactionId: number }>("event").filter((event) => event.interactionId);
  const inputs = [...buffered("first-input"), ...events].map(({ duration }) => duration);
  return {
    ttfb: navigation ? rounded(navigation.responseStart) : null,
    fcp: first ? rounded(first.startTime) : null,
    inp: inputs.length ? Math.max(...inputs) : null,
    lcp: largest && {
      startTime: rounded(largest.startTime),
      size: largest.size,
      element: largest.element?.localName,
      url: largest.url || null,
    },
    cls: {
      score: rounded(worstBurst(shifts), 10_000),
      entries: shifts.map(({ value, startTime }) => ({ value, startTime })),
    },
  };
}

// Preloading would send requests of its own.
const auditOptions = (tags: string[] | null): Axe.RunOptions => ({
  preload: false,
  ...(tags?.length && { runOnly: { type: "tag", values: tags } }),
});

export const hasAxe = () => typeof axe === "object" && "runPartial" in axe;

/** Audits this document alone, and names the frames that are still to do. */
export async function auditPart(scope: Axe.ElementContext | null, tags: string[] | null) {
  const unknown = tags?.find((tag) => !axe.getRules([tag]).length);
  if (unknown) throw new Error(`no rule has the tag "${unknown}"`);
  const context = scope ?? document;
  const frames = axe.utils.getFrameContexts(context).map(({ frameSelector, frameContext }) => {
    const owner = axe.utils.shadowSelect(frameSelector);
    return { id: (owner && frameIdOf(owner)) ?? "", scope: frameContext };
  });
  return { frames, part: JSON.stringify(await axe.runPartial(context, auditOptions(tags))) };
}

export async function auditReport(parts: string[], tags: string[] | null) {
  const report = await axe.finishRun(
    parts.map((part) => JSON.parse(part)),
    auditOptions(tags),
  );
  const findings = (results: Axe.Result[]) =>
    results.map(({ id, impact, help, helpUrl, tags, nodes }) => ({
      ...{ id, impact, help, helpUrl, tags, nodeCount: nodes.length },
      nodes: nodes.map(({ target, html, failureSummary }) => ({ target, html, failureSummary })),
    }));
  const kinds = ["violations", "incomplete", "passes", "inapplicable"] as const;
  return {
    axeVersion: axe.version,
    counts: Object.fromEntries(kinds.map((kind) => [kind, report[kind].length])),
    violations: findings(report.violations),
    incomplete: findings(report.incomplete),
  };
}

const escaped = (text: string) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The markup of what is drawn: shadow roots are opened, and hidden elements left out. */
export function shownMarkup(element: Element): string {
  const drawn = rendering(element);
  if (drawn === "gone") return "";
  let inside = "";
  eachChild(element, (child) => {
    if (child instanceof Element) inside += shownMarkup(child);
    else if (child instanceof Text && drawn === "shown") inside += escaped(child.data);
  });
  const name = element.localName;
  const attributes = ["href", "src", "alt", "start"]
    .filter((attribute) => element.hasAttribute(attribute))
    .map((attribute) => ` ${attribute}="${escaped(element.getAttribute(attribute) ?? "")}"`);
  return name === "br" ? "<br>" : `<${name}${attributes.join("")}>${inside}</${name}>`;
}
