import { askIn, button, byId, element, input } from "../dom";
import { onClick, onSubmit, toast } from "../notices";
import { request } from "../server";

/** Mirrors model.Settings. */
interface Settings {
  model: string;
  baseUrl: string;
  context: number;
  images: boolean | null;
}

/** Mirrors model.Form. */
interface Form {
  settings: Settings;
  fixed: Partial<Record<keyof Settings, string>>;
  keys: Record<string, string>;
  presets: { name: string; baseUrl: string; keyVariable: string }[];
}

/** Mirrors model.Trial. */
interface Trial {
  seconds: number;
  context: number;
  images: boolean;
}

const dialog = byId("model-settings", HTMLDialogElement);
const provider = byId("model-provider", HTMLSelectElement);
const names = byId("model-names", HTMLSelectElement);
const key = input("model-key");
const fields = {
  model: input("model-model"),
  baseUrl: input("model-baseUrl"),
  context: input("model-context"),
  images: byId("model-images", HTMLSelectElement),
};

let form: Form;
let listed: string[] = [];
let removingKey = false;
/** Counts what has been shown, so that an answer to an older question is dropped. */
let shown = 0;

/** The model in force, or why there is none. */
export const currentModel = () => request<{ name: string; problem: string }>("GET", "model");

/** Shows the model's settings, until the user saves or leaves them. */
export async function openModelSettings(): Promise<void> {
  form = await request<Form>("GET", "model/settings");
  provider.replaceChildren(...form.presets.map((p) => new Option(p.name, p.baseUrl)), new Option("Other", ""));
  for (const name of ["model", "baseUrl", "context", "images"] as const) {
    fields[name].value = name === "images" ? String(form.settings.images) : String(form.settings[name] || "");
    fields[name].disabled = name in form.fixed;
  }
  provider.disabled = fields.baseUrl.disabled;
  const variables = Object.values(form.fixed).sort().join(", ");
  element("model-fixed").textContent = variables && `Set by variables, which win over this page: ${variables}.`;
  startEndpoint();
  await askIn(dialog);
}

export function startModelSettings(): void {
  onClick(button("open-settings"), openModelSettings);
  onClick(button("model-cancel"), () => dialog.close());
  onClick(button("model-list"), list);
  onClick(button("model-test"), test);
  onSubmit(element("model-form"), save);
  onClick(button("model-forget"), () => {
    removingKey = true;
    drawEndpoint();
    key.focus();
  });
  provider.addEventListener("change", () => {
    fields.baseUrl.value = provider.value;
    for (const field of [fields.model, fields.context]) if (!field.disabled) field.value = "";
    if (!fields.images.disabled) fields.images.value = "null";
    startEndpoint();
  });
  fields.baseUrl.addEventListener("input", () => {
    listed = [];
    removingKey = false;
    drawEndpoint();
  });
  fields.model.addEventListener("input", () => drawNames(fields.model.value));
  names.addEventListener("change", () => {
    if (!fields.model.disabled) fields.model.value = names.value;
  });
  dialog.addEventListener("input", () => show(""));
  dialog.addEventListener("close", () => {
    key.value = "";
    show("");
  });
}

/** A key that was typed for one provider must not go to the next. */
function startEndpoint(): void {
  key.value = "";
  listed = [];
  removingKey = false;
  drawEndpoint();
}

function drawEndpoint(): void {
  const address = fields.baseUrl.value.trim().replace(/(\/chat\/completions)?\/*$/, "");
  const preset = form.presets.find((p) => p.baseUrl === address);
  provider.value = preset?.baseUrl ?? "";
  const variable = form.keys[address];
  const stored = variable === "" && !removingKey;
  key.disabled = Boolean(variable);
  button("model-forget").hidden = !stored;
  if (variable) key.placeholder = `Taken from ${variable}`;
  else if (stored) key.placeholder = "Stored. Type to replace it";
  else if (preset?.baseUrl.startsWith("https:")) key.placeholder = `Paste it here, or set ${preset.keyVariable}`;
  else key.placeholder = "Only if the endpoint needs one";
  drawNames("");
}

function drawNames(filter: string): void {
  const matching = listed.filter((name) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  names.replaceChildren(...matching.map((name) => new Option(name, name, false, name === fields.model.value)));
  names.hidden = !listed.length;
  names.size = Math.min(6, Math.max(2, listed.length));
}

/** Mirrors model.Draft. */
function draft(): Settings & { key: string | null } {
  return {
    model: fields.model.value,
    baseUrl: fields.baseUrl.value,
    context: Math.round(Number(fields.context.value)),
    images: JSON.parse(fields.images.value),
    key: !key.disabled && (key.value || removingKey) ? key.value : null,
  };
}

function show(text: string, kind: "" | "passed" | "failed" = ""): number {
  Object.assign(element("model-outcome"), { textContent: text, className: kind });
  return ++shown;
}

/** Sends the draft, and shows a failure in the dialog, which covers the toasts. */
async function send<T>(method: string, path: string, meanwhile: string, done: (answer: T) => void): Promise<void> {
  const asked = show(meanwhile);
  try {
    const answer = await request<T>(method, `model/${path}`, draft());
    if (asked === shown) done(answer);
  } catch (error) {
    if (asked === shown) show((error as Error).message, "failed");
  }
}

function list(): Promise<void> {
  return send<string[]>("POST", "list", "Asking for the list…", (answer) => {
    listed = answer;
    if (answer.length === 1) fields.model.value ||= answer[0] ?? "";
    drawNames("");
    show("");
  });
}

function test(): Promise<void> {
  return send<Trial>("POST", "test", "Asking the model…", ({ seconds, context, images }) => {
    const takes = `${context.toLocaleString("en")} tokens of context, ${images ? "with" : "without"} pictures`;
    show(`The model answered in ${seconds.toFixed(1)} s. Reel will use ${takes}.`, "passed");
  });
}

function save(): Promise<void> {
  return send("PUT", "settings", "", () => {
    dialog.close();
    toast("Settings saved");
    dispatchEvent(new Event("modelchange"));
  });
}
