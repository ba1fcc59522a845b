/** Lexical ignores synthetic `input` events, so text goes in through the editor's own `update`. */

import type { Edit } from "../dom/editing";

interface Selection {
  insertRawText(text: string): void;
  insertLineBreak(): void;
  deleteCharacter(backward: boolean): void;
  removeText(): void;
}

/** The renderer's copy of the `lexical` module, which its bundle leaves on the window. */
interface Lexical {
  $getRoot(): { selectEnd(): Selection };
  $getSelection(): Selection | null;
  $selectAll(): Selection;
}

interface EditorRoot extends HTMLElement {
  __lexicalEditor?: { update(change: () => void, options: { discrete: true }): void };
}

/**
 * React renders synchronously only the state that is set while `window.event` is an input event. With a later render,
 * the app overwrites the editor's text with that of an earlier keystroke.
 */
function duringInput(change: () => void): void {
  Object.assign(window, { event: new window.Event("beforeinput") });
  try {
    change();
  } finally {
    Object.assign(window, { event: undefined });
  }
}

export function editWithLexical(editable: HTMLElement, edit: Edit): boolean {
  const editor = editable.closest<EditorRoot>("[data-lexical-editor]")?.__lexicalEditor;
  if (!editor) return false;
  const lexical = (window as unknown as { __lexical: Lexical }).__lexical;
  const change = () => {
    if (edit.replacesAll) {
      lexical.$getRoot().selectEnd();
      lexical.$selectAll().removeText();
    }
    const selection = lexical.$getSelection() ?? lexical.$getRoot().selectEnd();
    if (edit.inputType === "insertText") selection.insertRawText(edit.text);
    else if (edit.inputType.startsWith("insert")) selection.insertLineBreak();
    else if (!edit.replacesAll) {
      selection.deleteCharacter(edit.inputType === "deleteContentBackward");
    }
  };
  duringInput(() => editor.update(change, { discrete: true }));
  return true;
}
