import { interject, shownSession } from "../browser/commands";
import { button } from "../dom";
import { onClick, toast } from "../notices";
import type { Documents } from "./documents";

/** Saves what an assistant did in the shown session as a new script. */
export function offerTranscripts(documents: Documents): void {
  onClick(button("save-transcript"), async () => {
    const session = shownSession();
    await documents.add(session, await interject("session", "script"));
    toast(`Saved ${documents.name}`);
  });
}
