/** Roles, accessible names and aria snapshots, as the project's Playwright computes them. */

import { inspect } from "../css/computed-style";
import { engine, selectors } from "./injected-script";
import { requireFromCore } from "./playwright-core";

export function getAriaRole(element: Element): string | null {
  return inspect(() => engine().getAriaRole(element));
}

export function accessibleText(
  element: Element,
  kind: "Name" | "Description" | "ErrorMessage",
): string {
  const found = inspect(() => engine()[`getElementAccessible${kind}`](element, false));
  return typeof found === "string" ? found : found.text;
}

/** Empty with a Playwright that has no aria snapshots. */
export function ariaSnapshot(element: Element): string {
  return inspect(() => engine().injected.ariaSnapshot?.(element, {}) ?? "");
}

export function parseTemplate(text: string): object {
  const { parseAriaSnapshot } = selectors();
  if (!parseAriaSnapshot) {
    type Early = { parseAriaSnapshot(text: string): object };
    return requireFromCore<Early>("lib/server/ariaSnapshot.js").parseAriaSnapshot(text);
  }
  const { yaml } = requireFromCore<{ yaml: object }>("lib/utilsBundle.js");
  const { fragment, errors } = parseAriaSnapshot(yaml, text);
  if (errors[0]) throw new Error(errors[0].message);
  return fragment;
}

export function matchesTemplate(element: Element, template: object): boolean {
  const { matchesExpectAriaTemplate, matchesAriaTree } = engine();
  const match = matchesExpectAriaTemplate ?? matchesAriaTree;
  const matches = inspect(() => match?.(element, template).matches);
  return Array.isArray(matches) ? matches.length > 0 : !!matches;
}
