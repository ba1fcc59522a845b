/** The state of a page's form controls, which a browser restores on history traversal. */

import { isTag } from "../base/tree";
import { fireInputAndChange } from "../dom/events";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type State = string | boolean | boolean[];

export type FormState = Map<string, State>;

const NOT_KEPT = /^(password|file|hidden|submit|image|reset|button)$/;

/** Keyed by form, name, type, and index among the controls that share those three. */
function controlsOf(document: Document): Map<string, Control> {
  const controls = new Map<string, Control>();
  const counts = new Map<string, number>();
  for (const control of document.querySelectorAll<Control>("input, select, textarea")) {
    const { form, name, type } = control;
    const autocomplete = control.getAttribute("autocomplete") ?? form?.getAttribute("autocomplete");
    if (NOT_KEPT.test(type) || autocomplete?.toLowerCase() === "off") continue;
    const kind = [form?.getAttribute("action"), name, type].join(" ");
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    controls.set(`${kind} ${counts.get(kind)}`, control);
  }
  return controls;
}

function stateOf(control: Control): State {
  if (isTag(control, "select")) return Array.from(control.options, ({ selected }) => selected);
  return /^(checkbox|radio)$/.test(control.type)
    ? (control as HTMLInputElement).checked
    : control.value;
}

/** Starts watching for input. Returns a function that gives the state of the edited controls. */
export function watchForms(window: Window): () => FormState {
  const edited = new Set<EventTarget | null>();
  window.addEventListener("input", ({ target }) => edited.add(target), true);
  return () => {
    const controls = edited.size ? [...controlsOf(window.document)] : [];
    return new Map(
      controls.flatMap(([key, control]) => (edited.has(control) ? [[key, stateOf(control)]] : [])),
    );
  };
}

export function restoreForms(document: Document, saved: FormState): void {
  for (const [key, control] of controlsOf(document)) {
    const state = saved.get(key);
    if (state === undefined || String(state) === String(stateOf(control))) continue;
    if (Array.isArray(state))
      Array.from((control as HTMLSelectElement).options).forEach(
        (option, index) => (option.selected = !!state[index]),
      );
    // Bypass a framework's own setter, as a browser does.
    else
      Reflect.set(
        Object.getPrototypeOf(control),
        typeof state === "string" ? "value" : "checked",
        state,
        control,
      );
    fireInputAndChange(control);
  }
}
