/** The CSS object model. A sheet stays text until a script asks for its rules, and any edit applies. */

import type { ChildNode } from "postcss";
import parse from "postcss-safe-parser";

import { defineAll, type DomWindow } from "../base/patch";
import { compileSelectors } from "../css/selector";
import { selectorEngine } from "./selectors";

/** The CSS of a sheet, in pieces that are parsed and cached one by one. */
export const TEXTS = Symbol("texts");

export interface StyleSheet {
  disabled: boolean;
  [TEXTS](): string[];
}

export type SheetClass = new (options?: object, text?: string, owner?: Element) => StyleSheet;

/** The links whose sheets came from another origin without CORS, and cannot be read. */
export const opaqueSheets = new WeakSet<Element>();

const RULE_TYPES = { Style: 1, Import: 3, Media: 4, FontFace: 5, Keyframes: 7, Supports: 12 };

const rulesIn = (css: string): ChildNode[] =>
  (parse(css, { map: false }).nodes as ChildNode[]).filter(
    ({ type }) => type === "rule" || type === "atrule",
  );

/** A nested rule's selector may be relative. */
const isValid = (selector: string, parent: object): boolean =>
  !(TEXTS in parent) ||
  selector.includes("&") ||
  compileSelectors(selector, selectorEngine).length > 0;

/** `changed` is called after each edit. */
export function installCssom(window: DomWindow, changed: () => void): SheetClass {
  const refuse = (message: string, name: string): never => {
    throw new window.DOMException(message, name);
  };

  /** The base of style sheets and grouping rules. */
  abstract class Container {
    #rules: CSSRule[] | undefined;
    #isEdited = false;

    get cssRules(): CSSRule[] {
      const rules = (this.#rules ??= this.parsed().map((node) => ruleOf(node, this)));
      if (!("item" in rules)) defineAll(rules, { item: (index: number) => rules[index] ?? null });
      return rules;
    }

    insertRule(css: string, index = 0): number {
      const [node, extra] = rulesIn(css);
      const isBroken = !node || extra || (node.type === "rule" && !isValid(node.selector, this));
      if (isBroken) refuse(`Failed to parse the rule '${css}'.`, "SyntaxError");
      if (index > this.cssRules.length) refuse("The index is too large.", "IndexSizeError");
      this.cssRules.splice(index, 0, ruleOf(node, this));
      this.edited();
      return index;
    }

    deleteRule(index: number): void {
      if (!this.cssRules.splice(index, 1).length)
        refuse("The index is too large.", "IndexSizeError");
      this.edited();
    }

    edited(): void {
      this.#isEdited = true;
      changed();
    }

    protected abstract parsed(): ChildNode[];

    protected editedTexts(): string[] | undefined {
      return this.#isEdited ? this.cssRules.map(({ cssText }) => cssText) : undefined;
    }

    protected forget(): void {
      [this.#rules, this.#isEdited] = [undefined, false];
    }
  }

  class CSSRule extends Container {
    readonly #node: ChildNode;
    readonly #parent: Container;
    #text: string | undefined;
    #style: CSSStyleDeclaration | undefined;
    #declarations: string;
    #prelude: string;

    constructor(node: ChildNode, parent: Container) {
      super();
      [this.#node, this.#parent, this.#text] = [node, parent, String(node)];
      this.#prelude =
        node.type === "atrule" ? `@${node.name} ${node.params}` : Reflect.get(node, "selector");
      this.#declarations = this.#children.filter(({ type }) => type === "decl").join("; ");
    }

    get #children(): ChildNode[] {
      return Reflect.get(this.#node, "nodes") ?? [];
    }

    get type(): number {
      return RULE_TYPES[this.constructor.name.slice("CSS".length, -"Rule".length) as "Style"] ?? 0;
    }

    get cssText(): string {
      const inner = (): string => this.cssRules.map(({ cssText }) => cssText).join(" ");
      return (this.#text ??= `${this.#prelude} { ${this.#declarations.replace(/([^;])$/, "$1;")} ${inner()}}`);
    }

    get parentStyleSheet(): Container {
      return this.#parent instanceof CSSRule ? this.#parent.parentStyleSheet : this.#parent;
    }

    get selectorText(): string | undefined {
      return this.#node.type === "rule" ? this.#prelude : undefined;
    }

    set selectorText(text: string) {
      this.#prelude = text;
      this.edited();
    }

    get conditionText(): string | undefined {
      return Reflect.get(this.#node, "params");
    }

    get name(): string | undefined {
      return this.conditionText;
    }

    get media(): object | undefined {
      return this.type === RULE_TYPES.Media ? { mediaText: this.conditionText } : undefined;
    }

    /** Borrows a detached element's `style`, and copies its changes to this rule. */
    get style(): CSSStyleDeclaration {
      if (this.#style) return this.#style;
      const { style } = window.document.createElement("p");
      style.cssText = this.#declarations;
      const keep = <Result>(edit: () => Result): Result => {
        const [before, result] = [style.cssText, edit()];
        if (style.cssText === before) return result;
        this.#declarations = style.cssText;
        this.edited();
        return result;
      };
      return (this.#style = new Proxy(style, {
        set: (_, name, value) => keep(() => Reflect.set(style, name, value)),
        get(_, name) {
          const member: unknown = Reflect.get(style, name);
          return typeof member === "function"
            ? (...args: unknown[]) => keep(() => member.apply(style, args))
            : member;
        },
      }));
    }

    override edited(): void {
      this.#text = undefined;
      this.#parent.edited();
    }

    protected parsed(): ChildNode[] {
      return this.#children.filter(({ type }) => type === "rule" || type === "atrule");
    }
  }

  const classes: Record<string, typeof CSSRule> = {
    CSSRule,
    CSSGroupingRule: CSSRule,
    CSSConditionRule: CSSRule,
  };
  for (const [kind, type] of Object.entries(RULE_TYPES)) {
    const name = `CSS${kind}Rule`;
    classes[name] = { [name]: class extends CSSRule {} }[name];
    const constant = { [`${kind.replace(/\B[A-Z]/, "_$&").toUpperCase()}_RULE`]: type };
    for (const owner of [CSSRule, CSSRule.prototype]) defineAll(owner, constant);
  }

  function ruleOf(node: ChildNode, parent: Container): CSSRule {
    const kind =
      node.type === "atrule"
        ? node.name.replace(/(?:^|-)(\w)/g, (_, first) => first.toUpperCase())
        : "Style";
    return new (classes[`CSS${kind}Rule`] ?? CSSRule)(node, parent);
  }

  class CSSStyleSheet extends Container {
    readonly type = "text/css";
    readonly ownerNode: Element | null;
    readonly media: { mediaText: string };
    #text: string;
    #isDisabled: boolean;

    constructor({ media = "", disabled = false } = {}, text = "", owner?: Element) {
      super();
      [this.#text, this.#isDisabled, this.ownerNode] = [text, disabled, owner ?? null];
      this.media = { mediaText: owner?.getAttribute("media") ?? media };
    }

    get href(): string | null {
      return (this.ownerNode as HTMLLinkElement | null)?.href ?? null;
    }

    get rules(): CSSRule[] {
      return this.cssRules;
    }

    get disabled(): boolean {
      return this.#isDisabled;
    }

    set disabled(isSet: boolean) {
      this.#isDisabled = !!isSet;
      changed();
    }

    addRule(selector: string, block: string, index = this.cssRules.length): number {
      this.insertRule(`${selector} {${block}}`, index);
      return -1;
    }

    replaceSync(text: string): void {
      if (this.ownerNode)
        refuse("Can't call replace on non-constructed CSSStyleSheets.", "NotAllowedError");
      this.#text = String(text);
      this.forget();
      changed();
    }

    async replace(text: string): Promise<this> {
      this.replaceSync(text);
      return this;
    }

    [TEXTS](): string[] {
      const media = this.ownerNode ? this.ownerNode.getAttribute("media") : this.media.mediaText;
      const texts = this.disabled ? [] : (this.editedTexts() ?? [this.#text]);
      return media ? texts.map((css) => `@media ${media} {${css}}`) : texts;
    }

    protected parsed(): ChildNode[] {
      if (this.ownerNode && opaqueSheets.has(this.ownerNode))
        refuse(
          "Failed to read the 'cssRules' property from 'CSSStyleSheet': Cannot access rules",
          "SecurityError",
        );
      return rulesIn(this.#text);
    }
  }

  defineAll(window, { ...classes, CSSStyleSheet, StyleSheet: CSSStyleSheet });
  return CSSStyleSheet;
}
