/** Playwright's Download, for a link with a `download` attribute or a response that cannot be displayed. */

import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { unescape } from "node:querystring";
import { Readable } from "node:stream";

import type { HeaderMap } from "../../network/messages";
import { guarded } from "../unsupported-members";
import type { Tab } from "./tab";

function nameIn(disposition = ""): string | undefined {
  const encoded = /filename\*=utf-8'[^']*'([^;]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename=(?:"([^"]*)"|([^;]+))/i.exec(disposition) ?? [];
  return encoded ? unescape(encoded) : (quoted ?? bare);
}

interface Saved {
  url: string;
  headers: HeaderMap;
  name: string;
  content: Promise<Buffer>;
}

const REFUSED = "Pass { acceptDownloads: true } when you are creating your browser context.";

export function download(
  { context, page }: Tab,
  { url, headers, name, content: arriving }: Saved,
): object {
  const defaultPath = context.owner.outputPath;
  const content = arriving.then((bytes) =>
    context.options.acceptDownloads === false ? Promise.reject(new Error(REFUSED)) : bytes,
  );
  const fromUrl = url.startsWith("http") ? path.posix.basename(new URL(url).pathname) : "";
  const filename = (
    nameIn(headers["content-disposition"]) ||
    name ||
    unescape(fromUrl) ||
    "download"
  ).replace(/[\\/:*?"<>|]/g, "_");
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
    page: () => page,
    suggestedFilename: () => filename,
    failure: () => failure,
    path: () => save(defaultPath(`download-${filename}`)),
    delete: () => rm(defaultPath(`download-${filename}`), { force: true }),
    saveAs: async (file: string) => void (await save(file)),
    createReadStream: async () => Readable.from(await content),
  });
}
