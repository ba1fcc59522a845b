/** parse5 on jsdom's nodes, with what the two lack: custom elements' timing, and declarative shadow roots. */

import { defineAll, type DomWindow, wrapMethod } from "../base/patch";
import type { Impl, Token, TreeAdapter, TreeBuilder } from "./jsdom";
import { implOf, loadLibrary, nodeOf } from "./jsdom-window";

const HTML = "http://www.w3.org/1999/xhtml";
/** Shadow roots from markup, which the host's first `attachShadow` takes over. */
const declarative = new WeakSet<Impl>();

export interface Adapter extends TreeAdapter {
  onOpen?(element: Impl): void;
  onClose?(element: Impl): void;
  /** Inserts the buffered text. */
  flush(): void;
}

function adapterClass(): new (document: Impl, options: { fragment: boolean }) => Adapter {
  const { html, reactions } = loadLibrary();
  return class extends html.JSDOMParse5Adapter {
    declare onOpen?: Adapter["onOpen"];
    declare onClose?: Adapter["onClose"];
    /** Buffered, since parse5 sends text word by word and each change of a node is slow. */
    private text = "";
    private textParent: Impl | undefined;

    flush(): void {
      const { text, textParent } = this;
      this.text = "";
      if (text && textParent) super.insertText(textParent, text);
    }
    override insertText(parent: Impl, text: string): void {
      if (parent !== this.textParent) this.flush();
      this.textParent = parent;
      this.text += text;
    }
    // jsdom's adapter would append the text at the end.
    override insertTextBefore(parent: Impl, text: string, before: Impl): void {
      const { previousSibling, ownerDocument } = nodeOf(before);
      if (previousSibling?.nodeName === "#text") previousSibling.nodeValue += text;
      else parent._insert(implOf(ownerDocument.createTextNode(text)), before);
    }
    override createElement(name: string, namespace: string, attributes: Token["attrs"]): Impl {
      this.flush();
      return super.createElement(name, namespace, attributes);
    }
    // A custom element's `connectedCallback` runs before it has children.
    override appendChild(parent: Impl, node: Impl): void {
      this.flush();
      reactions.ceReactionsPreSteps();
      try {
        super.appendChild(parent, node);
      } finally {
        reactions.ceReactionsPostSteps();
      }
    }
    override onItemPush(element: Impl): void {
      super.onItemPush(element);
      this.onOpen?.(element);
    }
    override onItemPop(element: Impl, current: Impl): void {
      this.flush();
      super.onItemPop(element, current);
      this.onClose?.(element);
    }
  };
}

function declaredRoot(host: Impl, { attrs }: Token): Impl | undefined {
  const option = (name: string): string | undefined =>
    attrs.find((each) => each.name === `shadowroot${name}`)?.value.toLowerCase();
  const mode = option("mode");
  if ((mode !== "open" && mode !== "closed") || host._shadowRoot) return undefined;
  try {
    const delegatesFocus = option("delegatesfocus") !== undefined;
    const root = implOf(nodeOf(host).attachShadow({ mode, delegatesFocus }));
    declarative.add(root);
    return Object.assign(root, { _availableToElementInternals: true });
  } catch {
    // The parent cannot have a shadow root, so the `<template>` stays.
    return undefined;
  }
}

function builderClass(): ReturnType<typeof loadLibrary>["html"]["parse5"]["Parser"] {
  const { html, prototypes } = loadLibrary();
  wrapMethod(prototypes.element, "attachShadow", (attach) => {
    return function (this: Impl, init: ShadowRootInit) {
      const root = this._shadowRoot;
      if (!root || Reflect.get(root, "mode") !== init.mode || !declarative.delete(root))
        return attach.call(this, init);
      nodeOf(root).replaceChildren();
      return root;
    };
  });
  return class extends html.parse5.Parser {
    override _insertTemplate(token: Token): void {
      const { current, stackTop } = this.openElements;
      const root = stackTop > 0 && declaredRoot(current, token);
      if (!root) return super._insertTemplate(token);
      const template = this.treeAdapter.createElement("template", HTML, []);
      template._templateContents = root;
      this.openElements.push(template, token.tagID);
    }
  };
}

let Adapter: ReturnType<typeof adapterClass> | undefined;
let Builder: ReturnType<typeof builderClass> | undefined;

/** Creates a tree builder for an empty document or, with a `context`, for a fragment. */
export function treeBuilder(
  document: Document,
  context?: Element,
): TreeBuilder & { treeAdapter: Adapter } {
  const treeAdapter = new (Adapter ??= adapterClass())(implOf(document), { fragment: !!context });
  const options = { treeAdapter, scriptingEnabled: !!document.defaultView };
  Builder ??= builderClass();
  const builder = context
    ? Builder.getFragmentParser(implOf(context), options)
    : new Builder(options);
  return Object.assign(builder, { treeAdapter });
}

function parseAll(markup: string, document: Document, context?: Element): TreeBuilder {
  const builder = treeBuilder(document, context);
  builder.tokenizer.write(String(markup), true);
  builder.treeAdapter.flush();
  return builder;
}

export function installMarkupParsing(window: DomWindow): void {
  const { DOMParser, HTMLTemplateElement } = window;
  function setHTMLUnsafe(this: Element | ShadowRoot, markup: string): void {
    const target = this instanceof HTMLTemplateElement ? this.content : this;
    const context = this instanceof window.ShadowRoot ? this.host : this;
    target.replaceChildren(nodeOf(parseAll(markup, target.ownerDocument, context).getFragment()));
  }
  for (const { prototype } of [window.Element, window.ShadowRoot])
    defineAll(prototype, { setHTMLUnsafe });
  // Frameworks detect declarative shadow DOM by this property.
  Object.defineProperty(HTMLTemplateElement.prototype, "shadowRootMode", {
    configurable: true,
    get(this: Element) {
      return /^(open|closed)$/.exec(this.getAttribute("shadowrootmode") ?? "")?.[0] ?? "";
    },
    set(this: Element, mode: string) {
      this.setAttribute("shadowrootmode", mode);
    },
  });
  defineAll(window.Document, {
    parseHTMLUnsafe(markup: string) {
      const document = new DOMParser().parseFromString("", "text/html");
      document.replaceChildren();
      parseAll(markup, document);
      return document;
    },
  });
  // Unlike with `innerHTML`, this fragment's scripts run when they are inserted.
  wrapMethod(window.Range.prototype, "createContextualFragment", (create) => {
    return function (this: Range, markup: string) {
      const fragment = create.call(this, markup) as DocumentFragment;
      for (const script of fragment.querySelectorAll("script"))
        implOf(script)._parserInserted = false;
      return fragment;
    };
  });
}
