/**
 * The DOM globals, as the runtime's own code sees them. The build substitutes these variables for each use, so that a
 * test, and a server in its process, find no global `window`.
 */

type Global = unknown;

export let window: Global, document: Global, getComputedStyle: Global, MutationObserver: Global;
export let Node: Global, Text: Global, Document: Global, ShadowRoot: Global, NodeFilter: Global;
export let Element: Global, HTMLElement: Global, SVGElement: Global;
export { window as "globalThis.window", document as "globalThis.document" };

export function pointGlobalsAt(scope: typeof globalThis | undefined): void {
  const given: Partial<typeof globalThis> = scope ?? {};
  window = scope;
  ({ document, getComputedStyle, MutationObserver, Node, Text, Document, ShadowRoot } = given);
  ({ NodeFilter, Element, HTMLElement, SVGElement } = given);
}
