/** Build results, kept between runs and shared by vitest's workers. */

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { inCheckout, ROOT } from "./checkout";

export const CACHE = inCheckout("node_modules/.cache/migrated-dom");
const FORMAT_VERSION = 2;

interface Manifest {
  file: string;
  inputs: Record<string, string>;
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function stamp(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs}:${stats.size}` : "absent";
}

/** Parallel workers may build at once, so a file appears whole or not at all. */
export function publish(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${process.pid}`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
}

/** The file that `make` wrote for `key`, made again if any of its inputs has changed. */
export async function cached(
  name: string,
  key: unknown,
  make: () => Promise<{ text: string; inputs: string[] }>,
): Promise<string> {
  const id = digest(JSON.stringify([FORMAT_VERSION, ROOT, key]));
  const manifestFile = path.join(CACHE, `${name}-${id}.json`);
  let stale: string | undefined;
  if (fs.existsSync(manifestFile)) {
    const kept: Manifest = JSON.parse(fs.readFileSync(manifestFile, "utf8"));
    const current = Object.entries(kept.inputs).every(([file, was]) => stamp(file) === was);
    if (current && fs.existsSync(kept.file)) return kept.file;
    stale = kept.file;
  }
  const { text, inputs } = await make();
  const manifest: Manifest = {
    file: path.join(CACHE, `${digest(text)}-${name}`),
    inputs: Object.fromEntries(inputs.map((file) => [file, stamp(file)])),
  };
  publish(manifest.file, text);
  publish(manifestFile, JSON.stringify(manifest));
  if (stale && stale !== manifest.file) {
    for (const file of [stale, `${stale}.v8`]) fs.rmSync(file, { force: true });
  }
  return manifest.file;
}
