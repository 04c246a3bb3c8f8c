import type { Download } from "../browser/aside";
import { element, fromTemplate, keyedRows, part } from "../dom";
import { fillCells } from "../list";
import { onClick, toast } from "../notices";
import { saveFile } from "../server";
import { sizeText } from "./format";
import { setBadge } from "./tabs";

let shown = { session: "", downloads: [] as Download[] };

const rowsFor = keyedRows(element("download-list"), (id) => {
  const row = fromTemplate("download-template");
  onClick(part(row, "button"), () => save(id));
  return row;
});

function save(id: string): Promise<void> {
  const name = shown.downloads.find((file) => file.id === id)?.name ?? "";
  return saveFile(`download?${new URLSearchParams({ session: shown.session, id })}`, name);
}

export function showDownloads(session: string, downloads: Download[]): void {
  const wasWhole = ({ id }: Download) => shown.downloads.some((file) => file.id === id && file.path);
  const finished = session === shown.session && downloads.find((file) => file.path && !wasWhole(file));
  if (finished) toast(`Downloaded ${finished.name}`);
  shown = { session, downloads };
  setBadge("downloads", downloads.length);
  element("downloads-empty").hidden = downloads.length > 0;
  const rows = rowsFor(downloads.map(({ id }) => id).reverse());
  for (const { id, name, bytes, path, problem } of downloads) {
    const row = rows.get(id);
    if (!row) continue;
    row.dataset.level = problem ? "error" : "info";
    fillCells(row, { ".name": name, ".size": sizeText(bytes), ".main": problem ?? path ?? "Downloading…" });
    part(row, "button").hidden = !path;
    part(row, "button").ariaLabel = `Save ${name}`;
  }
}
