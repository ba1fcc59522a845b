/** Turns the app's frames in a failure into places in its source files. */

import { SourceMap } from "node:module";

const FRAME = /(?<=^\s+at (?:.*\()?)([^\s()]+|\w+:\S+):(\d+):(\d+)(?=\)?$)/gm;

/** A reader for each script's source map, called only when a test has failed. */
const readers = new Map<string, { read(): Promise<string>; closed?: AbortSignal }>();

/** `closed` is the signal of the page that `read` keeps in memory. */
export function rememberSource(
  url: string,
  read: () => Promise<string>,
  closed?: AbortSignal,
): void {
  readers.set(url, { read, closed });
}

export function forgetSourcesOfClosedPages(): void {
  for (const [url, { closed }] of readers) if (closed?.aborted) readers.delete(url);
}

async function mapOf(url: string): Promise<SourceMap | undefined> {
  try {
    return new SourceMap(JSON.parse((await readers.get(url)?.read()) ?? ""));
  } catch {
    // Keep the unmapped frame: a bad source map must not hide the failure.
    return undefined;
  }
}

export async function mapFrames(text: string): Promise<string> {
  const urls = new Set(Array.from(text.matchAll(FRAME), ([, url = ""]) => url));
  const maps = new Map<string, SourceMap | undefined>();
  for (const url of urls) maps.set(url, await mapOf(url));
  return text.replace(FRAME, (frame, url: string, line: string, column: string) => {
    const entry = maps.get(url)?.findEntry(Number(line) - 1, Number(column) - 1);
    if (!entry || !("originalSource" in entry) || !entry.originalSource) return frame;
    const { originalSource, originalLine, originalColumn } = entry;
    const file = url.startsWith("http") ? new URL(originalSource, url).href : originalSource;
    return `${file}:${originalLine + 1}:${originalColumn + 1}`;
  });
}
