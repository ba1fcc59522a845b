/** What the APIs of this folder need of a page or a worker. */

import type { Client } from "../network/client";

export interface Settings {
  locale?: string;
  timezoneId?: string;
  userAgent?: string;
  isMobile?: boolean;
  permissions?: string[];
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  screen?: { width: number; height: number };
  serviceWorkers?: string;
}

/** A scope's event loop. Neither the page's patches nor `page.clock` reach it. */
export interface EventLoop {
  /** The time since the scope began. */
  now(): number;
  /** Returns a function that cancels the task. */
  after(delay: number, task: () => void): () => void;
  /** A task that the test waits for before its next step. */
  queue(task: () => void): void;
}

export interface Environment extends Client {
  /** The context's options, which a test may change. One object for each context. */
  readonly settings: Settings;
  readonly loop: EventLoop;
  /** The page's original `Promise`, before any script has replaced it. */
  readonly Promise: PromiseConstructor;
  report(error: unknown): void;
  /** Whether the Permissions Policy allows a feature. */
  readonly permits: (feature: string) => boolean;
}

/** Whether the Permissions Policy forbids a feature that the page is about to use. Logs the violation if so. */
export function violatesPolicy(environment: Environment, feature: string): boolean {
  if (environment.permits(feature)) return false;
  environment.network.logError(
    `Permissions policy violation: ${feature} is not allowed in this document.`,
  );
  return true;
}

const stores = new WeakMap<Settings, Map<string, unknown>>();

/** A value that the pages of a context share. */
export function shared<Value>({ settings }: Environment, key: string, make: () => Value): Value {
  const store = stores.get(settings) ?? new Map<string, unknown>();
  stores.set(settings, store);
  if (!store.has(key)) store.set(key, make());
  return store.get(key) as Value;
}

export function isSecure({ url, network }: Client): boolean {
  const address = url.startsWith("about:") ? (network.top?.() ?? url) : url;
  return /^(blob:)?(https:|file:|http:\/\/(([^/]*\.)?localhost|127(\.\d+){3}|\[::1\])(:\d+)?\/)/.test(
    address,
  );
}

export function refuse({ window }: Client, name: string, message: string): never {
  throw new window.DOMException(message, name);
}

export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

/** The promise's rejection is never reported as unhandled. */
export function deferred<Value>(environment: Environment): Deferred<Value> {
  let settlers!: Omit<Deferred<Value>, "promise">;
  const promise = new environment.Promise<Value>(
    (resolve, reject) => (settlers = { resolve, reject }),
  );
  Promise.prototype.then.call(promise, undefined, () => {});
  return { promise, ...settlers };
}
