/** Node helpers that work in every window, because they avoid `instanceof`. */

const ELEMENT_NODE = 1;
export const TEXT_NODE = 3;

export function isElement(node: Node): node is Element {
  return node.nodeType === ELEMENT_NODE;
}

export function isTag<Name extends keyof HTMLElementTagNameMap>(
  element: Element,
  name: Name,
): element is HTMLElementTagNameMap[Name] {
  return element.localName === name;
}

export function parentOf(element: Element): Element | undefined {
  return element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? undefined;
}

/** The element and its ancestors, innermost first, across shadow roots. */
export function lineage(element: Element | undefined): Element[] {
  const elements = [];
  for (let next = element; next; next = parentOf(next)) elements.push(next);
  return elements;
}

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function noteShadowRoot(root: ShadowRoot): void {
  if (root.mode === "closed") closedRoots.set(root.host, root);
}

/** The element's shadow root, even a closed one. */
export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** Faster than the libraries' live lists. */
export function childrenOf(parent: Node): Node[] {
  const children = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function findSlot(parent: ParentNode, name: string): Element | undefined {
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    const isIt = child.localName === "slot" && (child.getAttribute("name") ?? "") === name;
    const found = isIt ? child : findSlot(child, name);
    if (found) return found;
  }
  return undefined;
}

/** The slot that shows a child of a shadow host. */
export function slotOf(node: Node): Element | undefined {
  const root = node.parentElement && shadowOf(node.parentElement);
  return root ? findSlot(root, (isElement(node) && node.getAttribute("slot")) || "") : undefined;
}

export function flatParent(node: Node): Element | undefined {
  return slotOf(node) ?? parentOf(node as Element);
}

/** An element's children in the flat tree: its shadow root's children, a slot's assigned nodes, or its own. */
export function flatChildren(element: Element): Node[] {
  const host = element.localName === "slot" && (element.getRootNode() as ShadowRoot).host;
  const isGiven = (node: Node): boolean =>
    (isElement(node) || node.nodeType === TEXT_NODE) && slotOf(node) === element;
  const given = host ? childrenOf(host).filter(isGiven) : [];
  return given.length ? given : childrenOf(shadowOf(element) ?? element);
}

/** Like `lineage`, but in the flat tree: through each element's assigned slot. */
export function flatLineage(element: Element | undefined): Element[] {
  const elements = [];
  for (let next = element; next; next = flatParent(next)) elements.push(next);
  return elements;
}

/** The elements under this one in the order in which they are shown, through shadow roots and slots. */
export function flatDescendants(element: Element): Element[] {
  return flatChildren(element)
    .filter(isElement)
    .flatMap((child) => [child, ...flatDescendants(child)]);
}

/** The outermost element of the editable region that contains this element. */
export function editingHost(element: Element): HTMLElement | undefined {
  let host: Element | undefined;
  for (const ancestor of lineage(element)) {
    const value = ancestor.getAttribute("contenteditable");
    if (value === "false") break;
    if (value !== null && value !== "inherit") host = ancestor;
  }
  return host as HTMLElement | undefined;
}
