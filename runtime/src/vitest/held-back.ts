/** The tests that `migrate --verify` has switched off, by a comment at the end of their file. */

import { existsSync, readFileSync } from "node:fs";

/** `titles` are those of the describe blocks, then the test's own. */
export function isHeldBack(file: string, titles: string[]): boolean {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const lines = Array.from(text.matchAll(/^\/\/ migrate:held-back (".*")/gm));
  return lines.some(([, name]) => JSON.parse(name) === titles.filter(Boolean).join(" > "));
}
