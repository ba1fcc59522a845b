/** The nominal sizes of text, and of elements with an intrinsic size. */

import type { Metrics } from "../css/metrics";
import { largest, total, type Size } from "./box";

/** As a fraction of the font size. */
export const CHARACTER_WIDTH = 0.5;
const DEFAULT_OBJECT = { width: 300, height: 150 };
const INPUTS: Record<string, Size | undefined> = {
  checkbox: { width: 9, height: 9 },
  radio: { width: 9, height: 9 },
};

/** The width of each line of the text, without wrapping. */
export function lineWidths(text: string, { whiteSpace, fontSize }: Metrics): number[] {
  const keepsBreaks = /^(pre|break-spaces)/.test(whiteSpace);
  const lines = keepsBreaks
    ? text.replace(/\n$/, "").split("\n")
    : [text.replace(/[ \t\r\n]+/g, " ")];
  return lines.map(({ length }) => length * fontSize * CHARACTER_WIDTH);
}

export function textSize(text: string, metrics: Metrics, room: number): Size {
  const widths = lineWidths(text, metrics);
  const limit = /^(nowrap|pre)$/.test(metrics.whiteSpace)
    ? Infinity
    : Math.max(room, metrics.fontSize);
  const rows = total(widths.map((width) => Math.max(1, Math.ceil(width / limit - 0.001))));
  return { width: Math.min(largest(widths), limit), height: rows * metrics.lineHeight };
}

function pictureSize(element: Element, metrics: Metrics): Size {
  const { naturalWidth = 0, naturalHeight = 0 } = element as HTMLImageElement;
  const [, , boxWidth, boxHeight] = (element.getAttribute("viewBox") ?? "")
    .split(/[\s,]+/)
    .map(Number);
  const own =
    element.localName === "img"
      ? { width: naturalWidth || 16, height: naturalHeight || 16 }
      : { width: boxWidth || DEFAULT_OBJECT.width, height: boxHeight || DEFAULT_OBJECT.height };
  const [width, height] = ["width", "height"].map((name) =>
    metrics.pixels(element.getAttribute(name) ?? ""),
  );
  const ratio = own.width / own.height;
  return {
    width: width ?? (height ?? own.height) * ratio,
    height: height ?? (width ?? own.width) / ratio,
  };
}

export const isPicture = ({ localName }: Element): boolean =>
  /^(img|svg|canvas|video|iframe|embed|object)$/.test(localName);

/** The size of the content box. Undefined for an element that is sized by its children. */
export function intrinsicSize(metrics: Metrics): Size | undefined {
  const { element, fontSize, lineHeight } = metrics;
  const characters = (count: number, rows = 1): Size => ({
    width: count * fontSize * CHARACTER_WIDTH,
    height: rows * lineHeight,
  });
  const { type, size, value, cols, rows } = element as HTMLInputElement & HTMLTextAreaElement;
  switch (element.localName) {
    case "input":
      return (
        INPUTS[type] ?? characters(/^(submit|button|reset)$/.test(type) ? value.length || 6 : size)
      );
    case "textarea":
      return characters(cols, rows);
    case "select":
      return characters(16, size || (element.hasAttribute("multiple") ? 4 : 1));
    case "audio":
    case "meter":
    case "progress":
      return characters(20);
    default:
      return isPicture(element) ? pictureSize(element, metrics) : undefined;
  }
}
