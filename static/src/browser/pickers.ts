// Stand-ins for the popups that Chromium draws outside the page. A choice is applied by an ordinary command.

import { button, byId, element, input } from "../dom";
import { attempt, onClick, onSubmit } from "../notices";
import type { Picker } from "./aside";
import { command, literal } from "./commands";
import type { Picture } from "./picture";
import { sendFiles } from "./uploads";

const popup = byId("picker", HTMLFormElement);
const list = byId("picker-list", HTMLSelectElement);
const field = input("picker-value");
const files = input("picker-files");
const mostRows = 12;
let shown: Picker | undefined;

export function startPickers(): void {
  onSubmit(popup, () => apply("fill", field.value, shown?.attributes?.value));
  onClick(button("picker-cancel"), closePicker);
  onClick(button("picker-choose"), () => files.click());
  list.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLOptionElement && !target.matches(":disabled")) attempt(() => choose(target));
  });
  popup.addEventListener("keydown", (event) => {
    const option = event.target === list && event.key === "Enter" && list.selectedOptions[0];
    if (!option && event.key !== "Escape") return;
    event.preventDefault();
    attempt(option ? () => choose(option) : closePicker);
  });
  files.addEventListener("change", () => attempt(upload));
  files.addEventListener("cancel", closePicker);
  // As in a browser, the click that closes a popup does nothing else.
  onClick(element("picker-backdrop"), closePicker);
}

export function closePicker(): void {
  if (!shown) return;
  shown = undefined;
  popup.hidden = element("picker-backdrop").hidden = true;
  element("keys").focus({ preventScroll: true });
}

function choose(option: HTMLOptionElement): unknown {
  return option.defaultSelected ? closePicker() : apply("select", option.value);
}

function apply(verb: string, value: string, before?: string): unknown {
  const selector = shown?.selector;
  closePicker();
  return selector && value !== before && command(verb, selector, ...literal(value));
}

async function upload(): Promise<void> {
  const [selector, chosen] = [shown?.selector, [...(files.files ?? [])]];
  closePicker();
  if (selector && chosen.length) await command("upload", selector, ...(await sendFiles(chosen)));
}

export function showPicker(picker: Picker, picture: Picture): void {
  if (picker.type === "filesystem") {
    throw new Error("The page opens files with the File System Access API, which works only in a visible window.");
  }
  shown = picker;
  const kind = picker.type === "select" || picker.type === "file" ? picker.type : "value";
  popup.dataset.kind = kind;
  popup.hidden = element("picker-backdrop").hidden = false;
  const control = { select: fillList, file: fillChooser, value: fillField }[kind](picker);
  place(picker, picture);
  (kind === "file" ? button("picker-choose") : control).focus({ preventScroll: true });
  list.selectedOptions[0]?.scrollIntoView({ block: "nearest" });
  // The click in the preview lets this page open the real picker too, unless that was long ago.
  if (control instanceof HTMLInputElement && navigator.userActivation.isActive) control.showPicker();
}

function fillList({ options = [], name }: Picker): HTMLElement {
  list.replaceChildren();
  let group: HTMLOptGroupElement | undefined;
  for (const { label, choice, selected = false, disabled = false, ...rest } of options) {
    if (rest.group !== group?.label) {
      group = rest.group === undefined ? undefined : list.appendChild(document.createElement("optgroup"));
      group?.setAttribute("label", rest.group ?? "");
    }
    (group ?? list).append(Object.assign(new Option(label, choice, selected, selected), { disabled }));
  }
  list.size = Math.max(2, Math.min(mostRows, list.querySelectorAll("*").length));
  list.ariaLabel = name || "Options";
  return list;
}

function copyAttributes(to: HTMLInputElement, names: string[], { attributes = {} }: Picker): void {
  for (const name of names) {
    const value = attributes[name];
    if (value === undefined) to.removeAttribute(name);
    else to.setAttribute(name, value);
  }
}

function fillField(picker: Picker): HTMLElement {
  field.type = picker.type;
  copyAttributes(field, ["min", "max", "step"], picker);
  field.value = picker.attributes?.value ?? "";
  field.ariaLabel = picker.name || "Value";
  return field;
}

function fillChooser(picker: Picker): HTMLElement {
  files.value = "";
  copyAttributes(files, ["accept", "multiple", "webkitdirectory"], picker);
  const wanted = files.webkitdirectory ? "a folder" : files.multiple ? "files" : "a file";
  element("picker-question").textContent = `The page asks for ${wanted} from your computer.`;
  return files;
}

/** Puts the popup under its control, or as near as the stage allows. One with no control goes in the middle. */
function place({ box: [x, y, width, height] }: Picker, picture: Picture): void {
  const [stage, canvas] = [element("stage").getBoundingClientRect(), picture.canvas.getBoundingClientRect()];
  const scale = canvas.width / picture.page.width;
  const within = (wanted: number, room: number) => `${Math.max(4, Math.min(width ? wanted : room / 2, room - 4))}px`;
  popup.style.minWidth = `${Math.min(width * scale, stage.width - 8)}px`;
  popup.style.left = popup.style.top = "0";
  const room = { x: stage.width - popup.offsetWidth, y: stage.height - popup.offsetHeight };
  popup.style.left = within(canvas.left - stage.left + x * scale, room.x);
  popup.style.top = within(canvas.top - stage.top + (y + height) * scale + 2, room.y);
}
