/** What a browser itself writes to a page's console. A harness has no such console. */

type Log = (type: "error" | "warning", text: string) => void;

export const consoles = new WeakMap<Node, Log>();

export function logFor(node: Node, ...message: Parameters<Log>): void {
  consoles.get(node.ownerDocument ?? node)?.(...message);
}
