/** Playwright's actionability checks: the conditions that an element must meet before an action. */

import { inspect } from "../css/computed-style";
import { coveringLayer } from "../css/overlays";
import { blockingModal } from "../css/top-layer";
import { isVisible } from "../css/visibility";
import { hitTarget } from "../dom/pointer";
import { NotYet, type Timeout } from "./driver";
import { isEditable, isEnabled } from "./element-state";
import type { Locator } from "./locator";
import { onlyOne, preview } from "./query";
import { tracer } from "./tracing";

/** Returns why the element fails the check, or false if it passes. */
export type Condition = (element: Element) => string | false;

export interface ActionOptions extends Timeout {
  force?: boolean;
}

export const visible: Condition = (element) => !isVisible(element) && "element is not visible";
export const enabled: Condition = (element) => !isEnabled(element) && "element is not enabled";
export const editable: Condition = (element) => !isEditable(element) && "element is not editable";
export const drawn: Condition = (element) => !element.checkVisibility() && "element is not visible";
export const hittable: Condition = (element) => {
  const isHit = !!hitTarget(element);
  // Playwright accepts a click that reaches the enclosing button or link.
  const control = element.closest("button, [role=button], a, [role=link]") ?? element;
  const layer = isHit ? inspect(() => coveringLayer(control)) : blockingModal(element);
  if (!isHit && !layer) return "element does not receive pointer events";
  return !!layer && `${preview(layer)} intercepts pointer events`;
};

/** Waits for the locator's only element to meet the conditions. */
export function waitForElement(
  locator: Locator,
  method: string,
  options: Timeout = {},
  conditions: Condition[] = [],
): Promise<Element> {
  return locator.driver.waitFor(`locator.${method}`, locator, options, () => {
    const element = onlyOne(locator.elements(), locator);
    if (!element) return new NotYet("no element matches");
    for (const condition of conditions) {
      const problem = condition(element);
      if (problem) return new NotYet(`found ${preview(element)}, but ${problem}`);
    }
    tracer?.reached(element);
    return element;
  });
}

export function unlessForced(options: ActionOptions, ...conditions: Condition[]): Condition[] {
  return options.force ? [] : conditions;
}
