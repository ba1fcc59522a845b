/** `setInputFiles`. */

import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { unsupported } from "../base/errors";
import { windowOf } from "../base/patch";
import { isTag } from "../base/tree";
import { fireInputAndChange } from "../dom/events";
import { holdFiles } from "../dom/file-input";
import { controlOf } from "./element-state";

export interface FilePayload {
  name: string;
  mimeType: string;
  buffer: Uint8Array;
}
export type InputFiles = string | FilePayload | readonly (string | FilePayload)[];

const MIME_TYPES: Record<string, string | undefined> = {
  css: "text/css",
  csv: "text/csv",
  gif: "image/gif",
  html: "text/html",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  js: "text/javascript",
  json: "application/json",
  md: "text/markdown",
  mp3: "audio/mpeg",
  mp4: "video/mp4",
  pdf: "application/pdf",
  png: "image/png",
  svg: "image/svg+xml",
  txt: "text/plain",
  webp: "image/webp",
  xml: "text/xml",
  zip: "application/zip",
};

function load(file: string): FilePayload {
  if (statSync(file).isDirectory()) unsupported("Choosing a folder in a file input");
  const mimeType = MIME_TYPES[path.extname(file).slice(1).toLowerCase()] ?? "";
  return { name: path.basename(file), mimeType, buffer: readFileSync(file) };
}

export function setInputFiles(element: Element, given: InputFiles): void {
  const input = controlOf(element);
  if (!isTag(input, "input")) throw new Error("Node is not an HTMLInputElement");
  if (input.type !== "file") throw new Error("Not an input[type=file] element");
  const window = windowOf(input);
  const files = [given].flat().map((file) => {
    const { name, mimeType, buffer } = typeof file === "string" ? load(file) : file;
    return new window.File([new Uint8Array(buffer)], name, { type: mimeType });
  });
  if (files.length > 1 && !input.multiple) {
    throw new Error("Non-multiple file input can only accept single file");
  }
  holdFiles(input, files);
  fireInputAndChange(input);
}
