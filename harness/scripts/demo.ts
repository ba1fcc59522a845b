/** `npm run demo`: migrates a spec of this app to its harness, and then a web app in place. Both in scratch copies. */

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { findChromium } from "../e2e-tests/support/chromium";
import { findMigrate, makeScratchCopy, PROJECT } from "./scratch";

const SPEC = "e2e-tests/chat.spec.ts";
const OUTPUT = "src/ipc/handlers/__tests__/chat.integration.test.ts";
const WEB_APP = path.join(PROJECT, "../examples/todo");

const program = findMigrate();
const chromium = findChromium();

function show(title: string, folder: string, file: string): void {
  console.log(`\n=== ${title}: ${file}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`);
}

function migrate(cwd: string, command: string): void {
  console.log(`\n=== migrate ${command}\n`);
  const env = { ...process.env, CHROMIUM_PATH: chromium };
  const { status } = spawnSync(program, command.split(" "), { cwd, env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

function migrateToHarness(): string {
  const copy = makeScratchCopy();
  show("An app with a harness, before", copy, SPEC);
  migrate(copy, `${SPEC} --verify`);
  show("After", copy, OUTPUT);
  return copy;
}

function migrateInPlace(): string {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), "migrate-web-"));
  fs.cpSync(WEB_APP, copy, { recursive: true });
  fs.symlinkSync(fs.realpathSync(path.join(PROJECT, "node_modules")), path.join(copy, "node_modules"), "junction");
  show("A web app, whose spec stays as it is", copy, "e2e/todo.spec.js");
  if (chromium) {
    migrate(copy, "e2e --verify");
    show("The proven tests", copy, "migrate.lock");
    migrate(copy, "exec -- npm run test:e2e");
  } else {
    console.log("A proof needs Chromium, on PATH or in CHROMIUM_PATH. Without one, two tests run unproven:");
    migrate(copy, "exec --engine emulator -- npm run test:e2e -- --grep-invert below");
  }
  return copy;
}

const copies = [migrateToHarness(), migrateInPlace()];
console.log(`\nThe scratch copies are kept for you to read:\n${copies.join("\n")}`);
