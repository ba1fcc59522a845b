/** Whether an element would take up room. There is no layout, so sizes are only zero or not. */

import { define, wrapMethod, type DomWindow } from "../base/patch";
import { TEXT_NODE, isElement, parentOf } from "../base/tree";
import {
  inspect,
  isInspecting,
  isOutOfFlow,
  pseudoStyleOf,
  styleOf,
  type Declared,
} from "./computed-style";

const SELF_SIZED =
  /^(button|canvas|embed|hr|iframe|img|input|meter|object|progress|select|svg|textarea|video|td|th|fieldset|dialog|html)$/;
const SPACING =
  /^(min-height|aspect-ratio|padding(-top|-bottom|-block.*)?|border(-top|-bottom)?(-width)?)$/;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export function isZero(length: string | undefined): boolean {
  return length !== undefined && /^(0[a-z%]*|calc\(.*\* ?0\))$/.test(length);
}

function isSet(length: string | undefined): boolean {
  const first = length?.split(/ (?![^(]*\))/)[0];
  return !!first && !isZero(first) && !/^(auto|none|initial|unset|medium|.*-content)$/.test(first);
}

function hasSpacing(declared: Declared): boolean {
  return Object.entries(declared).some(([name, value]) => SPACING.test(name) && isSet(value));
}

function isStretched(element: Element, declared: Declared): boolean {
  if (isOutOfFlow(declared)) {
    return !!(declared.inset ?? declared["inset-block"] ?? (declared.top && declared.bottom));
  }
  const parent = parentOf(element);
  const container = parent ? styleOf(parent).display : "";
  const grows = isSet(declared.width) || isSet(declared.flex) || isSet(declared["flex-grow"]);
  return container.includes("grid") || (container.includes("flex") && grows);
}

function hasText(node: Node): boolean {
  return node.nodeType === TEXT_NODE && /[^ \t\r\n]/.test(node.nodeValue ?? "");
}

function takesRoomInParent(node: Node): boolean {
  if (!isElement(node)) return hasText(node);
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
  const children = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])];
  if (children.some(takesRoomInParent)) return true;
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
  return styleOf(element).rendered && !isInDropDown(element) && hasArea(element);
}

export function isVisible(element: Element): boolean {
  return inspect(() => {
    const { display, visibility, rendered } = styleOf(element);
    if (display !== "contents") return visibility === "visible" && hasBox(element);
    return [...element.childNodes].some((child) =>
      isElement(child) ? isVisible(child) : rendered && hasText(child),
    );
  });
}

function box(isFilled: boolean): Omit<DOMRect, "toJSON"> {
  const size = isFilled ? 1 : 0;
  return { x: 0, y: 0, left: 0, top: 0, width: size, height: size, right: size, bottom: size };
}

/** The selector engine sees these boxes. The app keeps the DOM library's, or the glue's. */
export function installLayout(window: DomWindow): void {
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
      const parent = node?.parentElement;
      return box(!!parent && styleOf(parent).rendered && hasText(node));
    };
  });
  wrapMethod(rangePrototype, "getClientRects", (original) => original ?? (() => []));
  define(window.Element.prototype, "checkVisibility", checkVisibility);
}

function checkVisibility(this: Element, options: CheckVisibilityOptions = {}): boolean {
  const { rendered, display, visibility } = inspect(() => styleOf(this));
  const checksProperty = options.visibilityProperty || options.checkVisibilityCSS;
  return (
    rendered &&
    display !== "contents" &&
    !isInDropDown(this) &&
    (!checksProperty || visibility === "visible")
  );
}
