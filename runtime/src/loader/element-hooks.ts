/** Notifies the loader when elements that load or run something change, so that it never scans the document. */

import { defineAll, wrapMethod } from "../base/patch";
import type { Impl } from "./jsdom";
import { implOf, loadLibrary, nodeOf } from "./jsdom-window";

export interface Hook<Tag extends Element = Element> {
  /** Called once the whole insertion is done. Shadow trees count. */
  connected?(element: Tag): void;
  /** `attribute` is "#text" when the element's text changed. The element need not be connected. */
  changed?(element: Tag, attribute: string): void;
}

const FRAGMENT = 11;
/** For each document, by tag. */
const hooks = new WeakMap<Impl, Map<string | undefined, Hook[]>>();
let isPatched = false;

function collect(node: Impl, wanted: Map<unknown, unknown>, found: Impl[]): void {
  if (wanted.has(node._localName)) found.push(node);
  if (node._shadowRoot) collect(node._shadowRoot, wanted, found);
  for (let child = node.firstChild; child; child = child.nextSibling) collect(child, wanted, found);
}

function tellOfChange(element: Impl, attribute: string): void {
  const byTag = element._localName && hooks.get(element._ownerDocument);
  if (!byTag) return;
  for (const tag of [element._localName, "*"])
    for (const hook of byTag.get(tag) ?? []) hook.changed?.(nodeOf(element), attribute);
}

function patchLibrary(): void {
  const { node, element, script } = loadLibrary().prototypes;
  // jsdom compiles `onclick` attributes only with scripts enabled, so they are, but its runner is removed.
  defineAll(script, { _canRunScript: () => false, _eval() {} });
  wrapMethod(node, "_insert", (insert) => {
    return function (this: Impl, inserted: Impl, before: Impl | null, isSilent: boolean) {
      const wanted = hooks.get(this._ownerDocument);
      const found: Impl[] = [];
      const isElements = inserted._localName || inserted.nodeType === FRAGMENT;
      if (wanted && isElements && (this._attached || this.isConnected))
        collect(inserted, wanted, found);
      insert.call(this, inserted, before, isSilent);
      for (const each of found)
        for (const hook of wanted?.get(each._localName) ?? [])
          if (each.isConnected) hook.connected?.(nodeOf(each));
    };
  });
  wrapMethod(element, "_attrModified", (modified) => {
    return function (this: Impl, name: string, value: unknown, old: unknown) {
      modified.call(this, name, value, old);
      tellOfChange(this, name);
    };
  });
  defineAll(node, {
    _childTextContentChangeSteps(this: Impl) {
      tellOfChange(this, "#text");
    },
  });
}

/** `tags` are space-separated local names. "*" watches changes to every element. */
export function watchElements<Tag extends Element>(
  document: Document,
  tags: string,
  hook: Hook<Tag>,
): void {
  if (!isPatched) patchLibrary();
  isPatched = true;
  const byTag = hooks.get(implOf(document)) ?? new Map<string | undefined, Hook[]>();
  hooks.set(implOf(document), byTag);
  for (const tag of tags.split(" ")) byTag.set(tag, [...(byTag.get(tag) ?? []), hook as Hook]);
}
