/** Reading an element's text, and comparing text, as Playwright does. */

import { TEXT_NODE, isElement, isTag } from "../base/tree";

export type TextPattern = string | RegExp;

export function isRegExp(value: unknown): value is RegExp {
  return Object.prototype.toString.call(value) === "[object RegExp]";
}

export function normalizeSpace(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .trim()
    .replace(/\s+/g, " ");
}

export interface TextRules {
  substring?: boolean;
  normalize?: boolean;
  ignoreCase?: boolean;
}

export function matchesText(text: string, expected: TextPattern, rules: TextRules = {}): boolean {
  if (isRegExp(expected)) {
    const ignoreCase = rules.ignoreCase ?? expected.ignoreCase;
    const flags = expected.flags.replace("i", "") + (ignoreCase ? "i" : "");
    return new RegExp(expected.source, flags).test(text);
  }
  const canonical = (value: string): string => {
    const spaced = rules.normalize ? normalizeSpace(value) : value;
    return rules.ignoreCase ? spaced.toLocaleLowerCase() : spaced;
  };
  return rules.substring
    ? canonical(text).includes(canonical(expected))
    : canonical(text) === canonical(expected);
}

/** The text that `toHaveText` sees: hidden text and shadow roots count, scripts do not. */
export function fullText(node: Node): string {
  if (node.nodeType === TEXT_NODE) return node.nodeValue ?? "";
  const children: Node[] = [...node.childNodes];
  if (isElement(node)) {
    if (/^(script|noscript|style|head|title)$/.test(node.localName)) return "";
    if (isTag(node, "input") && /^(submit|button)$/.test(node.type)) return node.value;
    if (node.shadowRoot) children.push(node.shadowRoot);
  }
  return children.map(fullText).join("");
}
