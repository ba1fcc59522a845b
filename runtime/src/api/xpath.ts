/** XPath 1.0, which happy-dom lacks. */

import xpath from "xpath";
import { isElement } from "../base/tree";

/** The xpath package's types omit `parse`, the only way to select HTML's rules. */
const { parse } = xpath as unknown as {
  parse(source: string): { select(options: { node: Node; isHtml: true }): Node[] };
};

export const xpathEngine = {
  queryAll(root: Node, source: string): Element[] {
    // Playwright reads an absolute path as relative to the locator that it is chained to.
    const path = source.startsWith("/") && isElement(root) ? `.${source}` : source;
    return parse(path).select({ node: root, isHtml: true }).filter(isElement);
  },
};
