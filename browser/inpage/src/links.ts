// Lists a document's links for the link check.

import { clip, frameIdOf, queryDeep, squeeze } from "./dom";
import { nextFrame } from "./pointer";

// Frameworks send such links by script, with another method or after a question.
const acting =
  "[data-method]:not([data-method=get i]),[data-turbo-method]:not([data-turbo-method=get i])," +
  "[data-confirm],[data-turbo-confirm],[hx-post],[hx-put],[hx-patch],[hx-delete],[onclick*='confirm(']";

function addressOf(link: Element): string {
  const written = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
  // Unlike URL, a link's own href encodes the query as the document does.
  if (link instanceof HTMLAnchorElement) return link.href;
  return URL.parse(written, link.baseURI)?.href ?? written;
}

function textOf(link: Element): string {
  const label = link.getAttribute("aria-label") ?? link.getAttribute("alt") ?? link.querySelector("img")?.alt;
  return clip(squeeze(link.textContent ?? "") || label || link.getAttribute("title") || "", 60);
}

export async function linksIn(scope: Element | Document) {
  const all = (css: string) => [
    ...(scope instanceof Element && scope.matches(css) ? [scope] : []),
    ...queryDeep(scope, css),
  ];
  const lazy = all("iframe[loading=lazy i]") as HTMLIFrameElement[];
  for (const frame of lazy) frame.loading = "eager";
  if (lazy.length) await nextFrame(); // The engine hears that they have begun to load, and waits for them.
  return {
    url: document.URL,
    links: all(":any-link").map((link) => ({ url: addressOf(link), text: textOf(link), acts: link.matches(acting) })),
    anchors: queryDeep(document, "[id],a[name]").flatMap((element) => [
      element.getAttribute("id") ?? "",
      (element.localName === "a" && element.getAttribute("name")) || "",
    ]),
    frames: all("iframe,frame,object,embed").flatMap((owner) => frameIdOf(owner) ?? []),
  };
}
