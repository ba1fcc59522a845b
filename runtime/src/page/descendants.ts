/** Lists elements. jsdom's own lists search the whole tree again for each item that is read from them. */

import { isFromJsdom, jsdomInternals } from "./internals";

const lists = new WeakMap<Node, { version: number; elements: Element[] }>();

/** What jsdom counts up at each change under a node, for its own live lists. */
function versionOf(root: Node): number | undefined {
  return isFromJsdom(root)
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
  if (lists.get(root)?.version !== version) {
    // The objects behind the nodes have the same links, without the checks.
    const { implForWrapper, wrapperForImpl } = jsdomInternals();
    const behind = collect(implForWrapper(root) as ParentNode, []);
    lists.set(root, { version, elements: behind.map((each) => wrapperForImpl(each)) });
  }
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
