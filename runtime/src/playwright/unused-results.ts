/** Tells from a test's source that it never reads what an `evaluate` gives. */

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { memoized, type Node, parse, walk } from "./spec-parser";

const PLACE = /at (?:.*? \()?(.+):(\d+):\d+\)?\s*$/;

const nodesOf = memoized((file: string): Node[] => {
  try {
    const text = readFileSync(file.startsWith("file:") ? fileURLToPath(file) : file, "utf8");
    return parse(file, text).flatMap((statement) => walk(statement));
  } catch {
    return [];
  }
});

/** True if each `evaluate` on the frame's line is awaited as a statement of its own. */
export function dropsResult(frame: string): boolean {
  const [, file = "", line] = PLACE.exec(frame) ?? [];
  const here = nodesOf(file).filter((node) => node.line <= +line && +line <= node.lastLine);
  const calls = here.filter(({ callee }) => /^(evaluate|\$+eval)/.test(callee?.property?.name));
  const isStatement = (call: Node): boolean =>
    here.some(
      ({ type, expression }) =>
        type === "ExpressionStatement" &&
        expression.type === "AwaitExpression" &&
        expression.argument === call,
    );
  return calls.length > 0 && calls.every(isStatement);
}
