/** Chromium's own style sheet, as far as it decides `display`. */

import { isPopoverOpen } from "./top-layer";

const TAGS_BY_DISPLAY = {
  none: "area base datalist head link meta noscript param rp script style template title",
  block:
    "address article aside blockquote body center dd details dialog dir div dl dt fieldset " +
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend main menu nav " +
    "ol optgroup option p pre search section summary ul text foreignObject",
  "inline-block": "button input meter progress select textarea",
  "list-item": "li",
  contents: "slot",
  table: "table",
  "table-caption": "caption",
  "table-cell": "td th",
  "table-column": "col",
  "table-column-group": "colgroup",
  "table-footer-group": "tfoot",
  "table-header-group": "thead",
  "table-row": "tr",
  "table-row-group": "tbody",
};

const DISPLAY_BY_TAG = new Map(
  Object.entries(TAGS_BY_DISPLAY).flatMap(([display, tags]) =>
    tags.split(" ").map((tag) => [tag, display] as const),
  ),
);

export function defaultDisplay(element: Element): string {
  const tag = element.localName;
  if (element.hasAttribute("hidden")) return "none";
  if (tag === "dialog" && element.hasAttribute("open")) return "block";
  if (element.hasAttribute("popover") && isPopoverOpen(element)) return "block";
  if (tag === "dialog" || element.hasAttribute("popover")) return "none";
  return DISPLAY_BY_TAG.get(tag) ?? "inline";
}

/** What `display` becomes for a flex or grid item, a float or a positioned box. */
export function blockified(display: string): string {
  if (display === "inline" || display === "inline-block" || display.startsWith("table-")) {
    return "block";
  }
  return display.replace(/^inline-/, "");
}
