/**
 * Compiles selectors to functions. The DOM libraries' own `matches` is too slow for a cascade, and
 * knows neither `:hover` nor every escape in utility class names.
 */

import {
  type AttributeSelector,
  type CssNode,
  generate,
  ident,
  parse,
  type PseudoClassSelector,
} from "css-tree";

import { isHovered } from "../../page/index";

/** `anchor` is the element that an enclosing `:has()` is being asked about. */
type Test = (element: Element, anchor?: Element) => boolean;

export interface Selector {
  matches: Test;
  specificity: number;
  /** Something that each match has: ".class", "#id", a tag name, or "*" when nothing is known. */
  key: string;
  /** "::before" and the like, or empty. */
  pseudo: string;
}

const [TAG, CLASS, ID] = [1, 1 << 10, 1 << 20];
const LEGACY_PSEUDO_ELEMENTS = ["before", "after", "first-line", "first-letter"];

const focused: Test = (element) => element === element.ownerDocument.activeElement;
const STATES: Record<string, Test> = {
  root: (element) => element === element.ownerDocument.documentElement,
  hover: (element) => isHovered(element),
  focus: focused,
  "focus-visible": focused,
  "focus-within": (element) => element.contains(element.ownerDocument.activeElement),
  checked: (element) =>
    !!((element as HTMLInputElement).checked ?? (element as HTMLOptionElement).selected),
  "placeholder-shown": (element) =>
    element.hasAttribute("placeholder") && !(element as HTMLInputElement).value,
  empty: (element) => !element.firstElementChild && !element.textContent,
  active: () => false,
  host: () => false,
  visited: () => false,
};

export function classesOf(element: Element): string[] {
  return element.getAttribute("class")?.split(/\s+/) ?? [];
}

function attributeTest({ name, matcher, value, flags }: AttributeSelector): Test {
  const attribute = ident.decode(name.name);
  if (!value) return (element) => element.hasAttribute(attribute);
  const fold = (text: string): string => (flags === "i" ? text.toLowerCase() : text);
  const wanted = fold(value.type === "String" ? value.value : ident.decode(value.name));
  const tests: Record<string, (actual: string) => boolean> = {
    "=": (actual) => actual === wanted,
    "~=": (actual) => actual.split(/\s+/).includes(wanted),
    "|=": (actual) => `${actual}-`.startsWith(`${wanted}-`),
    "^=": (actual) => !!wanted && actual.startsWith(wanted),
    "$=": (actual) => !!wanted && actual.endsWith(wanted),
    "*=": (actual) => !!wanted && actual.includes(wanted),
  };
  const test = tests[matcher ?? "="];
  return (element) => {
    const actual = element.getAttribute(attribute);
    return actual !== null && !!test?.(fold(actual));
  };
}

function askLibrary(node: CssNode): Test {
  const text = generate(node);
  return (element) => {
    try {
      return element.matches(text);
    } catch {
      return false; // Another browser's pseudo-class.
    }
  };
}

function pseudoClass(node: PseudoClassSelector): [Test, number] {
  const name = node.name.toLowerCase();
  const list = node.children?.first;
  if (list?.type !== "SelectorList") return [STATES[name] ?? askLibrary(node), CLASS];
  const choices = list.children.toArray().map((choice) => compile(choice, name === "has"));
  const any: Test = (element, anchor) =>
    choices.some(({ matches, pseudo }) => !pseudo && matches(element, anchor));
  const specificity =
    name === "where" ? 0 : Math.max(0, ...choices.map((choice) => choice.specificity));
  if (name === "not") return [(element) => !any(element), specificity];
  if (name !== "has") return [any, specificity];
  const looksAtSiblings = /[+~]/.test(generate(list));
  const has: Test = (element) => {
    const scope = (looksAtSiblings && element.parentElement) || element;
    return Array.from(scope.querySelectorAll("*")).some((other) => any(other, element));
  };
  return [has, specificity];
}

function combine(left: Test, combinator: string): Test {
  const step =
    combinator === "+" || combinator === "~" ? "previousElementSibling" : "parentElement";
  const repeats = combinator === " " || combinator === "~";
  return (element, anchor) => {
    for (let other = element[step]; other; other = repeats ? other[step] : null) {
      if (left(other, anchor)) return true;
    }
    return false;
  };
}

function all(tests: Test[]): Test {
  return (element, anchor) => tests.every((test) => test(element, anchor));
}

function compile(selector: CssNode, isRelative = false): Selector {
  const parts = selector.type === "Selector" ? selector.children.toArray() : [];
  const isAnchor: Test = (element, anchor) => element === anchor;
  let compound: Test[] = [];
  // What the combinators so far demand. It costs the most, so it is tested last.
  let context: Test[] = [];
  if (isRelative) context = [parts[0]?.type === "Combinator" ? isAnchor : combine(isAnchor, " ")];
  let [specificity, key, pseudo] = [0, "*", ""];
  const add = (test: Test, weight: number): void => {
    compound.push(test);
    specificity += weight;
  };
  for (const part of parts) {
    if (part.type === "Combinator") {
      context = [combine(all([...compound, ...context]), part.name)];
      [compound, key] = [[], "*"];
    } else if (part.type === "TypeSelector") {
      const name = part.name.toLowerCase();
      if (name !== "*") add((element) => element.localName.toLowerCase() === name, TAG);
      key = name;
    } else if (part.type === "ClassSelector") {
      const name = ident.decode(part.name);
      add(
        (element) =>
          !!element.getAttribute("class")?.includes(name) && classesOf(element).includes(name),
        CLASS,
      );
      key = `.${name}`;
    } else if (part.type === "IdSelector") {
      const name = ident.decode(part.name);
      add((element) => element.id === name, ID);
      key = `#${name}`;
    } else if (part.type === "AttributeSelector") {
      add(attributeTest(part), CLASS);
    } else if (part.type === "PseudoClassSelector" && !LEGACY_PSEUDO_ELEMENTS.includes(part.name)) {
      add(...pseudoClass(part));
    } else if (part.type === "PseudoClassSelector" || part.type === "PseudoElementSelector") {
      pseudo = `::${part.name.toLowerCase()}`;
    } else {
      add(() => false, 0);
    }
  }
  return { matches: all([...compound, ...context]), specificity, key, pseudo };
}

/** The selectors of a list. As in a browser, a list that does not parse has none. */
export function compileSelectors(list: string): Selector[] {
  try {
    const tree = parse(list, { context: "selectorList" });
    return tree.type === "SelectorList" ? tree.children.toArray().map((each) => compile(each)) : [];
  } catch {
    return [];
  }
}
