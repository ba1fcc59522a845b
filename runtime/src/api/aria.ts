/** Aria snapshots, as the project's Playwright takes and reads them. */

import { unsupported } from "../base/errors";
import { inspect } from "../css/computed-style";
import { engine, selectors } from "./injected-script";
import { requireFromCore } from "./playwright-core";

export interface SnapshotOptions {
  mode?: string;
  depth?: number;
}

function checked(element: Element, { mode = "default", depth }: SnapshotOptions): object {
  if (mode === "ai" && (element.matches("iframe") || element.querySelector("iframe, frame")))
    unsupported("An aria snapshot that enters frames");
  return { mode, depth };
}

/** Empty with a Playwright that has no aria snapshots. */
export function ariaSnapshot(element: Element, options: SnapshotOptions = {}): string {
  return inspect(() => engine().injected.ariaSnapshot?.(element, checked(element, options)) ?? "");
}

export function ariaSnapshotJSON(element: Element, options: SnapshotOptions = {}): unknown {
  const taken = inspect(() =>
    engine().injected.ariaSnapshotJSON?.(element, checked(element, options)),
  );
  return taken?.json ?? unsupported("ariaSnapshotJSON");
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
