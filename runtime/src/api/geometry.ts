/** A test that reads the layout needs a browser. The nominal one is only for the app. */

import { unsupported } from "../base/errors";

const MEASURE =
  /\b(get(BoundingClientRect|ClientRects|BBox|ComputedTextLength|ScreenCTM)|(elements?|caret\w+)FromPoint|(offset|client|scroll)(Width|Height)|(offset|scroll)(Top|Left)|scroll[XY]|page[XY]Offset|(Intersection|Resize)Observer(?=\())\b/;
/** A call or an assignment that scrolls. It holds no other, so what it measures goes nowhere else. */
const SCROLL =
  /\bscroll(To|By)?\([^()=]*\)|\.scroll(Top|Left)\s*[+-]?=(?!=)[^;,()={}\n]*(?=[;})\n]|$)/g;

export function rejectGeometry(source: string): void {
  const name = MEASURE.exec(source)?.[0];
  if (name) unsupported(`Measuring the layout with ${name}`);
}

/** Code may measure in order to scroll. Returns a check of its result, which an assignment could be. */
export function allowScrolling(source: string): (result: unknown) => void {
  rejectGeometry(source.replace(SCROLL, ""));
  return (result) => result === undefined || rejectGeometry(source);
}
