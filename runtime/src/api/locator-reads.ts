/** The half of a locator that finds elements, waits for them and reads them. */

import { innerText } from "../css/inner-text";
import { isVisible } from "../css/visibility";
import { ariaSnapshot, ariaSnapshotJSON, type SnapshotOptions } from "./aria";
import { NotYet, type Driver, type Timeout } from "./driver";
import { inputValue, isChecked, isEditable, isEnabled } from "./element-state";
import { evaluate, evaluateTo, prepare, resolved } from "./evaluate";
import type { Evaluation, PageFunction } from "./evaluate";
import { Finder } from "./get-by";
import { rejectGeometry } from "./layout-guards";
import { createHandle, elementHandle, type ElementHandle, type JSHandle } from "./handles";
import type { Locator } from "./locator";
import { LIMIT } from "./call-timeout";
import { describeSelector, driverOf, onlyOne, preview, queryAll } from "./query";
import { runInPage } from "./serialization";

export interface WaitOptions extends Timeout {
  state?: "attached" | "detached" | "visible" | "hidden";
}

/** Overrides of a locator's default way to resolve its selector. */
interface Mode {
  isStrict?: boolean;
  onlyVisible?: boolean;
  root?: () => Node;
  /** For an element handle: its element, which is the only match. */
  pinned?: () => Element;
}

type EvaluateOptions = Timeout & Evaluation["options"];

const READS_TEXT = /^(text|inner|aria)/;
const DESCRIPTION = / >> internal:describe=("(?:[^"\\]|\\.)*")$/;

export abstract class Reader extends Finder {
  readonly selector: string;
  readonly isStrict: boolean;
  private readonly mode: Mode;

  constructor(driver: Driver, selector: string, mode: Mode) {
    super(driver);
    this.selector = selector;
    this.isStrict = mode.isStrict ?? true;
    this.mode = mode;
  }

  /** The matches at this moment. */
  elements(): Element[] {
    const { driver, selector, mode } = this;
    const { pinned, root, onlyVisible } = mode;
    const found = pinned
      ? [pinned()]
      : queryAll(selector, { driver, scope: root?.(), onlyVisible });
    driver.host.queried?.(this as Reader as Locator, found);
    return found;
  }

  override toString(): string {
    return this.description() ?? describeSelector(this.selector);
  }

  description(): string | null {
    return JSON.parse(DESCRIPTION.exec(this.selector)?.[1] ?? "null") || null;
  }

  async count(): Promise<number> {
    return (await this.current()).length;
  }

  allTextContents(): Promise<string[]> {
    return this.readAll((element) => element.textContent ?? "");
  }

  allInnerTexts(): Promise<string[]> {
    return this.readAll(innerText);
  }

  async isVisible(): Promise<boolean> {
    await this.driver.ready();
    const element = onlyOne(this.elements(), this);
    return !!element?.isConnected && isVisible(element);
  }

  async isHidden(): Promise<boolean> {
    return !(await this.isVisible());
  }

  isEnabled(options?: Timeout): Promise<boolean> {
    return this.read("isEnabled", options, isEnabled);
  }

  isDisabled(options?: Timeout): Promise<boolean> {
    return this.read("isDisabled", options, (element) => !isEnabled(element));
  }

  isChecked(options?: Timeout): Promise<boolean> {
    return this.read("isChecked", options, isChecked);
  }

  isEditable(options?: Timeout): Promise<boolean> {
    return this.read("isEditable", options, isEditable);
  }

  textContent(options?: Timeout): Promise<string | null> {
    return this.read("textContent", options, (element) => element.textContent);
  }

  innerText(options?: Timeout): Promise<string> {
    return this.read("innerText", options, (element) => {
      if (element.namespaceURI?.endsWith("/xhtml")) return innerText(element);
      throw new Error("Node is not an HTMLElement");
    });
  }

  innerHTML(options?: Timeout): Promise<string> {
    return this.read("innerHTML", options, (element) => element.innerHTML);
  }

  inputValue(options?: Timeout): Promise<string> {
    return this.read("inputValue", options, inputValue);
  }

  getAttribute(name: string, options?: Timeout): Promise<string | null> {
    return this.read("getAttribute", options, (element) => element.getAttribute(name));
  }

  ariaSnapshot(options?: Timeout & SnapshotOptions): Promise<string> {
    return this.read("ariaSnapshot", options, (element) => ariaSnapshot(element, options));
  }

  ariaSnapshotJSON(options?: Timeout & SnapshotOptions): Promise<unknown> {
    return this.read("ariaSnapshotJSON", options, (element) => ariaSnapshotJSON(element, options));
  }

  async elementHandle(options?: Timeout): Promise<ElementHandle> {
    return elementHandle(this.driver, await this.attached(options));
  }

  async elementHandles(): Promise<ElementHandle[]> {
    return (await this.current()).map((element) => elementHandle(this.driver, element));
  }

  async waitFor(options?: WaitOptions): Promise<void> {
    await this.reach(options);
  }

  /** Waits for a state. Returns the element, except for "detached" and "hidden". */
  reach({ state = "visible", ...options }: WaitOptions = {}): Promise<Element | undefined> {
    if (!/^(attached|detached|visible|hidden)$/.test(state))
      throw new Error("state: expected one of (attached|detached|visible|hidden)");
    const wantsIt = state === "attached" || state === "visible";
    const subject = { toString: () => `${this}${state === "attached" ? "" : ` to be ${state}`}` };
    return this.driver.call("locator.waitFor", options, (limit) => {
      limit.runsHandlers = true;
      return this.driver.waitFor(limit.call, subject, { [LIMIT]: limit }, () => {
        const element = onlyOne(this.elements(), this);
        const isShown = !!element && state !== "attached" && isVisible(element);
        if ((state.endsWith("tached") ? !!element : isShown) === wantsIt)
          return wantsIt ? element : undefined;
        if (!element) return new NotYet("no element matches");
        return new NotYet(
          `locator resolved to ${isShown ? "visible" : "hidden"} ${preview(element)}`,
        );
      });
    });
  }

  async waitForFunction(code: PageFunction, arg?: unknown, options: Timeout = {}): Promise<void> {
    rejectGeometry(String(code));
    await this.driver.waitFor("locator.waitForFunction", this, options, async (limit) => {
      const element = onlyOne(this.elements(), this);
      if (!element) return new NotYet("no element matches");
      const driver = this.driverAt(element);
      const result = prepare(driver, { code, arg, subjects: [element] })();
      const holds = await limit.race(Promise.resolve(resolved(driver, result, Boolean)));
      return holds || new NotYet("the function's result is falsy");
    });
  }

  async evaluate(code: PageFunction, arg?: unknown, options?: EvaluateOptions): Promise<unknown> {
    const element = await this.attached(options);
    const evaluation = { code, arg, options, subjects: [element] };
    return this.driver.finish(await evaluate(this.driverAt(element), evaluation));
  }

  async evaluateHandle(code: PageFunction, arg?: unknown, options?: EvaluateOptions) {
    const element = await this.attached(options);
    const evaluation = { code, arg, options, subjects: [element] };
    const handle = await evaluateTo(this.driverAt(element), evaluation, createHandle);
    return this.driver.finish<JSHandle>(handle);
  }

  evaluateAll(code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.driver.act(() => {
      const elements = this.elements();
      const driver = elements[0] ? this.driverAt(elements[0]) : this.driver;
      const list = Object.assign(runInPage(driver, "[]") as Element[], elements);
      return evaluate(driver, { code, arg, subjects: [list] });
    });
  }

  protected driverAt(element: Element): Driver {
    return (!this.mode.pinned && driverOf(element)) || this.driver;
  }

  private async attached({ timeout, signal }: Timeout = {}): Promise<Element> {
    return (await this.reach({ timeout, signal, state: "attached" }))!;
  }

  protected async current(): Promise<Element[]> {
    await this.driver.ready();
    return this.elements();
  }

  protected read<T>(
    method: string,
    options: Timeout = {},
    take: (element: Element) => T,
  ): Promise<T> {
    return this.driver.waitFor(`locator.${method}`, this, options, () => {
      const element = onlyOne(this.elements(), this);
      if (!element) return new NotYet("no element matches");
      if (READS_TEXT.test(method)) this.driver.host.readsText?.(this as Reader as Locator);
      return take(element);
    });
  }

  private async readAll(take: (element: Element) => string): Promise<string[]> {
    const elements = await this.current();
    this.driver.host.readsText?.(this as Reader as Locator);
    return elements.map((element) => take(element));
  }
}
