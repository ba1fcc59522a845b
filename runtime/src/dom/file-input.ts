/** File inputs, and the chooser that a click on one opens. */

import { type DomWindow } from "../base/patch";
import { isTag } from "../base/tree";
import { library } from "./library";
import { defineMethods } from "./define-members";

/** jsdom cannot make a FileList, and happy-dom does not empty one when the value is cleared. */
export function holdFiles(input: HTMLInputElement, files: File[]): void {
  const list = Object.assign([...files], {
    item: (index: number) => list[index] ?? null,
  }) as File[];
  library.storeFiles?.(input, list);
  Object.defineProperty(input, "files", {
    configurable: true,
    get: () => list,
    set: (given) => assignFiles(input, given),
  });
  Object.defineProperty(input, "value", {
    configurable: true,
    get: () => (list[0] ? `C:\\fakepath\\${list[0].name}` : ""),
    set() {
      list.length = 0;
    },
  });
}

/** A page may assign the files of a drop or of another input. */
export function assignFiles(input: HTMLInputElement, files: ArrayLike<File> | null): void {
  if (files && input.type === "file") holdFiles(input, Array.from(files));
}

type Choose = (input: HTMLInputElement) => void;

let choose: Choose = () => {};

export function openChooser(target: Element): void {
  if (isTag(target, "input") && target.type === "file") choose(target);
}

export function installFileChoosers(window: DomWindow, onOpen: Choose): void {
  choose = onOpen;
  defineMethods(window.HTMLInputElement.prototype, { showPicker: openChooser });
}
