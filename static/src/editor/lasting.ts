import { button, element } from "../dom";
import { onClick, toast } from "../notices";
import { counted } from "../panels/format";
import { request } from "../server";
import type { Code } from "./code";
import type { Documents } from "./documents";

/** Mirrors Replaced in scripts/lint. */
interface Replaced {
  text: string;
  count: number;
  left: string[];
}

/** Offers to turn refs into lasting selectors, while the script has any. */
export function offerLastingSelectors(code: Code, documents: Documents): void {
  code.listen((edited) => {
    if (edited) element("refs-note").hidden = !/^[^#\n]*\b(reel|agent-browser) ((?! # ).)*@e\d/m.test(code.text);
  });
  onClick(button("replace-refs"), async () => {
    const [name, before] = [documents.name, code.text];
    const { text, count, left } = await request<Replaced>("POST", "lasting", { name, text: before });
    if (code.text !== before) return;
    code.replace(text);
    toast([`Replaced ${counted(count, "ref")}.`, ...left.slice(0, 3)].join(" "), left.length ? "alert" : "status");
  });
}
