import { byId } from "../dom";

/** Shows the model's settings, until the user saves or leaves them. */
export async function openModelSettings(): Promise<void> {
  byId("model-settings", HTMLDialogElement).showModal();
}
