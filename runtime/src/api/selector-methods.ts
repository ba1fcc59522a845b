/** The older API that takes selectors and gives handles, under a document or an element. */

import type { Driver } from "./driver";
import { NOT_ATTACHED } from "./element-state";
import { evaluate, type PageFunction } from "./evaluate";
import { elementHandle, type ElementHandle } from "./handles";
import { Locator } from "./locator";
import type { WaitOptions } from "./locator-reads";
import { driverOf, onlyOne } from "./query";

export interface Strictness {
  strict?: boolean;
}

export class Scope {
  private readonly driver: Driver;
  private readonly root: (() => Node) | undefined;

  constructor(driver: Driver, root?: () => Node) {
    this.driver = driver;
    this.root = root;
  }

  /** Unlike a locator, a selector takes the first match, unless the call or the context says otherwise. */
  find(selector: string, { strict }: Strictness = {}, root = this.root): Locator {
    const isStrict = strict ?? !!this.driver.options.strictSelectors;
    return new Locator(this.driver, selector, { isStrict, root });
  }

  async $(selector: string, options?: Strictness): Promise<ElementHandle | null> {
    await this.driver.ready();
    const locator = this.find(selector, options);
    const element = onlyOne(locator.elements(), locator);
    return element ? elementHandle(this.driver, element) : null;
  }

  $$(selector: string): Promise<ElementHandle[]> {
    return this.find(selector).elementHandles();
  }

  $eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.driver.act(() => {
      const locator = this.find(selector);
      const element = onlyOne(locator.elements(), locator);
      if (!element) throw new Error(`Failed to find element matching selector "${selector}"`);
      return evaluate(driverOf(element) ?? this.driver, { code, arg, subjects: [element] });
    });
  }

  $$eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.find(selector).evaluateAll(code, arg);
  }

  async waitForSelector(selector: string, options: WaitOptions & Strictness = {}) {
    const { root } = this;
    const attached = (): Node => {
      if (!root!().isConnected) throw new Error(NOT_ATTACHED);
      return root!();
    };
    const element = await this.find(selector, options, root && attached).reach(options);
    return element ? elementHandle(this.driver, element) : null;
  }
}
