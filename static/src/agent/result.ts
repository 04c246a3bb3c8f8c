import { button, element, make, part } from "../dom";
import { countOf, fillCells } from "../list";
import { onClick } from "../notices";
import { counted, sizeText } from "../panels/format";
import { saveFile } from "../server";
import { filePath, type Outcome, pictureAddress, runPath } from "../timeline/run";
import { drawSign, outcomeNames } from "../timeline/words";
import { hasStepsLeft, type Result, type State } from "./state";

const root = element("agent-result");
const shownFiles = 200;

const meanings: Partial<Record<Outcome, string>> = {
  passed: "An expectation held after the last action.",
  unchecked: "The agent finished, but no expectation proved the result.",
};

export const saveData = (id: string, format: string) =>
  saveFile(`${runPath("data", id)}&format=${format}`, `${id}.${format}`);

export function showResult(state: State, result: Result): void {
  const { outcome, problem = "" } = state;
  drawSign(part(root, ".sign"), outcome);
  fillCells(root, {
    ".word": outcomeNames[outcome],
    ".meaning": meanings[outcome] ?? "",
    ".problem": problem,
    ".answer": problem.includes(result.answer) ? "" : result.answer,
  });
  const picture = part(root, "img") as HTMLImageElement;
  picture.hidden = !result.picture;
  if (result.picture) picture.src = pictureAddress(state, result.picture);
  const canGoOn = hasStepsLeft(state.plan);
  button("agent-go-on").hidden = !canGoOn;
  button("agent-script").className = canGoOn ? "" : "primary";
  button("agent-script").hidden = !result.hasScript;
  showData(result);
  showFiles(state, result);
}

function showData({ columns, cells, rows: total }: Result): void {
  const host = element("agent-data");
  const [names, rows] = [columns ?? [], cells ?? []];
  const textOf = (json = "null"): string => (/^("|null$)/.test(json) ? (JSON.parse(json) ?? "") : json);
  const head = make("tr", "", ...names.map((name) => make("th", "", name)));
  const body = rows.map((row) => make("tr", "", ...names.map((_, at) => make("td", "", textOf(row[at])))));
  host.hidden = !total;
  fillCells(host, { ".count": `${rows.length < total ? `first ${rows.length} of ` : ""}${counted(total, "row")}` });
  part(host, "table").replaceChildren(head, ...body);
}

function showFiles(state: State, { files }: Result): void {
  const host = element("agent-files");
  const rows = files.slice(0, shownFiles).map(({ name, file, bytes }) => {
    const save = make("button", "quiet", "Save");
    save.ariaLabel = `Save ${name}`;
    onClick(save, () => saveFile(filePath(state, file), name.replace(/.*\//, "")));
    return make("li", "", make("span", "name", name), make("span", "count", sizeText(bytes)), save);
  });
  host.hidden = !files.length;
  fillCells(host, { ".count": countOf(rows.length, files.length, rows.length < files.length) });
  part(host, "ul").replaceChildren(...rows);
}
