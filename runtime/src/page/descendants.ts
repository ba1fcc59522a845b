/** Lists elements. jsdom's own lists search the whole tree again for each item that is read from them. */

import { implOf, jsdomInternals } from "./internals";

const isFromJsdom = new WeakMap<Node, boolean>();
const lists = new WeakMap<Node, { version: number; elements: Element[] }>();

/** What jsdom counts up at each change under a node, for its own live lists. */
function versionOf(root: Node): number | undefined {
  const document = root.ownerDocument ?? root;
  if (!isFromJsdom.has(document)) isFromJsdom.set(document, !!implOf(document));
  return isFromJsdom.get(document)
    ? Reflect.get(jsdomInternals().implForWrapper(root), "_version")
    : undefined;
}

function collect(parent: ParentNode, found: Element[]): Element[] {
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    found.push(child);
    collect(child, found);
  }
  return found;
}

/** In document order. Undefined where the library's own lists are as fast. */
export function listed(root: ParentNode): readonly Element[] | undefined {
  const version = versionOf(root);
  if (version === undefined) return undefined;
  if (lists.get(root)?.version !== version)
    lists.set(root, { version, elements: collect(root, []) });
  return lists.get(root)?.elements;
}

export function elementsNamed(root: Document | Element, tag: string): Element[] {
  return (
    listed(root)?.filter(({ localName }) => localName === tag) ??
    Array.from(root.getElementsByTagName(tag))
  );
}

export function elementsWith(root: Document, attribute: string): Element[] {
  return (
    listed(root)?.filter((element) => element.hasAttributeNS(null, attribute)) ??
    Array.from(root.querySelectorAll(`[${attribute}]`))
  );
}
