/** Where Playwright keeps a test's baselines. */

import { createHash } from "node:crypto";
import path from "node:path";
import { unsupported } from "../base/errors";
import { config } from "./config";

export type SnapshotKind = "snapshot" | "aria" | "screenshot";

export interface SnapshotOwner {
  file: string;
  titlePath: string[];
  snapshotSuffix: string;
}

const EXTENSIONS = { snapshot: ".txt", aria: ".aria.yml", screenshot: ".png" };
const FOLDER = "{snapshotDir}/{testFileDir}/{testFileName}-snapshots";

/** Every run of ASCII other than letters, digits and hyphens becomes one hyphen. */
function sanitized(text: string): string {
  return text.replace(/[^a-zA-Z0-9\u0080-\uffff-]+/g, "-");
}

function shortened(text: string): string {
  if (text.length <= 100) return text;
  const hash = createHash("sha1").update(text).digest("hex").slice(0, 5);
  return `${text.slice(0, 46)}-${hash}-${text.slice(-47)}`;
}

/** `name` is a file name, its path segments, or the number of an unnamed snapshot. */
export function snapshotPath(
  owner: SnapshotOwner,
  kind: SnapshotKind,
  name: string | string[] | number,
  unnamedExtension = EXTENSIONS[kind],
): string {
  const titles = owner.titlePath.slice(1);
  let [arg, ext] = [sanitized(shortened([...titles, name].join(" "))), unnamedExtension];
  if (typeof name !== "number") {
    const file = Array.isArray(name) ? path.join(...name) : name;
    ext = kind === "aria" && file.endsWith(EXTENSIONS.aria) ? EXTENSIONS.aria : path.extname(file);
    const stem = file.slice(0, file.length - ext.length);
    arg = Array.isArray(name) ? stem : sanitized(stem);
  }
  const testDir = path.resolve(config.rootDir, config.testDir);
  const testFilePath = path.relative(testDir, owner.file);
  const tokens: Record<string, string> = {
    arg,
    ext,
    testDir,
    testFilePath,
    snapshotDir: path.resolve(config.rootDir, config.snapshotDir ?? config.testDir),
    snapshotSuffix: owner.snapshotSuffix,
    testFileDir: path.parse(testFilePath).dir,
    testFileName: path.basename(testFilePath),
    testFileBaseName: path.parse(testFilePath).name,
    testName: sanitized(shortened(titles.join(" "))),
    platform: process.platform,
    projectName: sanitized(config.projectName),
  };
  const template =
    kind === "aria"
      ? config.ariaSnapshotPathTemplate || config.snapshotPathTemplate || `${FOLDER}/{arg}{ext}`
      : config.snapshotPathTemplate || `${FOLDER}/{arg}{-projectName}{-snapshotSuffix}{ext}`;
  const known = new RegExp(`\\{(.)?(${Object.keys(tokens).join("|")})\\}`, "g");
  // A newer Playwright may know this token, and would then read another file than we do.
  const unknown = template.replace(known, "").match(/\{.?\w+\}/);
  if (unknown) unsupported(`The token ${unknown[0]} in the snapshot path template`);
  const filled = template.replace(known, (_, prefix = "", token: string) =>
    tokens[token] || token === "testFileDir" ? prefix + tokens[token] : "",
  );
  return path.resolve(config.configDir ?? config.rootDir, filled);
}
