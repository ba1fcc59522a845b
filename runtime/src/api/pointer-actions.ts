/** A locator's mouse actions: wait for the element, move there, and click. */

import { unsupported } from "../base/errors";
import { flatParent } from "../base/tree";
import { inspect } from "../css/computed-style";
import { coveringLayer } from "../css/overlays";
import { blockingModal } from "../css/top-layer";
import { click, hitTarget, innermostAt, moveTo, type ClickOptions } from "../dom/pointer";
import { movePointer } from "../dom/pointer-position";
import type { Point } from "../layout/box";
import { layoutOf } from "../layout/geometry";
import { scrollIntoViewIfNeeded } from "../layout/scrolling";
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
  position?: Point;
  trial?: boolean;
}

/** Hovering may make the app re-render the element. The mouse follows it at most this many times. */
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
    const { position } = options;
    const layout = layoutOf(element);
    if (position && !layout) unsupported(`The option "position" of locator.${method}`);
    if (layout?.isUsed) scrollIntoViewIfNeeded(element);
    const centre = (options.force && inspect(() => coveringLayer(element))) || hitTarget(element);
    const hit = centre && position ? innermostAt(element, position) : centre;
    const backdrop = hit ? undefined : blockingModal(element);
    const target = hit ?? backdrop ?? flatParent(element) ?? element;
    movePointer(element, position);
    if (moves < MAX_MOVES) await moveTo(target, modifiers);
    if (!isHover && !target.isConnected) continue;
    // The mouse move may have opened an overlay, or hidden the element.
    if (!isHover && !options.force && (visible(element) || hittable(element))) {
      moves = Math.min(moves, MAX_MOVES - 2);
      continue;
    }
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
