/** Runs a test's function in the page from its source, so that it sees none of the test's variables. */

import { runInThisContext } from "node:vm";
import { unsupported } from "../base/errors";
import type { Host } from "./host";
import { isRegExp } from "./text";

// oxlint-disable-next-line typescript/no-explicit-any
export type PageFunction = string | ((...args: any[]) => unknown);

/** The element behind an element handle. */
export const HANDLED = Symbol("handled element");

const GEOMETRY =
  /\b(getBoundingClientRect|getClientRects|elements?FromPoint|(offset|client|scroll)(Width|Height)|offset(Top|Left))\b/;

export function rejectGeometry(source: string): void {
  const name = GEOMETRY.exec(source)?.[0];
  if (name) unsupported(`Measuring the layout with ${name}`);
}

/** A copy of what survives the trip between a test and a browser. */
function transfer(value: unknown, isArgument: boolean, seen = new Map<object, unknown>()): unknown {
  if (typeof value === "function" && isArgument) {
    throw new Error(`Attempting to serialize unexpected value: ${String(value)}`);
  }
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  if (HANDLED in value && value[HANDLED]) return value[HANDLED];
  if (value === window) return "ref: <Window>";
  if (value === document) return "ref: <Document>";
  if (value instanceof window.Node) return "ref: <Node>";
  if (isRegExp(value)) return new RegExp(value.source, value.flags);
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object Date]") return new Date(Number(value));
  if (tag === "[object URL]") return new URL((value as URL).href);
  if (tag === "[object Error]") {
    const { name, message, stack } = value as Error;
    return Object.assign(new Error(message), { name, stack });
  }
  const copy: object = Array.isArray(value) ? [] : {};
  seen.set(value, copy);
  for (const [key, item] of Object.entries(value))
    Reflect.set(copy, key, transfer(item, isArgument, seen));
  return copy;
}

/** `subjects` are elements, passed as they are before the argument. */
export async function evaluate(
  host: Host,
  code: PageFunction,
  arg: unknown,
  ...subjects: unknown[]
): Promise<unknown> {
  const source = String(code);
  rejectGeometry(source);
  const run = (text: string): unknown =>
    host.evaluate ? host.evaluate(text) : runInThisContext(text);
  if (typeof code === "string") return transfer(await run(source), false);
  // esbuild may wrap inner functions in a helper that keeps their names.
  const compiled = run(`((__name) => (${source}))((value) => value)`) as (
    ...args: unknown[]
  ) => unknown;
  return transfer(await compiled(...subjects, transfer(arg, true)), false);
}
