/** `document.execCommand` and its queries. */

import { unsupported } from "../base/errors";
import { defineAll, type DomWindow } from "../base/patch";
import { copy } from "./clipboard";
import { edit, editTarget, selectAll } from "./editing";
import { focusedElement } from "./focus";
import { hasFormat, isFormat } from "./formatting";
import { paragraphTags } from "./rich-text";
import { selectionOf } from "./selection";
import { textOf } from "./selection-api";
import { nextInHistory } from "./undo";

const INPUT_TYPES: Record<string, string | undefined> = {
  inserttext: "insertText",
  insertparagraph: "insertParagraph",
  insertlinebreak: "insertLineBreak",
  delete: "deleteContentBackward",
  forwarddelete: "deleteContentForward",
  undo: "historyUndo",
  redo: "historyRedo",
  bold: "formatBold",
  italic: "formatItalic",
  underline: "formatUnderline",
  strikethrough: "formatStrikeThrough",
  createlink: "insertLink",
};
const ANYWHERE = /^(copy|cut|selectall|unselect|defaultparagraphseparator|stylewithcss|usecss)$/;
/** Chromium supports these commands too, and generates its own markup for them. */
const LACKING =
  /^((back|fore|hilite)color|font(name|size)|formatblock|(in|out)dent|insert(horizontalrule|html|image|(un)?orderedlist)|justify(center|full|left|right)|removeformat|su(b|per)script|unlink)$/;

function execute(document: Document, name: string, value: string): boolean {
  const inputType = INPUT_TYPES[name];
  if (inputType)
    return edit(document, inputType, /^insert(Text|Link)/.test(inputType) ? value : "", {
      isCommand: true,
    });
  const selection = selectionOf(document)!;
  const wantsCss =
    name === "stylewithcss" ? value !== "false" : name === "usecss" && value === "false";
  if (wantsCss || (LACKING.test(name) && editTarget(document)))
    unsupported(`document.execCommand("${name}")`);
  if (name === "copy" || name === "cut") copy(document, name, true);
  else if (name === "selectall") selectAll(selection.host ?? focusedElement(document));
  else if (name === "unselect") selection.setRange(undefined);
  else if (name === "defaultparagraphseparator" && /^(p|div)$/i.test(value))
    paragraphTags.set(document, value.toLowerCase());
  return ANYWHERE.test(name);
}

function stateOf(document: Document, name: string): boolean {
  const caret = selectionOf(document)!.caret();
  const inputType = INPUT_TYPES[name] ?? "";
  if (caret && LACKING.test(name)) unsupported(`The state of the command "${name}"`);
  return !!caret && isFormat(inputType) && hasFormat(caret, inputType);
}

function isEnabled(document: Document, name: string): boolean {
  if (/^(un|re)do$/.test(name))
    return !!nextInHistory(document.documentElement, INPUT_TYPES[name]!);
  if (name === "copy" || name === "cut") return !!textOf(selectionOf(document)!);
  return ANYWHERE.test(name) || (isSupported(name) && !!editTarget(document));
}

const isSupported = (name: string): boolean =>
  !!INPUT_TYPES[name] || ANYWHERE.test(name) || LACKING.test(name);

export function installCommands({ document, Document }: DomWindow): void {
  const lower = (name: string): string => String(name).toLowerCase();
  Reflect.deleteProperty(document, "execCommand");
  defineAll(Document.prototype, {
    execCommand: (name: string, _showsUi?: boolean, value: unknown = "") =>
      execute(document, lower(name), String(value)),
    queryCommandSupported: (name: string) => isSupported(lower(name)),
    queryCommandEnabled: (name: string) => isEnabled(document, lower(name)),
    queryCommandState: (name: string) => stateOf(document, lower(name)),
    queryCommandIndeterm: () => false,
    queryCommandValue(name: string) {
      if (lower(name) === "defaultparagraphseparator") return paragraphTags.get(document) ?? "div";
      const state = stateOf(document, lower(name));
      return isFormat(INPUT_TYPES[lower(name)] ?? "") ? String(state) : "";
    },
  });
  Object.defineProperty(Document.prototype, "designMode", {
    configurable: true,
    get: () => "off",
    set: (mode: string) => lower(mode) === "on" && unsupported("document.designMode"),
  });
}
