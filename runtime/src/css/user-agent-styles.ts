/** Chromium's own style sheet, as far as it decides `display` and nominal sizes. */

import { inlineSettings } from "./declarations";
import { isModal, isPopoverOpen } from "./top-layer";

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

const CONTROL = "font-size: 13.3333px; line-height: normal; border: 2px solid; padding: 1px 2px";
const CENTRED = "inset: 0; margin: auto; width: fit-content; height: fit-content; border: solid";
const STYLES_BY_TAGS = {
  body: "margin: 8px",
  "p dl pre blockquote figure ul ol menu": "margin: 1em 0",
  "ul ol menu": "padding-left: 40px",
  ol: "list-style-type: decimal",
  "h1 h2 h3 h4 h5 h6 b strong th": "font-weight: 700",
  h1: "font-size: 2em; margin: 0.67em 0",
  h2: "font-size: 1.5em; margin: 0.83em 0",
  h3: "font-size: 1.17em; margin: 1em 0",
  "em i cite var dfn address": "font-style: italic",
  "u ins": "text-decoration: underline",
  "s del strike": "text-decoration: line-through",
  "code kbd pre samp textarea": "font-family: monospace",
  "input textarea select button": CONTROL,
  "select button table": "box-sizing: border-box",
  button: "padding: 1px 6px; text-align: center",
  textarea: "overflow: auto",
  "td th": "padding: 1px",
  hr: "border: 1px inset; margin: 0.5em 0",
  dialog: `position: absolute; ${CENTRED}; top: auto; bottom: auto; padding: 1em`,
  ":top": `position: fixed; ${CENTRED}; overflow: auto`,
  ":link": "color: #00e; cursor: pointer; text-decoration: underline",
};

const STYLES = new Map<string, Record<string, string | undefined>>();
for (const [tags, css] of Object.entries(STYLES_BY_TAGS)) {
  const values = Object.fromEntries(inlineSettings(css).map((each) => [each.property, each.value]));
  for (const tag of tags.split(" ")) STYLES.set(tag, { ...STYLES.get(tag), ...values });
}
const NONE = {};

/** What an element has where the page declares nothing. */
export function defaultStyles(element: Element): Record<string, string | undefined> {
  const tag = element.localName;
  if (tag === "a" && element.hasAttribute("href")) return STYLES.get(":link")!;
  const isOnTop = tag === "dialog" ? isModal(element) : element.hasAttribute("popover");
  return isOnTop ? { ...STYLES.get(tag), ...STYLES.get(":top") } : (STYLES.get(tag) ?? NONE);
}

/** What `display` becomes for a flex or grid item, a float or a positioned box. */
export function blockified(display: string): string {
  if (display === "inline" || display === "inline-block" || display.startsWith("table-")) {
    return "block";
  }
  return display.replace(/^inline[- ]/, "");
}
