/** Finds the elements that a Playwright selector matches. */

import { Ivya, asLocator, type ParsedSelector, type ParsedSelectorPart } from "ivya";
import { unsupported } from "./errors";
import { isVisible } from "./layout";
import { inspect } from "./styles";
import { inDocumentOrder, isElement } from "./tree";
import { prepareWindow } from "./window";
import { queryXPath } from "./xpath";

const BY_POSITION = /:(left-of|right-of|above|below|near)\(/;

function engine(): Ivya {
  return Ivya.create({ browser: "chromium" });
}

export function queryAll(selector: string, root: Node = document): Element[] {
  prepareWindow(window);
  return inspect(() => select(engine().parseSelector(selector), root));
}

function select(selector: ParsedSelector, root: Node): Element[] {
  if (selector.capture !== undefined) return engine().querySelectorAll(selector, root);
  return selector.parts.reduce<Node[]>(
    (nodes, part) => narrow(nodes, part, root),
    [root],
  ) as Element[];
}

/** ivya does the matching; the parts that combine results may hold XPath, so they are done here. */
function narrow(nodes: Node[], part: ParsedSelectorPart, root: Node): Node[] {
  const inner = (from: Node): Node[] =>
    select((part.body as { parsed: ParsedSelector }).parsed, from);
  const fromEach = (find: (node: Node) => Node[]): Node[] => [...new Set(nodes.flatMap(find))];
  switch (part.name) {
    case "nth": {
      const index = Number(part.body);
      return index === -1 ? nodes.slice(-1) : nodes.slice(index, index + 1);
    }
    case "visible":
      return nodes.filter((node) => isElement(node) && isVisible(node) === (part.body === "true"));
    case "xpath":
      return fromEach((node) => queryXPath(String(part.body), node));
    case "internal:has":
      return nodes.filter((node) => inner(node).length > 0);
    case "internal:has-not":
      return nodes.filter((node) => inner(node).length === 0);
    case "internal:and":
      return inner(root).filter((node) => nodes.includes(node));
    case "internal:or":
      return inDocumentOrder([...nodes, ...inner(root)]);
    case "internal:chain":
      return fromEach(inner);
    default:
      if (part.name === "css" && BY_POSITION.test(part.source)) {
        unsupported(`The layout selector ${part.source}`);
      }
      return fromEach((node) => engine().querySelectorAll({ parts: [part] }, node));
  }
}

/** The selector as the locator call that makes it. */
export function describeSelector(selector: string): string {
  try {
    return asLocator("javascript", selector);
  } catch {
    return `locator(${JSON.stringify(selector)})`;
  }
}

export function preview(element: Element): string {
  return engine().previewNode(element);
}

/** The only match, if any. More than one is an error. */
export function onlyOne(elements: Element[], locator: { toString(): string }): Element | undefined {
  if (elements.length <= 1) return elements[0];
  const lines = elements
    .slice(0, 10)
    .map((element, index) => `    ${index + 1}) ${preview(element)}`);
  throw new Error(
    `strict mode violation: ${locator.toString()} resolved to ${elements.length} elements:\n${lines.join("\n")}`,
  );
}
