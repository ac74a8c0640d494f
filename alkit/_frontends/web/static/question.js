// The one dialog that asks for a name, a list or a yes.
import { $, element } from "./dom.js";

/** Resolves to what was typed, or null if cancelled. Without a `value` there is no field. */
export function ask({ title, detail, value, lines = 1, accept = "Save" }) {
  const dialog = $("question");
  const field = lines > 1 ? element("textarea", { rows: lines }) : element("input");
  Object.assign(field, { value: value ?? "", dir: "auto", ariaLabel: title });
  $("question-title").textContent = title;
  $("question-detail").textContent = detail;
  $("question-accept").textContent = accept;
  $("question-field").replaceChildren(...(value === undefined ? [] : [field]));
  dialog.showModal();
  if (lines === 1) field.select();
  return new Promise((resolve) => {
    const finish = (answer) => {
      dialog.close();
      resolve(answer);
    };
    $("question-accept").onclick = () => finish(field.value.trim());
    $("question-cancel").onclick = dialog.oncancel = () => finish(null);
    dialog.onclose = () => dialog.open || resolve(null);
    field.onkeydown = (event) => {
      const done = lines === 1 || event.ctrlKey || event.metaKey;
      if (event.key !== "Enter" || event.isComposing || !done) return;
      event.preventDefault();
      finish(field.value.trim());
    };
  });
}
