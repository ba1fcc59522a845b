/** `npm run demo`: migrates one spec in a scratch copy, verifies it, and shows the result. */

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { findMigrate, makeScratchCopy } from "./scratch";

const SPEC = "e2e-tests/chat.spec.ts";
const OUTPUT = "src/ipc/handlers/__tests__/chat.integration.test.ts";

const migrate = findMigrate();
const copy = makeScratchCopy();

function show(title: string, file: string): void {
  console.log(`\n=== ${title}: ${file}\n\n${fs.readFileSync(path.join(copy, file), "utf8")}`);
}

show("Before", SPEC);
const { status } = spawnSync(migrate, [SPEC], { cwd: copy, stdio: ["ignore", "ignore", "inherit"] });
if (status === 0) show("After", OUTPUT);

console.log(`=== migrate ${SPEC} --verify\n`);
process.exitCode = spawnSync(migrate, [SPEC, "--verify"], { cwd: copy, stdio: "inherit" }).status ?? 1;
console.log(`\nThe scratch copy is kept for you to read: ${copy}`);
