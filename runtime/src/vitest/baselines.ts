/** Reads Playwright's baselines in place, and logs each use for `migrate --verify`. */

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { config } from "./config";

export interface BaselineUse {
  path: string;
  state: "matches" | "differs" | "absent";
  actual?: string;
}

/** Baselines are rewritten only by `vitest -u`, and never during a verification. */
export function updatesBaselines(): boolean {
  const state: object | undefined = expect.getState().snapshotState;
  const mode =
    state && (Reflect.get(state, "snapshotUpdateState") ?? Reflect.get(state, "_updateSnapshot"));
  return mode === "all" && !process.env.MIGRATE_VERIFY;
}

export function readBaseline(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

export function writeBaseline(file: string, content: string | Uint8Array): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

export function displayPath(file: string): string {
  return path.relative(config.rootDir, file).split(path.sep).join("/");
}

export class BaselineLog {
  /** The latest outcome for each file, so that a retried comparison counts once. */
  private readonly uses = new Map<string, BaselineUse>();
  /** Baselines whose path the test requested, in order to compare them itself. */
  private readonly handedOut = new Map<string, string>();

  record(file: string, state: BaselineUse["state"], actual?: string): void {
    this.uses.set(file, { path: displayPath(file), state, ...(state !== "matches" && { actual }) });
  }

  handOut(file: string): void {
    const content = readBaseline(file);
    if (content === undefined) this.record(file, "absent");
    else this.handedOut.set(file, content);
  }

  /** An equality assertion passed on `value`, so a requested baseline with that content counts as matched. */
  noteEqual(value: unknown): void {
    for (const [file, content] of this.handedOut) {
      if (content !== value) continue;
      this.record(file, "matches");
      this.handedOut.delete(file);
    }
  }

  list(): BaselineUse[] {
    return [...this.uses.values()];
  }
}
