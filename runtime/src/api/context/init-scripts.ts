/** `addInitScript`, `exposeFunction` and `exposeBinding`: what a page or context puts into each new window. */

import { readFile } from "node:fs/promises";

import { unsupported } from "../../base/errors";
import { defineAll, type DomWindow } from "../../base/patch";
import { nextTask } from "../../base/timing";
import { fromPage, toPage } from "../evaluate";
import { checkOptions } from "../unsupported-members";
import { addTo, disposable } from "./disposable";
import type { FrameHost } from "./frame-host";

type InitScript = string | ((arg: never) => unknown) | { path?: string; content?: string };
type Binding = (source: object, ...args: unknown[]) => unknown;

export type Bindings = Map<string, Binding>;

interface Holder {
  kind: "page" | "browserContext";
  initScripts: { text: string }[];
  bindings: Bindings;
  frames(): FrameHost[];
  isTaken(name: string): boolean;
}

async function sourceOf(script: InitScript, arg: unknown): Promise<string> {
  const refuseFunctions = (_: string, value: unknown): unknown =>
    typeof value === "function"
      ? unsupported("A function in the argument of addInitScript")
      : value;
  if (typeof script === "function")
    return `(${String(script)})(${JSON.stringify(arg, refuseFunctions)})`;
  if (arg !== undefined) throw new Error("Cannot evaluate a string with arguments");
  if (typeof script === "string") return script;
  if (script.content !== undefined) return script.content;
  if (script.path === undefined) throw new Error("Either path or content property must be present");
  return readFile(script.path, "utf8");
}

export function bind(frame: FrameHost, window: DomWindow, name: string, binding: Binding): void {
  const { tab } = frame;
  const { idleTime } = tab.context;
  const call = async (args: unknown[]): Promise<unknown> => {
    const given = args.map((arg) => fromPage(frame.driver, arg));
    await nextTask();
    const result = await binding(
      { context: tab.context.api, page: tab.page, frame: frame.api },
      ...given,
    );
    return frame.navigation.documentIfAny?.window === window
      ? toPage(frame.driver, result)
      : new Promise(() => {});
  };
  defineAll(window, {
    [name]: (...args: unknown[]) =>
      new window.Promise((resolve, reject) => idleTime.during(call(args)).then(resolve, reject)),
  });
}

export function scriptMembers({ kind, initScripts, bindings, frames, isTaken }: Holder): object {
  const eachWindow = (act: (frame: FrameHost, window: DomWindow) => unknown): void => {
    for (const frame of frames())
      if (frame.navigation.documentIfAny) act(frame, frame.navigation.document.window);
  };
  const expose = async (call: string, name: string, binding: Binding): Promise<object> => {
    if (isTaken(name))
      throw new Error(`${kind}.${call}: Function "${name}" has been already registered`);
    bindings.set(name, binding);
    eachWindow((frame, window) => bind(frame, window, name, binding));
    return disposable(
      () =>
        bindings.delete(name) && eachWindow((_, window) => Reflect.deleteProperty(window, name)),
    );
  };
  return {
    async addInitScript(script: InitScript, arg?: unknown, options?: object) {
      checkOptions(`${kind}.addInitScript`, options, []);
      return addTo(initScripts, { text: await sourceOf(script, arg) });
    },
    exposeFunction: (name: string, callback: (...args: unknown[]) => unknown) =>
      expose("exposeFunction", name, (_, ...args) => callback(...args)),
    exposeBinding(name: string, binding: Binding, options?: object) {
      checkOptions(`${kind}.exposeBinding`, options, []);
      return expose("exposeBinding", name, binding);
    },
  };
}
