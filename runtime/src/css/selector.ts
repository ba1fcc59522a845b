/** A style rule's selectors, with what the cascade needs to know of each. */

import { isTraversal, parse, type Selector as Token, SelectorType } from "css-what";

type Test = (element: Element) => boolean;

/** What the cascade needs of the DOM, which knows each element's state. */
export interface SelectorEngine {
  /** The compiled test treats a shadow root as its host. */
  compile(list: Token[][]): Test;
  /** Whether Chromium accepts the whole selector list. */
  isValid(list: Token[][]): boolean;
  attributeOf(element: Element, name: string): string | null;
}

/** How a rule reaches an element from another tree, if it does. */
export type Reach = "" | "host" | "slotted" | "part";

export interface Selector {
  /** `through` is the shadow root, slot or host through which a rule of another tree applies. */
  matches(element: Element, through?: Node): boolean;
  specificity: number;
  reach: Reach;
  /** A key that every match has: ".class", "#id", a tag name, "::part", or "*" when nothing is known. */
  key: string;
  /** All such keys. */
  keys: string[];
  /** The keys that ancestors of each match have. */
  ancestorKeys: string[];
  /** The classes, attributes and states ("li:hover") that the selector tests on elements other than its subject. */
  context: string[];
  /** Whether an element's tag, id and class alone decide a match. */
  goesByName: boolean;
  /** "::before" and the like, or empty. */
  pseudo: string;
}

const [TAG, CLASS, ID] = [1, 1 << 10, 1 << 20];
const ANY: Token = { type: SelectorType.Universal, namespace: null };

const isHost = (token: Token): boolean =>
  token.type === SelectorType.Pseudo && token.name.startsWith("host");
const listIn = (token: Token): Token[][] =>
  token.type === SelectorType.Pseudo && Array.isArray(token.data) ? token.data : [];
const subjectStart = (tokens: Token[]): number => tokens.map(isTraversal).lastIndexOf(true) + 1;

/** css-what parses `.a` and `#a` as attribute selectors, marked with `ignoreCase: "quirks"`. */
function keyOf(token: Token): string | undefined {
  if (token.type === SelectorType.Tag) return token.name.toLowerCase();
  if (token.type !== SelectorType.Attribute || token.ignoreCase !== "quirks") return undefined;
  return (token.name === "id" ? "#" : ".") + token.value;
}

/** Frameworks wrap whole selectors in `:where()`. */
function wrappedIn(token: Token): Token[] | undefined {
  const isWrapper = token.type === SelectorType.Pseudo && /^(is|where)$/.test(token.name);
  return isWrapper && listIn(token).length === 1 ? listIn(token)[0] : undefined;
}

function keysOf(tokens: Token[]): string[] {
  return tokens
    .slice(subjectStart(tokens))
    .flatMap((token) => keyOf(token) ?? keysOf(wrappedIn(token) ?? []));
}

function ancestorKeysOf(tokens: Token[]): string[] {
  return tokens.flatMap((token, index) =>
    token.type === SelectorType.Child || token.type === SelectorType.Descendant
      ? keysOf(tokens.slice(0, index))
      : ancestorKeysOf(wrappedIn(token) ?? []),
  );
}

function contextOf(tokens: Token[], isOther = false): string[] {
  const start = subjectStart(tokens);
  return tokens.flatMap((token, index) => {
    const isAway = isOther || index < start || isHost(token);
    if (token.type === SelectorType.Pseudo && isAway && !Array.isArray(token.data))
      return `${keysOf(tokens.slice(0, index)).at(-1) ?? "*"}:${token.name}`;
    if (token.type !== SelectorType.Attribute)
      return listIn(token).flatMap((inner) => contextOf(inner, isAway));
    return !isAway ? [] : token.name === "class" ? (keyOf(token) ?? "class") : token.name;
  });
}

function weightOf(token: Token): number {
  if (token.type === SelectorType.Tag) return TAG;
  if (token.type === SelectorType.Attribute) return keyOf(token)?.startsWith("#") ? ID : CLASS;
  if (token.type !== SelectorType.Pseudo || token.name === "where") return 0;
  if (!Array.isArray(token.data)) return CLASS;
  return Math.max(0, ...token.data.map(specificityOf)) + (isHost(token) ? CLASS : 0);
}

function specificityOf(tokens: Token[]): number {
  return tokens.reduce((sum, token) => sum + weightOf(token), 0);
}

/** Compiles on first use, since most rules of a library's sheet are never tried. */
function lazily(tokens: Token[], engine: SelectorEngine): Test {
  let test: Test | undefined;
  return (element) => (test ??= engine.compile([tokens]))(element);
}

function compile(written: Token[], engine: SelectorEngine): Selector {
  const isBridge = (token: Token): boolean =>
    token.type === SelectorType.PseudoElement && /^(slotted|part)$/.test(token.name);
  const pseudo = written.find(
    (token) => token.type === SelectorType.PseudoElement && !isBridge(token),
  );
  const tokens = written.map((token) => (token === pseudo ? ANY : token));
  const common = {
    specificity: specificityOf(tokens),
    context: contextOf(tokens),
    pseudo: pseudo && "name" in pseudo ? `::${pseudo.name}` : "",
  };
  const foreign = { ...common, key: "*", keys: [], ancestorKeys: [], goesByName: false };
  const at = tokens.findIndex(isBridge);
  const bridge = tokens[at];
  if (bridge?.type === SelectorType.PseudoElement) {
    const isPart = bridge.name === "part";
    const inner = [ANY, ...(isPart ? [] : parse(bridge.data ?? "*")[0]), ...tokens.slice(at + 1)];
    const [outside, own] = [[...tokens.slice(0, at), ANY], inner].map((each) =>
      lazily(each, engine),
    );
    return {
      ...foreign,
      specificity: specificityOf([...tokens.slice(0, at), ...inner]),
      reach: isPart ? "part" : "slotted",
      key: isPart ? `::${bridge.data?.trim()}` : "*",
      matches: (element, through) => own(element) && outside(through as Element),
    };
  }
  const matches = lazily(tokens, engine);
  if (tokens.slice(subjectStart(tokens)).some(isHost))
    return { ...foreign, reach: "host", matches: (_, root) => matches(root as Element) };
  const keys = keysOf(tokens);
  return {
    ...common,
    matches,
    reach: "",
    // Use the last key: the first is often a scoping class that a library adds to all its elements.
    key: keys.at(-1) ?? "*",
    keys,
    ancestorKeys: ancestorKeysOf(tokens),
    goesByName: tokens.every((token) => token.type === SelectorType.Universal || keyOf(token)),
  };
}

/** The selectors of a list. As in a browser, a list that does not parse has none. */
export function compileSelectors(list: string, engine: SelectorEngine): Selector[] {
  try {
    const parsed = parse(list);
    return engine.isValid(parsed) ? parsed.map((tokens) => compile(tokens, engine)) : [];
  } catch {
    return [];
  }
}
