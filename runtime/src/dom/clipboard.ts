/** Copying, cutting and pasting plain text in a field. */

import { unsupported } from "../base/errors";
import { windowOf } from "../base/patch";
import { editField, selectedText, type Field } from "./editing";
import { fire } from "./events";

/** What a listener finds as `clipboardData`. */
function transferOf(data: Map<string, string>): object {
  const typeOf = (format: string): string => (/^text$/i.test(format) ? "text/plain" : format);
  return {
    types: [...data.keys()],
    files: [],
    items: Array.from(data, ([type, text]) => ({
      kind: "string",
      type,
      getAsString: (take: (text: string) => void) => void window.setTimeout(() => take(text)),
      getAsFile: () => null,
    })),
    getData: (format: string) => data.get(typeOf(format)) ?? "",
    setData: (format: string, text: string) => void data.set(typeOf(format), text),
  };
}

export async function copy(field: Field, type: "copy" | "cut"): Promise<void> {
  const { clipboard } = windowOf(field).navigator;
  if (field.type === "password") return;
  const given = new Map<string, string>();
  const proceeds = fire(field, type, { clipboardData: transferOf(given) }, "ClipboardEvent");
  const text = proceeds ? selectedText(field) : given.get("text/plain");
  if (!text) return;
  await clipboard.writeText(text);
  if (proceeds && type === "cut") editField(field, "deleteByCut", "");
}

export async function paste(field: Field): Promise<void> {
  const text = await windowOf(field).navigator.clipboard.readText();
  // Each document has a clipboard of its own.
  if (!text) unsupported("Pasting what was not copied on this page");
  const clipboardData = transferOf(new Map([["text/plain", text]]));
  if (fire(field, "paste", { clipboardData }, "ClipboardEvent"))
    editField(field, "insertFromPaste", text);
}
