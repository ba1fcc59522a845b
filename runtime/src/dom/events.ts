/** Dispatching events that look the same under every DOM library. */

import { define, eventClasses, windowOf } from "../base/patch";
import { dispatch } from "./listeners";

const CLASS_BY_TYPE: [RegExp, string][] = [
  [/^(pointer|(got|lost)pointercapture)/, "PointerEvent"],
  [/^(mouse|click$|dblclick$|auxclick$|contextmenu$)/, "MouseEvent"],
  [/^key/, "KeyboardEvent"],
  [/^(focus|blur)/, "FocusEvent"],
  [/^wheel$/, "WheelEvent"],
];

export type EventFields = Record<string, unknown>;

/** The key, among an event's fields, for descriptors of fields that are computed only when read. */
export const LAZY = Symbol("lazy fields");

/** Dispatches an event. Returns false if a listener prevented its default action. */
export function fire(
  target: Element,
  type: string,
  fields: EventFields = {},
  className?: string,
): boolean {
  const window = windowOf(target);
  const name = className ?? CLASS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? "Event";
  const EventClass: typeof Event =
    (name !== "Event" && Reflect.get(window, name)) ||
    eventClasses.get(window.document) ||
    window.Event;
  const { [LAZY]: lazy, ...given } = fields as EventFields & { [LAZY]?: PropertyDescriptorMap };
  const init = { bubbles: true, cancelable: true, composed: true, ...given };
  const event = new EventClass(type, init);
  // The libraries drop fields that they do not know.
  for (const [field, value] of Object.entries(init)) {
    if (Reflect.get(event, field) !== value) define(event, field, value);
  }
  if (lazy) Object.defineProperties(event, lazy);
  if (/^(Mouse|Pointer|Keyboard)/.test(name)) {
    define(event, "view", window);
    define(
      event,
      "getModifierState",
      (key: string) => !!fields[`${key.toLowerCase().replace("control", "ctrl")}Key`],
    );
  }
  dispatch(target, event);
  return !event.defaultPrevented;
}

/** For the many events that neither bubble nor leave a shadow root. */
export function fireAt(
  target: Element,
  type: string,
  fields: EventFields = {},
  className?: string,
): boolean {
  return fire(
    target,
    type,
    { bubbles: false, cancelable: false, composed: false, ...fields },
    className,
  );
}

export function fireChange(target: Element): void {
  fire(target, "change", { cancelable: false, composed: false });
}

export function fireInputAndChange(target: Element): void {
  fire(target, "input", { cancelable: false });
  fireChange(target);
}

export function fireInput(
  target: Element,
  type: "beforeinput" | "input",
  inputType: string,
  text: string,
  more: EventFields = {},
): boolean {
  const data = /^insert(Text|FromPaste|Link)$/.test(inputType) ? text : null;
  const fields = { inputType, data, cancelable: type === "beforeinput", isComposing: false };
  return fire(target, type, { ...fields, getTargetRanges: () => [], ...more }, "InputEvent");
}
