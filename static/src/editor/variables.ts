import { askIn, button, byId, element, fromTemplate, part } from "../dom";
import { request } from "../server";

/** Mirrors variable in ui/variables.go. */
interface Variable {
  name: string;
  secret: boolean;
}

const dialog = byId("variables", HTMLDialogElement);
const fields = element("variables-fields");

button("variables-cancel").addEventListener("click", () => dialog.close());

function fieldFor({ name, secret }: Variable): HTMLElement {
  const row = fromTemplate("variable-template");
  part(row, "code").textContent = name;
  Object.assign(part(row, "input"), { name, type: secret ? "password" : "text" });
  return row;
}

/** Asks for the variables that the lines to run require and lack. Gives nothing if the user cancels. */
export async function askVariables(
  lines: { before?: string; selected: string },
  path = "variables",
): Promise<object | undefined> {
  const missing = await request<Variable[]>("POST", path, lines);
  if (!missing.length) return {};
  fields.replaceChildren(...missing.map(fieldFor));
  let answers: object | undefined;
  element("variables-form").onsubmit = (event) => {
    event.preventDefault();
    const filled = [...fields.querySelectorAll("input")].filter(({ value }) => value);
    answers = Object.fromEntries(filled.map(({ name, value }) => [name, value]));
    dialog.close();
  };
  await askIn(dialog);
  fields.replaceChildren();
  return answers;
}
