/** A disposable copy of this project, and the commands that run in it. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";

import which from "which";

export const PROJECT = path.resolve(import.meta.dirname, "..");
const NOT_COPIED = ["node_modules", "test-results", ".migrate", ".data"];

/** The copy shares this project's node_modules, into which the tool's own Python puts the runtime. */
export function makeScratchCopy(): string {
  const python = path.join(path.dirname(fs.realpathSync(findMigrate())), "python");
  execFileSync(python, ["-m", "migrator.runtime", path.join(PROJECT, "node_modules")]);
  const copy = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "migrate-harness-")));
  const filter = (source: string): boolean => !NOT_COPIED.includes(path.relative(PROJECT, source));
  fs.cpSync(PROJECT, copy, { recursive: true, filter });
  fs.symlinkSync(
    fs.realpathSync(path.join(PROJECT, "node_modules")),
    path.join(copy, "node_modules"),
    "junction",
  );
  return copy;
}

/** The command that MIGRATE names, or the one in the repository's .venv, or the one on PATH. */
export function findMigrate(): string {
  const inVenv = ["bin", "Scripts"].map((folder) => path.join(PROJECT, "..", ".venv", folder, "migrate"));
  const candidates = process.env.MIGRATE ? [process.env.MIGRATE] : [...inVenv, "migrate"];
  const found = candidates.map((name) => which.sync(name, { nothrow: true })).find((file) => file !== null);
  if (!found) throw new Error("The migrate command was not found. Install it, or set MIGRATE to its path.");
  return path.resolve(found);
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

export async function run(cwd: string, command: string[], env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
  const started = performance.now();
  const child = spawn(command[0], command.slice(1), { cwd, env: { ...process.env, ...env } });
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr, seconds: (performance.now() - started) / 1000 };
}
