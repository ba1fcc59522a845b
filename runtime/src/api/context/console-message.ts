/** Playwright's ConsoleMessage, with the text that Chromium's previews give. */

import { inspect, types } from "node:util";

import { guarded } from "../unsupported-members";

const MAX_PROPERTIES = 5;
const MAX_ITEMS = 100;
const PLACE = /^ +at (?:.*\()?((?:https?|blob):.*):(\d+):(\d+)\)?$/m;

/** Logging must not trigger the page's getters. */
const own = (object: object, key: string): unknown =>
  Object.getOwnPropertyDescriptor(object, key)?.value;

function description(value: unknown): string {
  if (typeof value === "bigint" || Object.is(value, -0)) return inspect(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (types.isNativeError(value)) return value.stack ?? `${value.name}: ${value.message}`;
  if (types.isDate(value) || types.isRegExp(value)) return String(value);
  if (types.isProxy(value)) return "Proxy(Object)";
  const name: string = Object.getPrototypeOf(value)?.constructor?.name || "Object";
  if (name === "DOMException") return String(value);
  if (types.isMap(value) || types.isSet(value)) return `${name}(${value.size})`;
  return Array.isArray(value) || types.isTypedArray(value) ? `${name}(${value.length})` : name;
}

export function preview(value: unknown): string {
  const text = description(value);
  if (typeof value !== "object" || value === null || types.isProxy(value)) return text;
  const brief = (key: string): string =>
    typeof own(value, key) === "function" ? "" : description(own(value, key));
  if (Array.isArray(value))
    return `[${Object.keys(value).slice(0, MAX_ITEMS).map(brief).join(", ")}]`;
  if (text !== "Object") return "nodeType" in value ? "JSHandle@node" : text;
  const properties = Object.keys(value).slice(0, MAX_PROPERTIES);
  return `{${properties.map((key) => `${key}: ${brief(key)}`).join(", ")}}`;
}

export interface Speaker {
  page: object;
  worker?: object;
  handle(value: unknown): object;
}

/** `url` is given for the browser's own message about a resource, which has no arguments. */
export function consoleMessage(
  speaker: Speaker,
  type: string,
  values: unknown[],
  url?: string,
): object {
  const text = values.map(preview).join(" ");
  const [timestamp, site] = [Date.now(), url === undefined ? new Error() : undefined];
  return guarded("consoleMessage", {
    type: () => type,
    text: () => text,
    toString: () => text,
    [inspect.custom]: () => text,
    args: () => (site ? values.map(speaker.handle) : []),
    page: () => speaker.page,
    worker: () => speaker.worker ?? null,
    timestamp: () => timestamp,
    location() {
      const [, file = url ?? "", ...place] = PLACE.exec(site?.stack ?? "") ?? [];
      const [line = 0, column = 0] = place.map((number) => Number(number) - 1);
      return { url: file, line, column, lineNumber: line, columnNumber: column };
    },
  });
}
