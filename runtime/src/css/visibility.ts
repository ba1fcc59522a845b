/** Whether an element would take up room. Only its own styles and content decide: nominal sizes never do. */

import { define, wrapMethod, type DomWindow } from "../base/patch";
import { TEXT_NODE, flatChildren, flatLineage, flatParent, isElement } from "../base/tree";
import {
  inspect,
  isInspecting,
  isOutOfFlow,
  pseudoStyleOf,
  styleOf,
  type Declared,
} from "./computed-style";
import { defaultStyles } from "./user-agent-styles";

const SELF_SIZED =
  /^(button|canvas|embed|hr|iframe|img|input|meter|object|progress|select|svg|textarea|video|td|th|fieldset|dialog|html)$/;
const SPACING = ["min-height", "aspect-ratio", "padding-top", "padding-bottom"];
const SCALED_AWAY = /\bscale(X|Y|3d)?\(([^()]*,\s*)?0\s*[,)]/;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export function isZero(length: string | undefined): boolean {
  return length !== undefined && /^(0[a-z%]*|calc\(.*\* ?0\))$/.test(length);
}

function isSet(length: string | undefined): boolean {
  return !!length && !isZero(length) && !/^(auto|none|initial|unset|.*-content)$/.test(length);
}

function hasSpacing(declared: Declared): boolean {
  const hasBorder = (side: string): boolean =>
    !/^(none|hidden|)$/.test(declared[`border-${side}-style`] ?? "") &&
    isSet(declared[`border-${side}-width`] ?? "medium");
  return SPACING.some((name) => isSet(declared[name])) || hasBorder("top") || hasBorder("bottom");
}

function isStretched(element: Element, declared: Declared): boolean {
  if (isOutOfFlow(declared))
    return [declared.top, declared.bottom].every((at) => at && at !== "auto");
  const parent = flatParent(element);
  const container = parent ? styleOf(parent).display : "";
  const grows = isSet(declared.width) || isSet(declared["flex-grow"]);
  return container.includes("grid") || (container.includes("flex") && grows);
}

function isScaledAway(element: Element): boolean {
  const { display, declared } = styleOf(element);
  const { transform = "", scale = "" } = declared;
  return display !== "inline" && (SCALED_AWAY.test(transform) || scale.split(" ").some(isZero));
}

export function hasText(node: Node): boolean {
  return node.nodeType === TEXT_NODE && /[^ \t\r\n]/.test(node.nodeValue ?? "");
}

function hasFont(element: Element): boolean {
  const sizeOf = (each: Element): string | undefined =>
    styleOf(each).declared["font-size"] ?? defaultStyles(each)["font-size"];
  const isAbsolute = (size = "inherit"): boolean =>
    isZero(size) || !/(\dem|%|inherit|unset|er)$/.test(size);
  return !isZero(flatLineage(element).map(sizeOf).find(isAbsolute));
}

function takesRoomInParent(node: Node): boolean {
  if (!isElement(node)) return hasText(node) && hasFont(flatParent(node)!);
  const { rendered, declared } = styleOf(node);
  return rendered && !isOutOfFlow(declared) && (node.localName === "br" || hasArea(node));
}

function hasArea(element: Element): boolean {
  const { declared, display } = styleOf(element);
  const isCollapsed = ["width", "height", "max-width", "max-height"].some((n) =>
    isZero(declared[n]),
  );
  const isSizable = display !== "inline" || SELF_SIZED.test(element.localName);
  if (isCollapsed && isSizable) return hasSpacing(declared);
  if (SELF_SIZED.test(element.localName) || element.namespaceURI === SVG_NAMESPACE) return true;
  if (element.hasAttribute("contenteditable")) return true;
  if (flatChildren(element).some(takesRoomInParent)) return true;
  if (display === "contents") return false;
  if (isSizable && (isSet(declared.height) || display === "list-item")) return true;
  if (hasSpacing(declared) || isStretched(element, declared)) return true;
  return (["::before", "::after"] as const).some((pseudo) => {
    const { content, declared: own, display: its } = pseudoStyleOf(element, pseudo);
    if (!/^(""|'')$/.test(content)) return !/^(none|normal)$/.test(content);
    return !isOutOfFlow(own) && ((its !== "inline" && isSet(own.height)) || hasSpacing(own));
  });
}

/** The options of a drop-down are drawn outside the page. */
function isInDropDown(element: Element): boolean {
  const select = /^opt(ion|group)$/.test(element.localName) ? element.closest("select") : null;
  return !!select && !select.multiple && select.size <= 1;
}

function hasBox(element: Element): boolean {
  if (!styleOf(element).rendered || isInDropDown(element)) return false;
  return hasArea(element) && !flatLineage(element).some(isScaledAway);
}

export function isVisible(element: Element): boolean {
  return inspect(() => {
    const { display, visibility } = styleOf(element);
    if (display !== "contents") return visibility === "visible" && hasBox(element);
    return [...element.childNodes].some((child) =>
      isElement(child) ? isVisible(child) : isShownText(child),
    );
  }, element.ownerDocument);
}

function isShownText(node: Node): boolean {
  const parent = flatParent(node);
  return (
    !!parent && styleOf(parent).rendered && hasText(node) && flatChildren(parent).includes(node)
  );
}

function box(isFilled: boolean): Omit<DOMRect, "toJSON"> {
  const size = isFilled ? 1 : 0;
  return { x: 0, y: 0, left: 0, top: 0, width: size, height: size, right: size, bottom: size };
}

/** The selector engine sees these boxes. The app gets the boxes of the nominal layout or the DOM library. */
export function installVisibility(window: DomWindow): void {
  wrapMethod(window.Element.prototype, "getBoundingClientRect", (original) => {
    return function (this: Element) {
      return isInspecting() ? box(hasBox(this)) : original.call(this);
    };
  });
  // Under vitest's happy-dom environment, the global Range is a subclass made for one window.
  const rangePrototype: object = Object.getPrototypeOf(window.document.createRange());
  wrapMethod(rangePrototype, "getBoundingClientRect", (original) => {
    return function (this: Range) {
      if (!isInspecting()) return original?.call(this) ?? box(false);
      const node = this.startContainer.childNodes[this.startOffset];
      return box(!!node && isShownText(node));
    };
  });
  wrapMethod(rangePrototype, "getClientRects", (original) => original ?? (() => []));
  define(window.Element.prototype, "checkVisibility", checkVisibility);
}

function checkVisibility(this: Element, options: CheckVisibilityOptions = {}): boolean {
  const { rendered, display, visibility } = inspect(() => styleOf(this), this.ownerDocument);
  const checksProperty = options.visibilityProperty || options.checkVisibilityCSS;
  const isClear = (each: Element): boolean => isZero(styleOf(each).declared.opacity);
  if ((options.opacityProperty || options.checkOpacity) && flatLineage(this).some(isClear))
    return false;
  return (
    rendered &&
    display !== "contents" &&
    !isInDropDown(this) &&
    (!checksProperty || visibility === "visible")
  );
}
