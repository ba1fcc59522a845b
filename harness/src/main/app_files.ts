import fs from "node:fs";
import path from "node:path";

import { git } from "./git";

/** Resolves a path that a model or the page gave, which must stay in the app and out of `.git`. */
export function resolveInApp(appPath: string, relativePath: string): string {
  const resolved = path.resolve(appPath, relativePath);
  const inside = path.relative(appPath, resolved);
  const segments = inside.toLowerCase().split(path.sep);
  if (!inside || path.isAbsolute(inside) || segments.includes("..") || segments.includes(".git")) {
    throw new Error(`Not a file of the app: ${relativePath}`);
  }
  return resolved;
}

export function readAppFile(appPath: string, relativePath: string): string {
  return fs.readFileSync(resolveInApp(appPath, relativePath), "utf8");
}

export function writeAppFile(appPath: string, relativePath: string, content: string | Buffer): void {
  const file = resolveInApp(appPath, relativePath);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** The files that git does not ignore, sorted. */
export function listAppFiles(appPath: string): string[] {
  const listed = git(appPath, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  return listed.filter((file) => file && fs.existsSync(path.join(appPath, file))).toSorted();
}
