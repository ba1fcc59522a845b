/** Keeps the tables of docs/emulator.md true to the emulator's own. `vitest -u` rewrites them. */

import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CAPABILITIES } from "../src/base/capabilities";

const PAGE = "../../docs/emulator.md";

it("the manual lists what the emulator does, approximates and lacks", async () => {
  let page = readFileSync(new URL(PAGE, import.meta.url), "utf8");
  for (const [level, table] of Object.entries(CAPABILITIES)) {
    const label = (name: string): string => (level === "approximated" ? `\`${name}\`` : name);
    const rows = Object.entries(table).map(([name, text]) => `| ${label(name)} | ${text} |\n`);
    const oldRows = new RegExp(`(?<=^## ${level}\\n[^]*?\\| --- \\|\\n)(\\|.*\\n)*`, "im");
    expect(page).toMatch(oldRows);
    page = page.replace(oldRows, () => rows.join(""));
  }
  await expect(page).toMatchFileSnapshot(PAGE);
});
