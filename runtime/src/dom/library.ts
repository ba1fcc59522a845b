/** What differs between DOM libraries, mostly in private parts that nothing public can stand in for. */

import type { DomWindow } from "../base/patch";
import type { Control } from "./form-controls";
import { jsdom } from "./jsdom";

export interface DomLibrary {
  /** Fixes the library's bugs in a new window. */
  correct(window: DomWindow): void;
  /** The element as the page knows it, which need not be the `this` of its methods. */
  publicNode<T extends Element>(element: T): T;
  attributeOf(element: Element, name: string): string | null;
  /** In document order. Undefined where the library's own lists are as fast. */
  descendants?(root: ParentNode): readonly Element[] | undefined;
  /** A list such as `querySelectorAll` gives. Only for our own jsdom, whose private parts we know. */
  nodeList?(owner: Node, elements: Element[]): NodeList;
  /** Changes `document.activeElement`, and sends no event. */
  setActiveElement(document: Document, element: Element | null): void;
  markTrusted(event: Event): void;
  /** Disables the library's click behaviour for all elements of the same class as `sample`. */
  disableActivation(sample: Element): void;
  /** Clears the control's dirty flag, so that it follows its attribute again. */
  resetControl(control: Control): void;
  /** The selection of a number or email input, which hides it from the page. */
  hiddenSelection?(field: Element): [start: number, end: number];
  /** Stores a value, bypassing the library's faulty sanitization. */
  storeValue?(input: HTMLInputElement, text: string): void;
  storeFiles?(input: HTMLInputElement, files: File[]): void;
}

/** The library of the latest window. A test worker uses only one library. */
export let library: DomLibrary = jsdom;

export function useLibrary(given: DomLibrary): void {
  library = given;
}
