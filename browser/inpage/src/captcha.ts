// Finds the challenges that are meant for a person, so that the agent can stop at them and keep off them.

import { closest, elementAt, focusedElement, frameOwner, isInside, isNoticeable, queryDeep, type Root } from "./dom";
import { nameOf } from "./names";
import { fromFrame, type Point } from "./pointer";

/** The address of each child frame, by its id. A widget's frame may lie in a closed shadow root. */
type Frames = Record<string, string>;

interface Challenge {
  name: string;
  parts: Element[];
  solved: boolean;
}

// A solved widget writes its token into a field of the page.
const services = [
  { name: "reCAPTCHA", frame: /\/recaptcha\/(api2|enterprise)\/(anchor|bframe)/, token: "g-recaptcha-response" },
  { name: "hCaptcha", frame: /^[^?#]*hcaptcha(\.com\/|.*\.html)/, token: "h-captcha-response" },
  {
    name: "Cloudflare Turnstile",
    frame: /^[^?#]*(challenges\.cloudflare\.com\/|\/cdn-cgi\/challenge-platform\/)/,
    token: "cf-turnstile-response",
  },
  { name: "Arkose", frame: /^[^?#]*(arkoselabs|funcaptcha)\.com\// },
  { name: "DataDome", frame: /^[^?#]*captcha-delivery\.com\// },
  {
    name: "GeeTest",
    css: ".geetest_holder,.geetest_box,.geetest_panel_box",
    done: ".geetest_success,.geetest_lock_success,.geetest_radar_success",
  },
  { name: "Cloudflare's check", css: "#challenge-stage,#challenge-running,#cf-challenge-running" },
  { name: "a press-and-hold check", css: "#px-captcha" },
  { name: "a slider puzzle", css: '[class*="captcha" i][class*="slide" i]' },
];

const isShown = (element: Element) => isNoticeable(element, 9);

function ofServices(frames: Frames): Challenge[] {
  return services.flatMap(({ name, frame, css, token, done }) => {
    const owners = Object.keys(frames).flatMap((id) => {
      const owner = frameOwner(id);
      const address = `${owner?.getAttribute("src") || frames[id]}`;
      const isBadge = /size=invisible/.test(address) && !/frame=challenge/.test(address);
      return owner && !isBadge && (frame?.test(address) || frame?.test(`${frames[id]}`)) ? [owner] : [];
    });
    const parts = [...owners, ...(css ? queryDeep(document, css) : [])].filter(isShown);
    if (!parts.length) return [];
    const tokens = token ? (queryDeep(document, `[name="${token}"]`) as HTMLInputElement[]) : [];
    const hasToken = tokens.length > 0 && tokens.every(({ value }) => value);
    return [{ name, parts, solved: hasToken || (done !== undefined && queryDeep(document, done).length > 0) }];
  });
}

const asksForProof =
  /not a (ro)?bot|you( are|'re)? (a )?human|i( am|'m) (a )?human|(characters|letters|code|text) (shown )?(in|from) the (image|picture)/i;

const hasMark = (element: Element, attributes: string[]) =>
  attributes.some((name) => /captcha/i.test(element.getAttribute(name) ?? ""));

const isTextField = (input: HTMLInputElement) => ["text", "password", "number", "tel"].includes(input.type);

/** A field that says what it is for. The settings of a CAPTCHA service mention the word too. */
function isNamedAnswer(input: HTMLInputElement): boolean {
  const words = `${input.name} ${input.id} ${input.placeholder} ${nameOf(input)}`;
  if (input.type === "checkbox") return asksForProof.test(words);
  return (
    isTextField(input) && (asksForProof.test(words) || /captcha/i.test(words)) && !/key|secret|search/i.test(words)
  );
}

/** The field of a puzzle's form that lies nearest to it. */
function answerTo(puzzle: Element, fields: HTMLInputElement[]): HTMLInputElement | undefined {
  const form = puzzle.closest("form") ?? closest(puzzle, (at) => fields.some((field) => at.contains(field)));
  if (!form || (form.localName !== "form" && (form.textContent ?? "").length > 300)) return undefined;
  const own = fields.filter((field) => form.contains(field) && isTextField(field));
  const middle = (element: Element) => element.getBoundingClientRect().top + element.getBoundingClientRect().height / 2;
  const distance = (field: Element) => Math.abs(middle(field) - middle(puzzle));
  const plain = own.filter((field) => field.type !== "password");
  const answer = own.find(isNamedAnswer) ?? own.toSorted((a, b) => distance(a) - distance(b))[0];
  if (answer?.type !== "password") return answer;
  // Here the puzzle is the password of a guest account that the form names. Other users have their own.
  const guests = [...form.querySelectorAll("b,strong,code")].map((name) => name.textContent);
  return plain.some(({ value }) => value && !guests.includes(value)) ? undefined : answer;
}

/** A puzzle with the controls that belong to it, such as one that reads it aloud or fills it in. */
function widgetOf(puzzle: Element, others: Element[]): Element {
  let widget = puzzle;
  for (let at = puzzle.parentElement; at && !others.some((other) => at?.contains(other)); at = at.parentElement) {
    if (hasMark(at, ["id", "class"])) widget = at;
  }
  return widget;
}

function homeMade(): Challenge[] {
  const fields = (queryDeep(document, "input") as HTMLInputElement[]).filter(isShown);
  if (!fields.length) return [];
  const found = new Map(fields.filter(isNamedAnswer).map((answer) => [answer, [answer] as Element[]]));
  for (const puzzle of queryDeep(document, "img,canvas,svg,pre")) {
    const { parentElement: holder } = puzzle;
    const marked = hasMark(puzzle, ["id", "class", "alt", "src"]) || (holder && hasMark(holder, ["id", "class"]));
    const answer = marked && isShown(puzzle) && answerTo(puzzle, fields);
    if (!answer) continue;
    const others = [
      ...fields.filter((field) => field !== answer && isTextField(field)),
      ...queryDeep(document, "[type=submit]"),
    ];
    found.set(answer, [answer, widgetOf(puzzle, others)]);
  }
  return [...found].map(([answer, parts]) => ({
    name: "a puzzle of the site's own",
    parts: [...parts, ...(answer.labels ?? [])],
    solved: answer.type === "checkbox" ? answer.checked : answer.value !== "",
  }));
}

const challenges = (frames: Frames) => [...ofServices(frames), ...homeMade()];

/** Names a challenge that waits, and else lists the frames that may show one. */
export function waitingCaptcha(frames: Frames): { name?: string | undefined; frames: string[] } {
  const all = challenges(frames);
  const inner = Object.keys(frames).filter((id) => {
    const owner = frameOwner(id);
    return owner && isShown(owner) && !services.some(({ frame }) => frame?.test(`${frames[id]}`));
  });
  return { name: all.find(({ solved }) => !solved)?.name, frames: inner };
}

/** Names the challenge that a press at point would reach, or with no point a key. The search may go on in a frame. */
export function captchaInReach(
  frames: Frames,
  point: Point | null,
): { name?: string; frame?: string; point?: Point | null } {
  const isReached = (element: Element) => {
    const root = element.getRootNode() as Root;
    return element === (point ? root.elementFromPoint(point.x, point.y) : root.activeElement);
  };
  const reached = point ? elementAt(point.x, point.y) : focusedElement();
  const met = challenges(frames).find(({ parts }) => parts.some((part) => isInside(reached, part) || isReached(part)));
  if (met) return { name: met.name };
  const frame = Object.keys(frames).find((id) => frameOwner(id)?.isConnected && isReached(frameOwner(id) as Element));
  if (!frame) return {};
  const corner = fromFrame(frame, { x: 0, y: 0 });
  return { frame, point: point && { x: point.x - corner.x, y: point.y - corner.y } };
}
