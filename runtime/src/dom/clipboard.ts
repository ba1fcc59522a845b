/** Copying, cutting and pasting. */

import { unsupported } from "../base/errors";
import { define, windowOf, type DomWindow } from "../base/patch";
import { edit, editTarget } from "./editing";
import { fire } from "./events";
import { focusedElement } from "./focus";
import { selectionOf } from "./selection";
import { textOf } from "./selection-api";
import { isTextField, selectedText } from "./text-fields";
import { elementAt } from "./text-map";

/** HTML that the browser itself has copied. Unreadable here, since Chromium inlines each element's styles. */
class CopiedMarkup extends String {
  override toString(): string {
    return unsupported("Reading the HTML that the browser has copied");
  }
}

/** By MIME type. */
type Contents = Map<string, string | Blob>;

/** The clipboard that a page shares with its context. A harness has only `navigator.clipboard`. */
export const clipboards = new WeakMap<Navigator, Contents>();

/** The `clipboardData` of a clipboard event. */
function transferOf(window: DomWindow, contents: Contents): DataTransfer {
  if (!clipboards.has(window.navigator))
    return plainTransfer(window, contents as Map<string, string>) as DataTransfer;
  const transfer = new window.DataTransfer();
  for (const [type, data] of contents) {
    if (data instanceof CopiedMarkup) {
      const getData = transfer.getData.bind(transfer);
      transfer.setData(type, data.valueOf());
      define(transfer, "getData", (wanted: string) =>
        wanted === type ? `${data}` : getData(wanted),
      );
    } else if (typeof data === "string") transfer.setData(type, data);
    else transfer.items.add(new window.File([data], type.replace("/", "."), { type }));
  }
  return transfer;
}

function plainTransfer(window: DomWindow, data: Map<string, string>): object {
  const typeOf = (format: string): string => (/^text$/i.test(format) ? "text/plain" : format);
  return {
    get types() {
      return [...data.keys()];
    },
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

function eventTarget(document: Document): Element {
  const start = selectionOf(document)?.range?.startContainer;
  return (start && start !== document && elementAt(start)) || focusedElement(document);
}

function selectedContents(document: Document): [string, string][] {
  const [focused, selection] = [focusedElement(document), selectionOf(document)];
  if (isTextField(focused) && !selection?.range) return [["text/plain", selectedText(focused)]];
  if (!selection?.range) return [["text/plain", String(document.getSelection())]];
  const holder = document.createElement("div");
  holder.append(selection.range.cloneContents());
  return [
    ["text/plain", textOf(selection).replaceAll("\u00a0", " ")],
    ["text/html", new CopiedMarkup(holder.innerHTML) as string],
  ];
}

export function copy(document: Document, type: "copy" | "cut", isCommand = false): void {
  const window = windowOf(document);
  if (Reflect.get(focusedElement(document), "type") === "password") return;
  const clipboardData = transferOf(window, new Map());
  const proceeds = fire(eventTarget(document), type, { clipboardData }, "ClipboardEvent");
  if (proceeds && type === "cut" && !editTarget(document)) return;
  const given = clipboardData.types.map((each): [string, string] => [
    each,
    clipboardData.getData(each),
  ]);
  const contents = new Map(proceeds ? selectedContents(document) : given);
  if (![...contents.values()].some((each) => each.length)) return;
  const shared = clipboards.get(window.navigator);
  shared?.clear();
  if (shared) for (const entry of contents) shared.set(...entry);
  else void window.navigator.clipboard.writeText(contents.get("text/plain") ?? "");
  if (proceeds && type === "cut") edit(document, "deleteByCut", "", { isCommand });
}

export async function paste(document: Document, isPlain: boolean): Promise<void> {
  const window = windowOf(document);
  const contents =
    clipboards.get(window.navigator) ??
    new Map([["text/plain", await window.navigator.clipboard.readText()]]);
  // A browser's clipboard may contain what an earlier test has copied.
  if (![...contents.values()].some(Boolean)) unsupported("Pasting what this test has not copied");
  const dataTransfer = transferOf(
    window,
    new Map([...contents].filter(([type]) => !isPlain || type === "text/plain")),
  );
  const hasMarkup =
    dataTransfer.files.length > 0 ||
    (!isPlain && /</.test(`${contents.get("text/html")?.valueOf()}`));
  if (fire(eventTarget(document), "paste", { clipboardData: dataTransfer }, "ClipboardEvent"))
    edit(document, "insertFromPaste", dataTransfer.getData("text/plain"), {
      dataTransfer,
      hasMarkup,
    });
}
