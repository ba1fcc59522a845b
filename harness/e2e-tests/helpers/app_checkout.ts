/** Looks at an app's checkout from the outside, without the app's own code. */

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

function git(appPath: string, ...args: string[]): string[] {
  const output = execFileSync("git", ["--git-dir=.git", ...args], { cwd: appPath, encoding: "utf8" });
  return output.split("\n").filter(Boolean);
}

/** Newest first. */
export function commitSubjects(appPath: string): string[] {
  return git(appPath, "log", "--format=%s");
}

export function uncommittedFiles(appPath: string): string[] {
  return git(appPath, "status", "--porcelain");
}

export function readFile(appPath: string, relativePath: string): string {
  return fs.readFileSync(path.join(appPath, relativePath), "utf8");
}
