/**
 * Matches CSS selectors. The DOM libraries' own matching is too slow for a cascade, knows no `:hover`,
 * and misreads quoted values, escapes and `:disabled`.
 */

import { compile, type Options } from "css-select";
import { parse, SelectorType, stringify, type Selector } from "css-what";
import { wrapMethod, type DomWindow } from "../base/patch";
import { editingHost, isElement, isTag } from "../base/tree";
import { isInspecting } from "../css/computed-style";
import type { SelectorEngine } from "../css/selector";
import { isModal, isPopoverOpen } from "../css/top-layer";
import { isInRange, isInvalid, touched, willValidate } from "./constraint-validation";
import { radioGroup } from "./focus";
import { isNativelyDisabled } from "./form-controls";
import { library } from "./library";
import { isPlain } from "./plain-selectors";
import { isHovered } from "./pointer";

type Test = (element: Element) => boolean;

const CONTROL = /^(button|input|select|textarea|option|optgroup|fieldset)$/;
const FIELD = /^(input|select|textarea)$/;
const NOT_TYPED = /^(button|checkbox|color|file|hidden|image|radio|range|reset|submit)$/;
/** The pseudo-classes that are left to css-select. It would list all siblings for `:last-child`. */
const STRUCTURAL = /^(nth|first|only)-|^(last-of-type|scope)$/;

const isFocused: Test = (element) => element === element.ownerDocument.activeElement;
const isDisabled: Test = (element) =>
  element.hasAttribute("disabled") || isNativelyDisabled(element);

const isRequired: Test = (element) =>
  FIELD.test(element.localName) && element.hasAttribute("required");
const isWritable: Test = (element) =>
  element.localName === "textarea" || (isTag(element, "input") && !NOT_TYPED.test(element.type))
    ? !element.hasAttribute("readonly") && !isNativelyDisabled(element)
    : !!editingHost(element);
const isValid: Test = (element) =>
  (/^(form|fieldset)$/.test(element.localName) || willValidate(element)) && !isInvalid(element);

/** The libraries know nothing of these, so the app's own queries are answered here too. */
const OUR_STATES: Record<string, Test> = {
  ":invalid": (element) => isInvalid(element),
  ":valid": isValid,
  ":user-invalid": (element) => touched.has(element) && isInvalid(element),
  ":user-valid": (element) => touched.has(element) && isValid(element),
  ":in-range": (element) => isInRange(element) === true,
  ":out-of-range": (element) => isInRange(element) === false,
  ":modal": (element) => isModal(element),
  ":popover-open": (element) => isPopoverOpen(element),
  ":open": (element) =>
    /^(details|dialog)$/.test(element.localName) && element.hasAttribute("open"),
};
const NAMES_OUR_STATE = new RegExp(`(?<!\\\\)(${Object.keys(OUR_STATES).join("|")})(?![\\w-])`);

const STATES: Record<string, Test | undefined> = {
  ...OUR_STATES,
  ":required": isRequired,
  ":optional": (element) => FIELD.test(element.localName) && !isRequired(element),
  ":read-write": isWritable,
  ":read-only": (element) => !isWritable(element),
  ":indeterminate": (element) =>
    isTag(element, "input") &&
    (element.type === "radio"
      ? !radioGroup(element).some((radio) => radio.checked)
      : element.indeterminate),
  ":root": (element) => element === element.ownerDocument.documentElement,
  ":last-child": (element) => !element.nextElementSibling,
  ":hover": (element) => isHovered(element),
  ":focus": isFocused,
  ":focus-visible": isFocused,
  ":focus-within": (element) => element.contains(element.ownerDocument.activeElement),
  ":enabled": (element) => CONTROL.test(element.localName) && !isDisabled(element),
  ":disabled": (element) => CONTROL.test(element.localName) && isDisabled(element),
  ":checked": (element) => !!(Reflect.get(element, "checked") ?? Reflect.get(element, "selected")),
  ":placeholder-shown": (element) =>
    element.hasAttribute("placeholder") && !Reflect.get(element, "value"),
  ":empty": (element) => !element.firstElementChild && !element.textContent,
  ":active": () => false,
  ":host": () => false,
  ":visited": () => false,
};

let isAskingLibrary = false;

function askingLibrary<T>(query: () => T): T {
  isAskingLibrary = true;
  try {
    return query();
  } finally {
    isAskingLibrary = false;
  }
}

function askLibrary(element: Element, selector: string): boolean {
  try {
    return askingLibrary(() => element.matches(selector));
  } catch {
    return false; // Another browser's pseudo-class.
  }
}

const OPTIONS: Options<Node, Element> = {
  cacheResults: false,
  relativeSelector: false,
  // For SVG's attributes; an HTML element ignores their case by itself.
  lowerCaseAttributeNames: false,
  pseudos: { state: (element, name) => STATES[name!]?.(element) ?? askLibrary(element, name!) },
  adapter: {
    isTag: isElement,
    getAttributeValue: (element, name) => library.attributeOf(element, name) ?? undefined,
    hasAttrib: (element, name) => library.attributeOf(element, name) !== null,
    getName: (element) => element.localName.toLowerCase(),
    getChildren: (node) => [...node.childNodes],
    getParent: (node) => node.parentNode,
    getSiblings: (node) => [...(node.parentNode?.childNodes ?? [node])],
    prevElementSibling: (node) => (node as Element).previousElementSibling,
    getText: (node) => node.textContent ?? "",
    removeSubsets: (nodes) => nodes,
  },
};

/** css-select reads state from attributes, so each such pseudo-class becomes our `:state`. */
function withLiveState(selector: Selector[]): Selector[] {
  return selector.map((token): Selector => {
    if (
      token.type === SelectorType.Pseudo &&
      Array.isArray(token.data) &&
      !token.name.startsWith("host")
    )
      return { ...token, data: token.data.map(withLiveState) };
    const isState =
      token.type === SelectorType.PseudoElement ||
      (token.type === SelectorType.Pseudo && !STRUCTURAL.test(token.name));
    return isState
      ? { type: SelectorType.Pseudo, name: "state", data: stringify([[token]]) }
      : token;
  });
}

function compileSelector(list: Selector[][], scope?: Element): Test {
  return compile(list.map(withLiveState), OPTIONS, scope && [scope]);
}

export const selectorEngine: SelectorEngine = {
  compile: compileSelector,
  attributeOf: (element, name) => library.attributeOf(element, name),
};

const compiled = new Map<string, Test>();

function testFor(selector: string, scope: Node): Test {
  if (selector.includes(":scope") && isElement(scope))
    return compileSelector(parse(selector), scope);
  if (!compiled.has(selector)) compiled.set(selector, compileSelector(parse(selector)));
  return compiled.get(selector)!;
}

/** A document inherits its queries from further up. */
function ownerOf(object: object, name: string): object {
  return Object.hasOwn(object, name) ? object : ownerOf(Object.getPrototypeOf(object), name);
}

function under(root: ParentNode): readonly Element[] {
  return library.descendants?.(root) ?? askingLibrary(() => [...root.querySelectorAll("*")]);
}

/** Case counts differently in XML, and without a doctype. */
function isStandardHtml(node: Node): boolean {
  const { compatMode, contentType } = node.ownerDocument ?? (node as Document);
  return compatMode === "CSS1Compat" && contentType === "text/html";
}

/** For each selector that jsdom has accepted, whether it is plain. */
const accepted = new Map<string, boolean>();

/**
 * Takes over the DOM's queries while the runtime reads it. The app keeps the library's, but for our states
 * and, in jsdom, a plain `querySelector`, which there lists every match before it gives the first.
 */
export function installSelectors(window: DomWindow): void {
  const takeOver = <This extends Node>(
    owner: object,
    name: string,
    own: (self: This, css: string) => unknown,
  ) =>
    wrapMethod(owner, name, (original) => {
      const isSlow = library.hasSlowQuerySelector && name === "querySelector";
      return function (this: This, css: string) {
        if (isAskingLibrary) return original.call(this, css);
        if (isInspecting() || NAMES_OUR_STATE.test(css)) return own(this, css);
        if (!isSlow || !isStandardHtml(this) || typeof css !== "string")
          return original.call(this, css);
        if (!accepted.has(css)) {
          original.call(this, css); // It throws for a malformed selector.
          accepted.set(css, isPlain(css));
        }
        return accepted.get(css) ? own(this, css) : original.call(this, css);
      };
    });
  const element = window.Element.prototype;
  const document = ownerOf(Object.getPrototypeOf(window.document), "querySelectorAll");
  const all = (root: ParentNode, css: string): Element[] => under(root).filter(testFor(css, root));
  const first = (root: ParentNode, css: string): Element | null =>
    under(root).find(testFor(css, root)) ?? null;

  takeOver(element, "matches", (self: Element, css) => testFor(css, self)(self));
  takeOver(element, "closest", (self: Element, css) => {
    const test = testFor(css, self);
    let found: Element | null = self;
    while (found && !test(found)) found = found.parentElement;
    return found;
  });
  for (const owner of [element, document]) {
    takeOver(owner, "querySelectorAll", all);
    takeOver(owner, "querySelector", first);
  }
}
