/** Playwright's Download, for links with a `download` attribute. */

import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";

import { guarded } from "../../page/index";

export function download(
  url: string,
  name: string,
  content: Promise<Buffer>,
  defaultPath: (name: string) => string,
): object {
  const fromUrl = url.startsWith("http") ? path.posix.basename(new URL(url).pathname) : "";
  const filename = (name || fromUrl || "download").replace(/[\\/:*?"<>|]/g, "_");
  const failure = content.then(
    () => null,
    (error: Error) => error.message,
  );
  const save = async (file: string): Promise<string> => {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, await content);
    return file;
  };
  return guarded("download", {
    url: () => url,
    suggestedFilename: () => filename,
    failure: () => failure,
    path: () => save(defaultPath(`download-${filename}`)),
    saveAs: async (file: string) => void (await save(file)),
    createReadStream: async () => Readable.from(await content),
  });
}
