/** `setInputFiles`. */

import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { lookup } from "mrmime";
import { define, windowOf, type DomWindow } from "../base/patch";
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

/** Where Chromium differs from the MIME registry, or has a type that mrmime lacks. */
const MIME_TYPES: Record<string, string | undefined> = {
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ico: "image/vnd.microsoft.icon",
  pptx: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  xls: "application/vnd.ms-excel",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

function load(window: DomWindow, file: string, folder?: string): File {
  const type = MIME_TYPES[path.extname(file).slice(1).toLowerCase()] ?? lookup(file) ?? "";
  const lastModified = Math.floor(statSync(file).mtimeMs);
  const loaded = new window.File([new Uint8Array(readFileSync(file))], path.basename(file), {
    type,
    lastModified,
  });
  const relative = folder ? path.relative(path.dirname(folder), file) : "";
  define(loaded, "webkitRelativePath", relative.replaceAll(path.sep, "/"));
  return loaded;
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(file) : file;
  });
}

/** The folder among the given paths, checked as Playwright does. */
function folderOf(given: readonly (string | FilePayload)[]): string | undefined {
  const paths = given.filter((each) => typeof each === "string");
  if (paths.length && paths.length < given.length)
    throw new Error("File paths cannot be mixed with buffers");
  const folders = paths.filter((each) => statSync(each).isDirectory());
  if (folders.length > 1) throw new Error("Multiple directories are not supported");
  if (folders.length && paths.length > 1)
    throw new Error("File paths must be all files or a single directory");
  return folders[0] && path.resolve(folders[0]);
}

export function setInputFiles(element: Element, given: InputFiles): void {
  const input = controlOf(element);
  if (!isTag(input, "input")) throw new Error("Node is not an HTMLInputElement");
  if (input.type !== "file") throw new Error("Not an input[type=file] element");
  const window = windowOf(input);
  const chosen = [given].flat();
  const folder = folderOf(chosen);
  const wantsFolder = input.hasAttribute("webkitdirectory");
  if (chosen.length > 1 && !input.multiple && !wantsFolder)
    throw new Error("Non-multiple file input can only accept single file");
  if (folder && !wantsFolder)
    throw new Error("File input does not support directories, pass individual files instead");
  if (!folder && wantsFolder)
    throw new Error("[webkitdirectory] input requires passing a path to a directory");
  const files = (folder ? filesIn(folder) : chosen).map((file) =>
    typeof file === "string"
      ? load(window, file, folder)
      : new window.File([new Uint8Array(file.buffer)], file.name, {
          type: file.mimeType || (lookup(file.name) ?? "application/octet-stream"),
        }),
  );
  holdFiles(input, files);
  fireInputAndChange(input);
}
