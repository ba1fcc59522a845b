/** Finds the elements that a Playwright selector matches. */

import { Ivya, asLocator, type ParsedSelector, type ParsedSelectorPart } from "ivya";
import { unsupported } from "./errors";
import { isVisible } from "./layout";
import { domVersion, inspect } from "./styles";
import { inDocumentOrder, isElement } from "./tree";
import { prepareWindow } from "./window";
import { queryXPath } from "./xpath";

const BY_POSITION = /:(left-of|right-of|above|below|near)\(/;
const DONE_HERE = /^(nth|visible|xpath|internal:(has|has-not|and|or|chain))$/;
/** State that changes without a mutation. */
const UNOBSERVED_STATE = /checked|selected|valid|indeterminate|placeholder-shown/;

function engine(): Ivya {
  return Ivya.create({ browser: "chromium" });
}

/** A wait repeats one query, which need not be run again while the DOM stands still. */
let lastMiss: { selector: string; version: object } | undefined;

export function queryAll(selector: string): Element[] {
  prepareWindow(window);
  return inspect(() => {
    const version = domVersion();
    if (lastMiss?.selector === selector && lastMiss.version === version) return [];
    const found = select(engine().parseSelector(selector), document);
    lastMiss = found.length || UNOBSERVED_STATE.test(selector) ? undefined : { selector, version };
    return found;
  });
}

function select(selector: ParsedSelector, root: Node): Element[] {
  if (selector.capture !== undefined) return engine().querySelectorAll(selector, root);
  // Parts that ivya takes in one call share its cache of element texts.
  const runs: ParsedSelectorPart[][] = [];
  for (const part of selector.parts) {
    if (part.name === "css" && BY_POSITION.test(part.source))
      unsupported(`The layout selector ${part.source}`);
    const run = runs.at(-1);
    if (run && !DONE_HERE.test(run[0].name) && !DONE_HERE.test(part.name)) run.push(part);
    else runs.push([part]);
  }
  return runs.reduce<Node[]>((nodes, run) => narrow(nodes, run, root), [root]) as Element[];
}

/** ivya does the matching; the parts that combine results may hold XPath, so they are done here. */
function narrow(nodes: Node[], parts: ParsedSelectorPart[], root: Node): Node[] {
  const [part] = parts;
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
      return fromEach((node) => engine().querySelectorAll({ parts }, node));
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
