/** The computed styles that decide visibility: an element's declared values, plus defaults and inheritance. */

import { flatChildren, flatParent, isTag, shadowOf } from "../base/tree";
import { settingsOf } from "./declarations";
import { blockified, defaultDisplay } from "./user-agent-styles";
import { cached, invalidateStyles, observeShadowRoot } from "./style-invalidation";

export {
  domVersion,
  inspect,
  invalidateStyles,
  isInspecting,
  onMutations,
  refreshStyles,
} from "./style-invalidation";

export type Pseudo = "::before" | "::after";
export type Declared = Record<string, string | undefined>;
/** An element's own cascaded values, inline style included, by kebab-case name. */
export type StyleSource = (element: Element, pseudo?: Pseudo) => Declared;

export interface Style {
  declared: Declared;
  display: string;
  visibility: string;
  pointerEvents: string;
  whiteSpace: string;
  textTransform: string;
  /** False inside `display: none` or a closed `<details>`, and for a child of a shadow host that has no slot. */
  rendered: boolean;
}

const KEPT_SPACES: Declared = { pre: "pre", textarea: "pre-wrap" };
const sources = new WeakMap<Document, StyleSource>();

export function useStyleSource(document: Document, source: StyleSource): void {
  sources.set(document, source);
  invalidateStyles();
}

/** A glue's cascade may give shorthands. */
export function withLonghands(source: StyleSource): StyleSource {
  return (element, pseudo) =>
    Object.fromEntries(
      Object.entries(source(element, pseudo))
        .flatMap(([name, value]) => settingsOf(name, value ?? ""))
        .map(({ property, value }) => [property, value]),
    );
}

export const styleOf: (element: Element) => Style = cached(compute);

export function pseudoStyleOf(element: Element, pseudo: Pseudo) {
  const declared = sources.get(element.ownerDocument)?.(element, pseudo) ?? {};
  const display = declared.display ?? "inline";
  const content = display === "none" ? "none" : (declared.content ?? "none");
  const isBlock = isOutOfFlow(declared) || /flex|grid/.test(styleOf(element).display);
  const visibility = declared.visibility ?? styleOf(element).visibility;
  return { declared, content, visibility, display: isBlock ? blockified(display) : display };
}

export function isOutOfFlow(declared: Declared): boolean {
  return declared.position === "absolute" || declared.position === "fixed";
}

/** Whether the parent renders something else instead: a shadow tree, assigned nodes, or only a summary. */
function isLeftOut(element: Element, parent: Element): boolean {
  if (styleOf(parent).declared["content-visibility"] === "hidden") return true;
  if (parent !== element.parentElement) return false;
  if (isTag(parent, "details") && !parent.hasAttribute("open"))
    return element !== [...parent.children].find((child) => isTag(child, "summary"));
  return !!shadowOf(parent) || (isTag(parent, "slot") && !flatChildren(parent).includes(element));
}

function compute(element: Element): Style {
  const parentElement = flatParent(element);
  const parent = parentElement && styleOf(parentElement);
  const shadow = shadowOf(element);
  if (shadow) observeShadowRoot(shadow);
  const declared = sources.get(element.ownerDocument)?.(element) ?? {};
  const inherited = (name: string, fromParent: string | undefined, initial: string): string => {
    const value = declared[name];
    if (value === "initial") return initial;
    return !value || /^(inherit|unset|revert)/.test(value) ? (fromParent ?? initial) : value;
  };
  const display = displayOf(element, declared, parentElement);
  const isFolded = parentElement !== undefined && isLeftOut(element, parentElement);
  return {
    declared,
    display,
    visibility: inherited("visibility", parent?.visibility, "visible"),
    pointerEvents: inherited("pointer-events", parent?.pointerEvents, "auto"),
    whiteSpace: inherited("white-space", KEPT_SPACES[element.localName] ?? parent?.whiteSpace, "normal"),
    textTransform: inherited("text-transform", parent?.textTransform, "none"),
    rendered: display !== "none" && !isFolded && (parent?.rendered ?? element.isConnected),
  };
}

function displayOf(element: Element, declared: Declared, parent: Element | undefined): string {
  if (isTag(element, "input") && element.type === "hidden") return "none";
  let display = declared.display;
  if (!display || display.startsWith("revert")) display = defaultDisplay(element);
  else if (display === "initial" || display === "unset") display = "inline";
  else if (display === "inherit") display = parent ? styleOf(parent).display : "block";

  let container = parent;
  while (container && styleOf(container).display === "contents") container = flatParent(container);
  const isItem = container !== undefined && /flex|grid/.test(styleOf(container).display);
  const floats = declared.float === "left" || declared.float === "right";
  return isItem || floats || isOutOfFlow(declared) ? blockified(display) : display;
}
