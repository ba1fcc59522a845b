/** Playwright's JSHandle and ElementHandle: a test's references to values in the page. */

import { types } from "node:util";
import { unsupported } from "../base/errors";
import { isElement } from "../base/tree";
import { isVisible } from "../css/visibility";
import { NotYet, type Driver, type Timeout } from "./driver";
import { NOT_ATTACHED, isEditable, isEnabled } from "./element-state";
import { CONTEXT_DESTROYED, evaluate, evaluateTo } from "./evaluate";
import type { Evaluation, PageFunction } from "./evaluate";
import type { Frame } from "./frame";
import { rejectGeometry } from "./layout-guards";
import { guarded } from "./unsupported-members";
import { Locator } from "./locator";
import { driverOf, preview } from "./query";
import { Scope } from "./selector-methods";
import { UNWRAP, fromPage } from "./serialization";
import { elementMembers } from "./supported-api";

const VALUE = Symbol("value");
const STATES: Record<string, ((element: Element) => boolean) | undefined> = {
  visible: isVisible,
  hidden: (element) => !element.isConnected || !isVisible(element),
  // The emulator never animates an element.
  stable: () => true,
  enabled: isEnabled,
  disabled: (element) => !isEnabled(element),
  editable: isEditable,
};
/** The methods that work on a detached node. */
const READS = /^(textContent|inner\w+|inputValue|getAttribute|is(Visible|Hidden)|dispatchEvent)$/;

function isNode(value: unknown): value is Node {
  const { nodeType, ownerDocument, cloneNode } = Object(value) as Partial<Node>;
  return !!nodeType && ownerDocument !== undefined && typeof cloneNode === "function";
}

export function createHandle(driver: Driver, value: unknown): JSHandle {
  return isNode(value)
    ? elementHandle(driver, value)
    : guarded("jsHandle", new JSHandle(driver, value));
}

export function elementHandle(driver: Driver, node: Node): ElementHandle {
  return guarded("element", new ElementHandle(driverOf(node) ?? driver, node));
}

export class JSHandle<Value = unknown> {
  protected readonly driver: Driver;
  /** Stored under a symbol, since `guarded` would treat a function value as a method. */
  private readonly [VALUE]: Value;
  private readonly closed: AbortSignal | undefined;
  private isDisposed = false;

  constructor(driver: Driver, value: Value) {
    this.driver = driver;
    this[VALUE] = value;
    this.closed = driver.host.documentClosed?.();
  }

  [UNWRAP](user = this.driver): Value {
    if (this.isDisposed) throw new Error("JSHandle is disposed: no object with guid");
    if (this.closed?.aborted) throw new Error(CONTEXT_DESTROYED);
    if (user !== this.driver && !(isNode(this[VALUE]) && user.page === this.driver.page))
      throw new Error("JSHandles can be evaluated only in the context they were created!");
    return this[VALUE];
  }

  evaluate(code: PageFunction, arg?: unknown, options?: Evaluation["options"]): Promise<unknown> {
    return this.driver.act(() =>
      evaluate(this.driver, { code, arg, options, subjects: [this[UNWRAP]()] }),
    );
  }

  evaluateHandle(code: PageFunction, arg?: unknown, options?: Evaluation["options"]) {
    return this.driver.act<JSHandle>(() =>
      evaluateTo(this.driver, { code, arg, options, subjects: [this[UNWRAP]()] }, createHandle),
    );
  }

  async getProperty(name: string): Promise<JSHandle> {
    rejectGeometry(name);
    await this.driver.ready();
    return createHandle(this.driver, Object(this[UNWRAP]())[name]);
  }

  async getProperties(): Promise<Map<string, JSHandle>> {
    await this.driver.ready();
    const value = this[UNWRAP]();
    const entries = Object(value) === value ? Object.entries(value as object) : [];
    return new Map(entries.map(([name, item]) => [name, createHandle(this.driver, item)]));
  }

  async jsonValue(): Promise<unknown> {
    // Playwright stores a primitive in the handle, so the value outlives the page.
    if (Object(this[VALUE]) !== this[VALUE] && typeof this[VALUE] !== "symbol") return this[VALUE];
    await this.driver.ready();
    return fromPage(this.driver, this[UNWRAP]());
  }

  asElement(): ElementHandle | null {
    return null;
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  toString(): string {
    const value = this[VALUE];
    if (isNode(value)) return `JSHandle@${preview(value)}`;
    if (types.isProxy(value)) return "Proxy(Object)";
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (typeof value !== "object" || !value || /^(RegExp|Date|Error)$/.test(tag))
      return String(value);
    const { length, size, byteLength } = Object(value);
    const count = tag === "Window" || tag === "Object" ? undefined : (length ?? size ?? byteLength);
    return count === undefined ? tag : `${tag}(${count})`;
  }
}

export class ElementHandle extends JSHandle<Node> {
  override asElement(): ElementHandle {
    return this;
  }

  async ownerFrame(): Promise<Frame | null> {
    await this.driver.ready();
    const node = this[UNWRAP]();
    const driver = (node.ownerDocument ?? node) === document ? this.driver : driverOf(node);
    return driver ? (driver.frame ?? driver.page.mainFrame()) : unsupported("Another frame's node");
  }

  async contentFrame(): Promise<Frame | null> {
    await this.driver.ready();
    const element = this[UNWRAP]() as Element;
    if (!/^i?frame$/.test(element.localName)) return null;
    const { host } = this.driver;
    return (host.frameIn ? host.frameIn(element)?.frame : unsupported("A frame")) ?? null;
  }

  async waitForElementState(state: string, options: Timeout = {}): Promise<void> {
    const holds = STATES[state];
    if (!holds) throw new Error(`state: expected one of (${Object.keys(STATES).join("|")})`);
    await this.driver.waitFor("elementHandle.waitForElementState", "element", options, () => {
      const node = this[UNWRAP]();
      if (!node.isConnected && state !== "hidden") throw new Error(NOT_ATTACHED);
      const element = isElement(node) ? node : (node.parentElement ?? (node as Element));
      return holds(element) || new NotYet(`element is not ${state}`);
    });
  }

  static {
    const delegate = (name: string, to: (handle: ElementHandle) => object): void => {
      Reflect.set(this.prototype, name, async function (this: ElementHandle, ...args: unknown[]) {
        const target = to(this);
        return Reflect.apply(Reflect.get(target, name), target, args);
      });
    };
    for (const name of [...Object.keys(elementMembers), "selectText", "scrollIntoViewIfNeeded"])
      delegate(name, (handle) => {
        const pinned = (): Element => {
          const node = handle[UNWRAP]();
          const isRead = READS.test(name);
          if (!isRead && !node.isConnected) throw new Error(NOT_ATTACHED);
          const isOwn = isElement(node) || (isRead && !name.startsWith("is"));
          return isOwn ? (node as Element) : (node.parentElement ?? (node as Element));
        };
        return new Locator(handle.driver, ":scope", { pinned });
      });
    for (const name of ["$", "$$", "$eval", "$$eval", "waitForSelector"])
      delegate(name, (handle) => new Scope(handle.driver, () => handle[UNWRAP]()));
  }
}
