/**
 * The globals and members of headless Chromium, which `conformance/web/cases/surface.spec.ts` records.
 *
 * An interface is its parent, or `{}` for a namespace, and then its members. `!` marks what only a secure
 * context has, and `.` a static member. After a member's name comes its kind.
 */

import chromium from "./chromium.json";

export interface Member {
  name: string;
  /**
   * `(` a method, `^` an event handler, `:` an object of the class in `detail`, `>` another name for that class,
   * `=` the value in `detail`, `@` a reflected attribute with that default, `+` any other that can be set.
   */
  kind: string;
  detail: string;
  isStatic: boolean;
  isGated: boolean;
}

export interface Interface {
  parent: string;
  isGated: boolean;
  members: Member[];
}

const texts: Record<string, string | undefined> = chromium.interfaces;
const parsed = new Map<string, Interface>();

export const INTERFACE_NAMES = Object.keys(texts).filter((name) => name !== "globalThis");
export const WORKER_GLOBALS = chromium.worker.split(" ");
export const WORKER_NAVIGATOR = chromium.workerNavigator.split(" ");

function parseMember(text: string): Member {
  const [, gate, dot, name, kind, detail] = /^(!?)(\.?)(\w*)(.?)(.*)$/.exec(text)!;
  return { name, kind, detail, isStatic: !!dot, isGated: !!gate };
}

export const isGated = (name: string): boolean => texts[name]?.[0] === "!";

export function describe(name: string): Interface {
  if (!parsed.has(name)) {
    const words = (texts[name] ?? "Object").split(" ");
    const parent = name === "globalThis" ? "{}" : words.shift()!.replace("!", "");
    parsed.set(name, { parent, isGated: isGated(name), members: words.map(parseMember) });
  }
  return parsed.get(name)!;
}

export function inherits(name: string, ancestor: string): boolean {
  const parent = texts[name]?.match(/\w+|{}/)?.[0];
  return name === ancestor || (!!parent && parent !== name && inherits(parent, ancestor));
}
