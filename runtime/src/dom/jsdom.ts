/** The adapter for jsdom. */

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { define } from "../base/patch";
import type { DomLibrary } from "./library";
import { installXPath } from "./xpath";

/** jsdom's mapping between each public wrapper and its implementation object (impl). */
export interface JsdomInternals {
  implForWrapper(wrapper: object): object;
  wrapperForImpl(impl: object): Element;
}

interface ElementImpl {
  _attributesByNameMap: Map<string, { _value: string; _namespace: string | null }[]>;
}

// The file's path in jsdom 31, in 28 to 30, and in earlier versions.
const JSDOM_FILES = [
  "generated/idl/webidl2js-internals.js",
  "generated/idl/utils.js",
  "jsdom/living/generated/utils.js",
];
let loaded: JsdomInternals | undefined;

/** For a jsdom that is not the project's. */
export function useJsdomInternals(internals: JsdomInternals): void {
  loaded = internals;
  const { attributeOf } = jsdom;
  jsdom.attributeOf = (element, name) => {
    const { _attributesByNameMap: byName } = internals.implForWrapper(element) as ElementImpl;
    if (name !== name.toLowerCase()) return attributeOf(element, name);
    const attribute = byName.get(name)?.[0];
    return attribute?._namespace ? attributeOf(element, name) : (attribute?._value ?? null);
  };
  jsdom.nodeList = (owner, elements) => {
    const { childNodes } = (owner.ownerDocument ?? (owner as Document)).createDocumentFragment();
    Object.assign(internals.implForWrapper(childNodes), {
      _isLive: false,
      _list: elements.map(implOf),
    });
    return childNodes;
  };
}

function jsdomInternals(): JsdomInternals {
  if (loaded) return loaded;
  const fromHere = createRequire(import.meta.url);
  const file = JSDOM_FILES.map((each) => path.join(fromHere.resolve("jsdom"), "..", each)).find(
    existsSync,
  );
  if (!file) throw new Error("This jsdom is too new; use happy-dom");
  return (loaded = fromHere(file));
}

const implOf = (object: Node | Event): object => jsdomInternals().implForWrapper(object);

const lists = new WeakMap<Node, { version: number; elements: Element[] }>();

function collect(parent: ParentNode, found: Element[]): Element[] {
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    found.push(child);
    collect(child, found);
  }
  return found;
}

/** jsdom's own lists search the whole tree again for each item that is read from them. */
function descendants(root: ParentNode): readonly Element[] | undefined {
  // The impls have the same tree links without the wrappers' checks, and `_version` counts subtree changes.
  const impl = implOf(root) as ParentNode & { _version?: number };
  if (impl._version === undefined) return undefined;
  let list = lists.get(root);
  if (!list || list.version !== impl._version) {
    const { wrapperForImpl } = jsdomInternals();
    const elements = collect(impl, []).map((each) => wrapperForImpl(each));
    lists.set(root, (list = { version: impl._version, elements }));
  }
  return list.elements;
}

export const jsdom: DomLibrary = {
  correct(window) {
    installXPath(window);
    // We read style sheets ourselves, and jsdom would parse each one again.
    define(
      Object.getPrototypeOf(implOf(window.document.createElement("style"))),
      "_updateAStyleBlock",
      () => {},
    );
    // jsdom 31 blurs elements that it considers hidden, such as an open popover.
    if ("_requestFocusFixup" in window) define(window, "_requestFocusFixup", () => {});
  },
  publicNode: (element) => element,
  // `getAttribute` spends most of its time lowercasing the name.
  attributeOf: (element, name) =>
    name === name.toLowerCase() ? element.getAttributeNS(null, name) : element.getAttribute(name),
  descendants,
  setActiveElement: (document, element) =>
    Reflect.set(implOf(document), "_lastFocusedElement", element && implOf(element)),
  markTrusted: (event) => Reflect.set(implOf(event), "isTrusted", true),
  disableActivation(sample) {
    for (const step of ["_activation", "_legacyPreActivation", "_legacyCanceledActivation"])
      define(Object.getPrototypeOf(implOf(sample)), `${step}Behavior`, () => {});
  },
  hiddenSelection: (field) => [
    Reflect.get(implOf(field), "_selectionStart"),
    Reflect.get(implOf(field), "_selectionEnd"),
  ],
  resetControl: (control) => (implOf(control) as { _formReset?(): void })._formReset?.(),
};
