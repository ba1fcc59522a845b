/** A locator's mouse actions: wait for the element, move there, and click. */

import { blockingModal } from "../css/top-layer";
import { click, hitTarget, moveTo, type ClickOptions } from "../dom/pointer";
import {
  drawn,
  enabled,
  hittable,
  visible,
  waitForElement,
  type ActionOptions,
} from "./actionability";
import { controlOf, isChecked } from "./element-state";
import { modifierFields } from "./keyboard";
import type { Locator } from "./locator";

export interface PointerOptions extends ActionOptions, ClickOptions {
  modifiers?: string[];
  trial?: boolean;
}

/** Hovering may make the app draw the element anew, so the mouse follows it this many times. */
const MAX_MOVES = 3;

/** Hovers, then clicks `clickCount` times. Returns the element that the locator matched. */
export async function point(
  locator: Locator,
  method: string,
  options: PointerOptions,
): Promise<Element> {
  const isHover = options.clickCount === 0;
  const modifiers = modifierFields(options.modifiers ?? locator.driver.heldKeys);
  const required = isHover ? [visible, hittable] : [visible, enabled, hittable];
  for (let moves = 0; ; moves++) {
    // Even a forced click needs a box to aim at.
    const element = await waitForElement(
      locator,
      method,
      options,
      options.force ? [drawn] : required,
    );
    const hit = hitTarget(element);
    const backdrop = hit ? undefined : blockingModal(element);
    const target = hit ?? backdrop ?? element.parentElement ?? element;
    if (moves < MAX_MOVES) await moveTo(target, modifiers);
    if (!isHover && !target.isConnected) continue;
    if (!options.trial) await click(target, modifiers, { ...options, isOnBackdrop: !!backdrop });
    return locator.driver.finish(element);
  }
}

export async function setChecked(
  locator: Locator,
  checked: boolean,
  options: PointerOptions,
): Promise<void> {
  const method = checked ? "check" : "uncheck";
  const element = await waitForElement(locator, method, options);
  if (isChecked(element) === checked) return;
  if (!checked && controlOf(element).matches("input[type=radio]")) {
    throw new Error(`locator.${method}: Cannot uncheck radio button`);
  }
  const clicked = await point(locator, method, options);
  const result = clicked.isConnected ? clicked : await waitForElement(locator, method, options);
  if (!options.trial && isChecked(result) !== checked) {
    throw new Error(`locator.${method}: Clicking the checkbox did not change its state`);
  }
}
