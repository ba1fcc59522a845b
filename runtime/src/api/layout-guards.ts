/** A test that reads the layout needs a browser. The nominal layout is only for the app. */

import { unsupported } from "../base/errors";
import { define, windowOf } from "../base/patch";
import { currentRun } from "../base/current-run";
import { callersWith } from "../base/stack-frames";
import { exactValue } from "../css/exact-value";
import { servesWebApps } from "./supported-api";

const MEASURE =
  /\b(get(BoundingClientRect|ClientRects|BBox|ComputedTextLength|ScreenCTM)|(elements?|caret\w+)FromPoint|(offset|client|scroll)(Width|Height)|(offset|scroll)(Top|Left)|scroll[XY]|page[XY]Offset|(Intersection|Resize)Observer(?=\())\b/;
/** A call or assignment that scrolls. It contains no other call or assignment, so no measurement escapes. */
const SCROLL =
  /\bscroll(To|By)?\([^()=]*\)|\.scroll(Top|Left)\s*[+-]?=(?!=)[^;,()={}\n]*(?=[;})\n]|$)/g;

export function rejectGeometry(source: string): void {
  const name = MEASURE.exec(source)?.[0];
  if (name) unsupported(`Measuring the layout with ${name}`);
}

/** Allows code to measure in order to scroll. Returns a check that the code's result leaks no measurement. */
export function allowScrolling(code: unknown): (result: unknown) => void {
  const source = String(code);
  rejectGeometry(source.replace(SCROLL, ""));
  return (result) => {
    if (result === undefined || !MEASURE.test(source)) return;
    const callers = callersWith(code);
    if (!callers.length || !callers.every((frame) => currentRun()?.dropsResult?.(frame)))
      rejectGeometry(source);
  };
}

function exactStyle(element: Element, pseudo?: string | null): CSSStyleDeclaration {
  const read = (property: string): string => exactValue(element, property, pseudo || undefined);
  return new Proxy(windowOf(element).getComputedStyle(element, pseudo), {
    get(style, name) {
      if (name === "getPropertyValue") return read;
      const value: unknown = Reflect.get(style, name);
      if (typeof value === "function") return value.bind(style);
      if (typeof name !== "string" || typeof value !== "string" || /^(\d+|cssText)$/.test(name))
        return value;
      const hyphenated = name.replace(/[A-Z]|^webkit/g, (start) => `-${start.toLowerCase()}`);
      return read(hyphenated.replace("css-float", "float"));
    },
  });
}

/** Rewrites code so that `getComputedStyle` returns only values that do not depend on layout. */
export function withExactStyles(source: string): string {
  if (!servesWebApps() || !source.includes("getComputedStyle")) return source;
  define(window, "__getComputedStyle", exactStyle);
  return source.replace(/\bgetComputedStyle\b/g, "__$&");
}
