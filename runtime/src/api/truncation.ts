/** Truncates a failure's output to fit a screen. */

import { inspect } from "node:util";

/** When set, messages are printed in full, with this many characters from the top of the page. */
export const PRINT_LIMIT = process.env.DEBUG_PRINT_LIMIT
  ? Number(process.env.DEBUG_PRINT_LIMIT)
  : undefined;

const VALUE_LINES = 8;
const LINES_BEFORE = 2;

/** Truncates to `height` lines of `width` characters. */
export function clipped(text: string, height: number, width = 600): string {
  if (PRINT_LIMIT) return text;
  const lines = text.split("\n");
  const rest = lines.length > height + 1 ? lines.splice(height) : [];
  return [
    ...lines.map((line) => truncated(line, width)),
    ...(rest.length ? [`... ${rest.length} more lines; DEBUG_PRINT_LIMIT shows them`] : []),
  ].join("\n");
}

/** The ellipsis also lets `migrate` find and mask a secret that the cut goes through. */
export function truncated(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

function linesOf(value: unknown): string[] {
  const options = { depth: 10, sorted: true, maxArrayLength: null, maxStringLength: null };
  return (typeof value === "string" ? value : inspect(value, options)).split("\n");
}

/** Returns short values unchanged, and reduces long values to the lines around the first difference. */
export function aroundDifference(expected: unknown, received: unknown): unknown[] {
  const sides = [expected, received].map(linesOf);
  if (PRINT_LIMIT || sides.every(({ length }) => length <= VALUE_LINES + 2))
    return [expected, received];
  const differs = sides[0].findIndex((line, index) => line !== sides[1][index]);
  const first = Math.max(0, (differs < 0 ? sides[0].length : differs) - LINES_BEFORE);
  return sides.map((lines) =>
    [
      ...(first ? [`... from line ${first + 1}:`] : []),
      ...lines.slice(first, first + VALUE_LINES),
      ...(lines.length > first + VALUE_LINES ? ["..."] : []),
    ].join("\n"),
  );
}
