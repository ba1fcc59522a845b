/** The mouse: the events that Chromium sends for a move, a press and a release. */

import { approximate } from "../base/capabilities";
import { nextTask, sleep } from "../base/timing";
import { flatChildren, flatLineage, isElement, isTag, lineage, shadowOf } from "../base/tree";
import { inspect, invalidateStyles, isOutOfFlow, styleOf } from "../css/computed-style";
import { isInert, modalOf } from "../css/top-layer";
import { hasText, isVisible } from "../css/visibility";
import type { Point } from "../layout/box";
import { layoutOf } from "../layout/geometry";
import { elementsAt } from "../layout/hit-testing";
import { fire, fireInputAndChange, type EventFields } from "./events";
import { focusNearest } from "./focus";
import { isNativelyDisabled } from "./form-controls";
import { dismissAround, noteUserActivation } from "./light-dismiss";
import { asUser } from "./listeners";
import { aimAt, pointerFields } from "./pointer-position";
import { MOUSE_ID, notePress, releaseCaptured } from "./pointer-capture";
import { selectAt } from "./pointer-selection";
import { setValue } from "./text-fields";

export interface ClickOptions {
  button?: "left" | "middle" | "right";
  clickCount?: number;
  delay?: number;
  /** The target is a modal dialog, hit outside its box. */
  isOnBackdrop?: boolean;
}

const BUTTONS = {
  left: { button: 0, buttons: 1 },
  middle: { button: 1, buttons: 4 },
  right: { button: 2, buttons: 2 },
};
const POINTER = { pointerId: MOUSE_ID, pointerType: "mouse", isPrimary: true, width: 1, height: 1 };
const INTERACTIVE = "a, button, label, select, summary, svg, [contenteditable], [role=button]";

/** The element under the mouse and its ancestors, as they were when the mouse got there. */
let hovered: Element[] = [];
let pressed: Element[] = [];
let isPointerLast = false;

export function isHovered(element: Element): boolean {
  return hovered.includes(element);
}

export const isPressed = (element: Element): boolean => pressed.includes(element);

/** Whether the mouse was used after the keyboard, so that the focus shows no ring. */
export const wasFocusedByPointer = (): boolean => isPointerLast;

export function noteKeyboardUse(): void {
  isPointerLast = false;
}

export function resetPointer(): void {
  [hovered, pressed, isPointerLast] = [[], [], false];
  invalidateStyles();
}

function receivesEvents(element: Element): boolean {
  return inspect(() => styleOf(element).pointerEvents !== "none") && !isInert(element);
}

function isStillThere(element: Element): boolean {
  if (!element.isConnected) return false;
  const { rendered, visibility } = inspect(() => styleOf(element));
  return rendered && visibility === "visible" && receivesEvents(element);
}

/** The child that a click in the middle of a plain wrapper lands on. */
function soleChild(element: Element): Element | undefined {
  if (element.matches(INTERACTIVE) || element === element.ownerDocument.body) return undefined;
  const nodes = flatChildren(element);
  const takesRoom = (child: Element): boolean =>
    styleOf(child).display === "contents"
      ? flatChildren(child).some((each) => (isElement(each) ? takesRoom(each) : hasText(each)))
      : isVisible(child) && !isOutOfFlow(styleOf(child).declared);
  const children = nodes.filter(isElement).filter(takesRoom);
  return !nodes.some(hasText) && children.length === 1 ? children[0] : undefined;
}

/** The element itself, or what the nominal layout puts at a point of it. */
export function innermostAt(element: Element, position?: Point): Element {
  approximate("hit-testing");
  return elementsAt(element, aimAt(element, position, true)())[0] ?? element;
}

/** Whether a click is meant for the element's children: it is a component, or wraps one control and its label. */
function isWrapper(element: Element): boolean {
  if (element.matches(`body, ${INTERACTIVE}`)) return false;
  if (shadowOf(element) || "host" in element.getRootNode()) return true;
  const parts = [...element.querySelectorAll(`input, textarea, ${INTERACTIVE}`)];
  const controls = parts
    .filter((part) => part.localName !== "svg")
    .map((part) => (isTag(part, "label") && part.control) || part);
  return new Set(controls).size === 1;
}

/** Where a click on this element lands, or undefined if it would go through. */
export function hitTarget(element: Element): Element | undefined {
  return inspect(() => {
    const modal = modalOf(element.ownerDocument);
    if (modal && modal !== element && flatLineage(modal).includes(element)) return modal;
    const child = soleChild(element);
    const inner = child && !isNativelyDisabled(child) ? hitTarget(child) : undefined;
    if (inner) return inner;
    if (layoutOf(element) && isWrapper(element) && receivesEvents(element))
      return innermostAt(element);
    if (receivesEvents(element)) return element;
    // Playwright accepts a click that reaches the enclosing button or link.
    const control = element.closest("button, [role=button], a, [role=link]");
    return control && receivesEvents(control) ? control : undefined;
  }, element.ownerDocument);
}

const at = (modifiers: EventFields): EventFields => ({ ...modifiers, ...pointerFields() });

export async function moveTo(target: Element, modifiers: EventFields): Promise<void> {
  await asUser(() => move(target, modifiers));
  await nextTask();
}

function move(target: Element, modifiers: EventFields): void {
  const before = hovered.filter((element) => element.isConnected);
  const after = flatLineage(target);
  hovered = after;
  invalidateStyles();
  const kinds = [
    ["pointer", { ...at(modifiers), ...POINTER, button: -1 }],
    ["mouse", at(modifiers)],
  ] as const;
  for (const [kind, fields] of before[0] === target ? [] : kinds) {
    const direct = { ...fields, bubbles: false, cancelable: false, composed: false };
    const from = before[0] ?? null;
    if (from) fire(from, `${kind}out`, { ...fields, relatedTarget: target });
    for (const left of before.filter((element) => !after.includes(element))) {
      fire(left, `${kind}leave`, { ...direct, relatedTarget: target });
    }
    fire(target, `${kind}over`, { ...fields, relatedTarget: from });
    for (const entered of after.filter((element) => !before.includes(element)).reverse()) {
      fire(entered, `${kind}enter`, { ...direct, relatedTarget: from });
    }
  }
  for (const [kind, fields] of kinds)
    fire(target, `${kind}move`, { ...fields, movementX: 1, movementY: 1 });
}

/** What a press in the middle of a slider, or on an option of a list box, chooses. */
function chooseAt(target: Element, adds: boolean): void {
  const select = isTag(target, "option") && target.closest("select");
  if (isNativelyDisabled(target) || (select && isNativelyDisabled(select))) return;
  if (select) {
    const keepsOthers = adds && select.multiple;
    const wanted = [...select.options].map((option) =>
      option === target ? !(keepsOthers && option.selected) : keepsOthers && option.selected,
    );
    if (wanted.every((isSelected, index) => isSelected === select.options[index].selected)) return;
    wanted.forEach((isSelected, index) => (select.options[index].selected = isSelected));
    fireInputAndChange(select);
  } else if (isTag(target, "input") && target.type === "range") {
    const before = target.value;
    setValue(target, String((Number(target.min || 0) + Number(target.max || 100)) / 2));
    if (target.value !== before) fireInputAndChange(target);
  }
}

export async function click(
  target: Element,
  modifiers: EventFields,
  options: ClickOptions,
): Promise<void> {
  const { button, buttons } = BUTTONS[options.button ?? "left"];
  const path = flatLineage(target);
  const send = (element: Element, type: string, fields: EventFields, className?: string) => {
    const isMuted = !type.startsWith("pointer") && lineage(element).some(isNativelyDisabled);
    return isMuted || fire(element, type, { ...at(modifiers), button, ...fields }, className);
  };
  const press = (detail: number): boolean => {
    noteUserActivation();
    notePress();
    [pressed, isPointerLast] = [path, true];
    const sendsMouse = send(target, "pointerdown", { ...POINTER, buttons, pressure: 0.5 });
    if (sendsMouse && send(target, "mousedown", { buttons, detail })) {
      focusNearest(target);
      selectAt(target, detail, !!modifiers.shiftKey, button === 2);
      if (!button) chooseAt(target, !!(modifiers.ctrlKey || modifiers.metaKey));
    }
    if (button === 2) send(target, "contextmenu", { ...POINTER, buttons }, "PointerEvent");
    return sendsMouse;
  };
  const release = (detail: number, sendsMouse: boolean): void => {
    // The press may have removed or hidden the target, or put it behind a modal layer.
    pressed = [];
    let under = path.find(isStillThere) ?? target;
    if (under === target) dismissAround(target, !!options.isOnBackdrop);
    releaseCaptured({ ...at(modifiers), ...POINTER }, (holder) => {
      under = holder ?? under;
      send(under, "pointerup", { ...POINTER, pressure: 0 });
      if (sendsMouse) send(under, "mouseup", { detail });
    });
    if (!target.isConnected) return;
    send(under, button ? "auxclick" : "click", { ...POINTER, detail }, "PointerEvent");
    if (detail === 2 && !button) send(under, "dblclick", { detail });
  };

  for (let detail = 1; detail <= (options.clickCount ?? 1); detail++) {
    const sendsMouse = await asUser(() => press(detail));
    if (options.delay) await sleep(options.delay);
    await asUser(() => release(detail, sendsMouse));
  }
  if (options.clickCount !== 0) await nextTask();
}
