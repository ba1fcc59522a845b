/** An element's lengths in pixels. */

import { windowOf } from "../base/patch";
import { flatParent } from "../base/tree";
import { type Declared, styleOf } from "./computed-style";
import { toPixels } from "./lengths";
import { defaultStyles } from "./user-agent-styles";
import { cached } from "./style-invalidation";

const FONT_SIZES: Declared = {
  initial: "16px",
  "x-small": "10px",
  small: "13px",
  medium: "16px",
  large: "18px",
  "x-large": "24px",
  "xx-large": "32px",
  smaller: "0.8333em",
  larger: "1.2em",
};
const LINE_WIDTHS: Declared = { thin: "1px", medium: "3px", thick: "5px" };
const NORMAL_LINE = "1.15";

export class Metrics {
  readonly element: Element;
  readonly display: string;
  readonly whiteSpace: string;
  readonly fontSize: number;
  /** The line height, in pixels or as a factor. */
  private readonly leading: string;
  private readonly declared: Declared;
  private readonly defaults: Declared;
  private readonly parent: Metrics | undefined;
  private readonly root: Metrics;
  private readonly viewport: Window;

  constructor(element: Element) {
    const above = flatParent(element);
    const parent = (this.parent = above && metricsOf(above));
    this.element = element;
    this.root = parent?.root ?? this;
    this.viewport = parent?.viewport ?? windowOf(element);
    this.defaults = defaultStyles(element);
    ({
      declared: this.declared,
      display: this.display,
      whiteSpace: this.whiteSpace,
    } = styleOf(element));
    const size = this.value("font-size", false);
    // In `font-size` itself, relative units refer to the parent's font size.
    this.fontSize = parent?.fontSize ?? 16;
    this.fontSize = this.pixels(FONT_SIZES[size ?? ""] ?? size, this.fontSize) ?? this.fontSize;
    const leading = this.value("line-height", false)?.replace("normal", NORMAL_LINE);
    const fixed = Number(leading) >= 0 ? undefined : this.pixels(leading, this.fontSize);
    const isFactor = Number(leading) >= 0 || (fixed !== undefined && !/[\d.][a-z%]/.test(leading!));
    this.leading = isFactor
      ? String(fixed ?? leading)
      : fixed === undefined
        ? (parent?.leading ?? NORMAL_LINE)
        : `${fixed}px`;
  }

  get lineHeight(): number {
    return Number.parseFloat(this.leading) * (this.leading.endsWith("px") ? 1 : this.fontSize);
  }

  get isOutOfFlow(): boolean {
    return /^(absolute|fixed)$/.test(this.value("position") ?? "");
  }

  get clips(): boolean {
    return ["x", "y"].some((axis) => (this.value(`overflow-${axis}`) ?? "visible") !== "visible");
  }

  /** The declared value of a non-inherited property, or else the user agent's default. */
  value(name: string, followsInherit = true): string | undefined {
    const value = this.declared[name];
    if (value === undefined || value.startsWith("revert")) return this.defaults[name];
    if (value === "inherit") return followsInherit ? this.parent?.value(name) : undefined;
    return value === "unset" || value === "initial" ? undefined : value;
  }

  pixels(length: string | undefined, whole?: number): number | undefined {
    if (length === undefined) return undefined;
    const { fontSize: em, root, viewport } = this;
    return toPixels(length, { em, rem: root.fontSize, whole, viewport });
  }

  length(name: string, whole?: number): number | undefined {
    return this.pixels(this.value(name), whole);
  }

  border(side: string): number {
    if (/^(none|hidden)$/.test(this.value(`border-${side}-style`) ?? "none")) return 0;
    const width = this.value(`border-${side}-width`) ?? "medium";
    return this.pixels(LINE_WIDTHS[width] ?? width) ?? 0;
  }
}

export const metricsOf: (element: Element) => Metrics = cached((element) => new Metrics(element));
