/** XPath 1.0, which happy-dom lacks and jsdom has only in part. */

import xpath from "xpath";
import { defineAll, domError, type DomWindow } from "../base/patch";

interface Value {
  stringValue(): string;
  numberValue(): number;
  booleanValue(): boolean;
  /** Only a node set has this method. */
  toArray?(): Node[];
  str?: string;
  num?: number;
}

/** The xpath package's types omit `parse`, the only way to select HTML's rules. */
const { parse } = xpath as unknown as {
  parse(source: string): { evaluate(options: object): Value };
};

const TYPES = `ANY NUMBER STRING BOOLEAN UNORDERED_NODE_ITERATOR ORDERED_NODE_ITERATOR
  UNORDERED_NODE_SNAPSHOT ORDERED_NODE_SNAPSHOT ANY_UNORDERED_NODE FIRST_ORDERED_NODE`.split(/\s+/);

export function installXPath(window: DomWindow): void {
  class XPathResult {
    constructor(value: Value, type: number) {
      const nodes = value.toArray?.();
      if (type > 3 && !nodes) throw new window.TypeError("The result is not a node set.");
      let next = 0;
      defineAll(this, {
        resultType:
          type || (nodes ? 4 : value.num !== undefined ? 1 : value.str !== undefined ? 2 : 3),
        ...(type < 4 && {
          numberValue: value.numberValue(),
          stringValue: value.stringValue(),
          booleanValue: value.booleanValue(),
        }),
        singleNodeValue: nodes?.[0] ?? null,
        snapshotLength: nodes?.length,
        snapshotItem: (index: number) => nodes?.[index] ?? null,
        iterateNext: () => nodes?.[next++] ?? null,
      });
    }
  }
  const constants = Object.fromEntries(TYPES.map((name, type) => [`${name}_TYPE`, type]));
  for (const owner of [XPathResult, XPathResult.prototype]) defineAll(owner, constants);

  function createExpression(source: string, namespaces?: XPathNSResolver | null): object {
    try {
      const parsed = parse(source);
      return {
        evaluate(node: Node, type = 0) {
          const isHtml = (node.ownerDocument ?? (node as Document)).contentType === "text/html";
          return new XPathResult(
            parsed.evaluate({ node, isHtml, namespaces: namespaces ?? undefined }),
            type,
          );
        },
      };
    } catch {
      throw domError(
        window.document,
        "SyntaxError",
        `The string '${source}' is not a valid XPath expression.`,
      );
    }
  }
  const members = {
    createExpression,
    createNSResolver: (node: Node) => node,
    evaluate: (source: string, node: Node, namespaces?: XPathNSResolver | null, type?: number) =>
      (createExpression(source, namespaces) as XPathExpression).evaluate(node, type),
  };
  class XPathEvaluator {}
  for (const owner of [XPathEvaluator.prototype, window.Document.prototype])
    defineAll(owner, members);
  defineAll(window, { XPathEvaluator, XPathResult });
}
