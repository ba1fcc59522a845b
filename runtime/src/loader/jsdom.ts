/** The pinned jsdom of web apps, with the private parts that the loader builds on. `jsdom-edits.mjs` edits a few. */

import type { JsdomInternals } from "../dom/jsdom";

/** jsdom's implementation object of a node. It has the public members too, which take and return impls. */
export interface Impl {
  nodeType: number;
  isConnected: boolean;
  firstChild: Impl | null;
  nextSibling: Impl | null;
  _attached?: boolean;
  _localName?: string;
  _ownerDocument: Impl;
  _shadowRoot?: Impl | null;
  _templateContents?: Impl;
  _parserInserted?: boolean;
  _alreadyStarted?: boolean;
  _clearBaseURLCache?(): void;
  _insert(node: Impl, before: Impl | null): void;
}

export interface Token {
  attrs: { name: string; value: string }[];
  tagID: number;
}

export interface TreeAdapter {
  createElement(name: string, namespace: string, attributes: Token["attrs"]): Impl;
  appendChild(parent: Impl, node: Impl): void;
  insertBefore(parent: Impl, node: Impl, before: Impl): void;
  insertText(parent: Impl, text: string): void;
  insertTextBefore(parent: Impl, text: string, before: Impl): void;
  onItemPush(element: Impl): void;
  onItemPop(element: Impl, current: Impl): void;
}

export interface TreeBuilder {
  treeAdapter: TreeAdapter;
  openElements: { current: Impl; stackTop: number; push(element: Impl, id: number): void };
  tokenizer: {
    preprocessor: { line: number; col: number };
    write(text: string, isLast: boolean): void;
    _emitCurrentCharacterToken(location: null): void;
  };
  _insertTemplate(token: Token): void;
  getFragment(): Impl;
}

/** A node of parse5's own tree. */
export interface PlainNode extends Partial<Token> {
  nodeName: string;
  childNodes?: PlainNode[];
}

interface Html {
  JSDOMParse5Adapter: new (document: Impl, options: { fragment: boolean }) => TreeAdapter;
  parse5: {
    Parser: (new (options: object) => TreeBuilder) & {
      getFragmentParser(context: Impl, options: object): TreeBuilder;
    };
    parseFragment(html: string): PlainNode;
  };
}

export { JSDOM, VirtualConsole } from "jsdom";
export const internals: JsdomInternals = require("jsdom/lib/jsdom/living/generated/utils.js");
export const html: Html = require("jsdom/lib/jsdom/browser/parser/html.js");
export const reactions: Record<
  "ceReactionsPreSteps" | "ceReactionsPostSteps",
  () => void
> = require("jsdom/lib/jsdom/living/helpers/custom-elements.js");
/** The prototypes of jsdom's node impls, shared by all windows. */
export const prototypes: Record<"node" | "element" | "script", object> = {
  node: require("jsdom/lib/jsdom/living/nodes/Node-impl.js").implementation.prototype,
  element: require("jsdom/lib/jsdom/living/nodes/Element-impl.js").implementation.prototype,
  script: require("jsdom/lib/jsdom/living/nodes/HTMLScriptElement-impl.js").implementation
    .prototype,
};
/** jsdom calls `init` for each new element of SVG that has no class of its own. */
export const svgElements: {
  init?(impl: Impl): void;
} = require("jsdom/lib/jsdom/living/nodes/SVGElement-impl.js");
