/** Small questions about nodes that hold in every window, without `instanceof`. */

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

/** As `lineage`, but through the slot that shows each element. */
export function flatLineage(element: Element | undefined): Element[] {
  if (!element) return [];
  const slots = element.parentElement?.shadowRoot?.querySelectorAll("slot") ?? [];
  const slot = [...slots].find(({ name }) => name === (element.getAttribute("slot") ?? ""));
  return [element, ...flatLineage(slot ?? parentOf(element))];
}

/** The elements under this one in the order in which they are shown, through shadow roots and slots. */
export function flatDescendants(element: Element): Element[] {
  const assigned = isTag(element, "slot") ? element.assignedElements() : [];
  const children = assigned.length ? assigned : [...(element.shadowRoot ?? element).children];
  return children.flatMap((child) => [child, ...flatDescendants(child)]);
}

/** The outermost element of the editable region that holds this element. */
export function editingHost(element: Element): HTMLElement | undefined {
  let host: Element | undefined;
  for (const ancestor of lineage(element)) {
    const value = ancestor.getAttribute("contenteditable");
    if (value === "false") break;
    if (value !== null && value !== "inherit") host = ancestor;
  }
  return host as HTMLElement | undefined;
}
