/**
 * The parts of a simple selector that the DOM libraries misread: quoted attribute values, escaped ids,
 * `:enabled` and `:disabled`. They are tested here while the runtime reads the DOM.
 */

import { wrapMethod, type DomWindow } from "./patch";
import { isNativelyDisabled } from "./state";
import { isInspecting } from "./styles";

type Test = (element: Element) => boolean;

const ESCAPE = String.raw`\\[0-9a-f]{1,6} ?|\\.`;
const PART = new RegExp(
  String.raw`\[([\w-]+)\s*([~|^$*]?)=\s*"((?:\\.|[^"\\])*)"\s*([is])?\s*\]|([#.])((?:${ESCAPE}|[\w\u0080-\uffff-])+)|:(enabled|disabled)\b`,
  "gi",
);
const CONTROL = /^(button|input|select|textarea|option|optgroup|fieldset)$/;

const OPERATORS: Record<string, (actual: string, wanted: string) => boolean> = {
  "": (actual, wanted) => actual === wanted,
  "~": (actual, wanted) => !!wanted && actual.split(/\s+/).includes(wanted),
  "|": (actual, wanted) => actual === wanted || actual.startsWith(`${wanted}-`),
  "^": (actual, wanted) => !!wanted && actual.startsWith(wanted),
  $: (actual, wanted) => !!wanted && actual.endsWith(wanted),
  "*": (actual, wanted) => !!wanted && actual.includes(wanted),
};

function unescaped(text: string): string {
  return text.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, code?: string, character?: string) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : (character ?? ""),
  );
}

function attributeTest(name: string, operator: string, value: string, ignoresCase = false): Test {
  const wanted = unescaped(ignoresCase ? value.toLowerCase() : value);
  return (element) => {
    const actual = element.attributes.getNamedItem(name)?.value;
    return (
      actual !== undefined &&
      OPERATORS[operator](ignoresCase ? actual.toLowerCase() : actual, wanted)
    );
  };
}

const compiled = new Map<string, { rest: string; tests: Test[] }>();

/** Splits a selector into tests, and a rest that the library can be trusted with. */
function compile(selector: string): { rest: string; tests: Test[] } {
  let result = compiled.get(selector);
  if (result) return result;
  const tests: Test[] = [];
  const rest = selector.replace(PART, (_, name, operator, value, flag, sigil, word, state) => {
    if (name)
      tests.push(
        attributeTest(name, operator, value, flag?.toLowerCase() === "i" || name === "type"),
      );
    else if (sigil)
      tests.push(sigil === "#" ? attributeTest("id", "", word) : attributeTest("class", "~", word));
    else {
      const isDisabled: Test = (element) =>
        element.hasAttribute("disabled") || isNativelyDisabled(element);
      tests.push(
        (element) =>
          CONTROL.test(element.localName) && isDisabled(element) === (state === "disabled"),
      );
    }
    return "";
  });
  const isCompound = !/[\s,>+~("']/.test(rest.replace(/:nth-[\w-]+\([^()]*\)/g, ""));
  result = isCompound ? { rest: rest || "*", tests } : { rest: selector, tests: [] };
  compiled.set(selector, result);
  return result;
}

/** A document inherits its queries from further up. */
function ownerOf(object: object, name: string): object {
  return Object.hasOwn(object, name) ? object : ownerOf(Object.getPrototypeOf(object), name);
}

export function installSelectors(window: DomWindow): void {
  const documentPrototype = Object.getPrototypeOf(window.document);
  for (const owner of [window.Element.prototype, ownerOf(documentPrototype, "querySelectorAll")]) {
    wrapMethod(owner, "querySelectorAll", (original) => {
      return function (this: ParentNode, selector: string) {
        if (!isInspecting()) return original.call(this, selector);
        const { rest, tests } = compile(selector);
        const found = original.call(this, rest) as Iterable<Element>;
        return tests.length
          ? [...found].filter((element) => tests.every((test) => test(element)))
          : found;
      };
    });
  }
  wrapMethod(window.Element.prototype, "matches", (original) => {
    return function (this: Element, selector: string) {
      if (!isInspecting()) return original.call(this, selector);
      const { rest, tests } = compile(selector);
      return tests.every((test) => test(this)) && (rest === "*" || original.call(this, rest));
    };
  });
  wrapMethod(window.Element.prototype, "querySelector", (original) => {
    return function (this: Element, selector: string) {
      const tag = isInspecting() ? /^:scope > (\w+)$/.exec(selector)?.[1].toLowerCase() : undefined;
      if (!tag) return original.call(this, selector);
      return [...this.children].find((child) => child.localName === tag) ?? null;
    };
  });
  // ivya follows aria-labelledby with an id selector, which would walk the whole document.
  wrapMethod(ownerOf(documentPrototype, "querySelector"), "querySelector", (original) => {
    return function (this: Document, selector: string) {
      const isId =
        isInspecting() &&
        selector.startsWith("#") &&
        compile(selector).tests.length === 1 &&
        compile(selector).rest === "*";
      return isId
        ? this.getElementById(unescaped(selector.slice(1)))
        : original.call(this, selector);
    };
  });
}
