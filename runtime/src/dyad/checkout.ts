/** Where things are in Dyad's checkout. vitest runs from its root, as the harness assumes. */

import path from "node:path";
import { vi } from "vitest";

export const ROOT = process.cwd();

export function inCheckout(relative: string): string {
  return path.join(ROOT, relative);
}

/** Imports one of the checkout's modules through vitest. */
export function importFromCheckout<Module>(relative: string): Promise<Module> {
  return vi.importActual<Module>(inCheckout(relative)) as Promise<Module>;
}
