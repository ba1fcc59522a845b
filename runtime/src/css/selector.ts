/** A style rule's selectors, with what the cascade needs to know of each. */

import { isTraversal, parse, type Selector as Token, SelectorType } from "css-what";

/** What the cascade needs of the DOM, which knows each element's state. */
export interface SelectorEngine {
  compile(list: Token[][]): (element: Element) => boolean;
  attributeOf(element: Element, name: string): string | null;
}

export interface Selector {
  matches(element: Element): boolean;
  specificity: number;
  /** Something that each match has: ".class", "#id", a tag name, or "*" when nothing is known. */
  key: string;
  /** Whether an element's tag, id and class alone decide a match. */
  goesByName: boolean;
  /** "::before" and the like, or empty. */
  pseudo: string;
}

const [TAG, CLASS, ID] = [1, 1 << 10, 1 << 20];

/** The parser gives `.a` and `#a` as attribute tests, with a mark of their own. */
function keyOf(token: Token): string | undefined {
  if (token.type === SelectorType.Tag) return token.name.toLowerCase();
  if (token.type !== SelectorType.Attribute || token.ignoreCase !== "quirks") return undefined;
  return (token.name === "id" ? "#" : ".") + token.value;
}

/** What each match has. Frameworks wrap whole selectors in `:where()`. */
function keysOf(tokens: Token[]): string[] {
  return tokens.slice(tokens.map(isTraversal).lastIndexOf(true) + 1).flatMap((token) => {
    const isWrapper = token.type === SelectorType.Pseudo && /^(is|where)$/.test(token.name);
    const inner = isWrapper && Array.isArray(token.data) ? token.data : [];
    return inner.length === 1 ? keysOf(inner[0]) : (keyOf(token) ?? []);
  });
}

function weightOf(token: Token): number {
  if (token.type === SelectorType.Tag) return TAG;
  if (token.type === SelectorType.Attribute) return keyOf(token)?.startsWith("#") ? ID : CLASS;
  if (token.type !== SelectorType.Pseudo || token.name === "where") return 0;
  return Array.isArray(token.data) ? Math.max(0, ...token.data.map(specificityOf)) : CLASS;
}

function specificityOf(tokens: Token[]): number {
  return tokens.reduce((sum, token) => sum + weightOf(token), 0);
}

function compile(tokens: Token[], engine: SelectorEngine): Selector {
  const pseudo = tokens.find((token) => token.type === SelectorType.PseudoElement);
  const own = tokens.map(
    (token): Token =>
      token === pseudo ? { type: SelectorType.Universal, namespace: null } : token,
  );
  const keys = keysOf(own);
  return {
    matches: engine.compile([own]),
    specificity: specificityOf(own),
    key: keys.find((key) => /^[.#]/.test(key)) ?? keys[0] ?? "*",
    goesByName: own.every((token) => token.type === SelectorType.Universal || keyOf(token)),
    pseudo: pseudo ? `::${pseudo.name}` : "",
  };
}

/** The selectors of a list. As in a browser, a list that does not parse has none. */
export function compileSelectors(list: string, engine: SelectorEngine): Selector[] {
  try {
    return parse(list).map((tokens) => compile(tokens, engine));
  } catch {
    return [];
  }
}
