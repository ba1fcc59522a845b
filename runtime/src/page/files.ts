/** File inputs, and the chooser that a click on one opens. */

import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { activeDriver } from "./active-page";
import { unsupported } from "./errors";
import { fireInputAndChange } from "./events";
import { isHappyDom } from "./happy-dom";
import { define, defineMethods, windowOf, type DomWindow } from "./patch";
import { controlOf } from "./state";
import { isTag } from "./tree";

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

/** jsdom cannot make a FileList, and happy-dom does not empty one when the value is cleared. */
function holdFiles(input: HTMLInputElement, files: File[]): void {
  const list = Object.assign([...files], {
    item: (index: number) => list[index] ?? null,
  }) as File[];
  if (isHappyDom(windowOf(input))) Reflect.set(Object.getPrototypeOf(input), "files", list, input);
  define(input, "files", list);
  Object.defineProperty(input, "value", {
    configurable: true,
    get: () => (list[0] ? `C:\\fakepath\\${list[0].name}` : ""),
    set() {
      list.length = 0;
    },
  });
}

export function openChooser(target: Element): void {
  if (isTag(target, "input") && target.type === "file") activeDriver()?.openFileChooser(target);
}

export function installFileChoosers(window: DomWindow): void {
  defineMethods(window.HTMLInputElement.prototype, { showPicker: openChooser });
}
