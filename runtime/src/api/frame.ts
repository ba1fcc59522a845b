/** The methods that Page and Frame share. They act on the current document of the driver's host. */

import { ariaSnapshot, ariaSnapshotJSON, type SnapshotOptions } from "./aria";
import { NotYet, type Driver, type Timeout } from "./driver";
import { evaluate, evaluateTo, prepare, resolved } from "./evaluate";
import type { Evaluation, PageFunction } from "./evaluate";
import { expectOn, type Expectation, type Outcome } from "./expectation";
import { Finder, type FilterOptions } from "./get-by";
import { createFrameLocator, type FrameLocator } from "./frame-locator";
import { rejectGeometry } from "./layout-guards";
import { guarded } from "./unsupported-members";
import { createHandle, type ElementHandle, type JSHandle } from "./handles";
import { Locator, createLocator } from "./locator";
import type { WaitOptions } from "./locator-reads";
import { Scope, type Strictness } from "./selector-methods";
import { elementMembers } from "./supported-api";
import { urlMatches, type UrlPattern } from "./urls";
import { pause, timeOf, untilTestEnds } from "./waiting";

/** `members` come from the host: navigation and the frame tree. */
export function createFrame(driver: Driver, members?: object): Frame {
  return (driver.frame = guarded("frame", new Frame(driver), members));
}

export class Frame extends Finder {
  locator(selector: string, options?: FilterOptions): Locator {
    return createLocator(this.driver, selector, options);
  }

  frameLocator(selector?: string): FrameLocator {
    return createFrameLocator(this.driver, selector);
  }

  url(): string {
    return this.driver.host.url?.() ?? window.location.href;
  }

  async title(): Promise<string> {
    await this.driver.ready();
    return document.title;
  }

  async content(): Promise<string> {
    await this.driver.ready();
    const { doctype, documentElement } = document;
    const { name, publicId, systemId } = doctype ?? {};
    const ids = [
      publicId ? ` PUBLIC "${publicId}"` : systemId && " SYSTEM",
      systemId && ` "${systemId}"`,
    ];
    return (
      (doctype ? `<!DOCTYPE ${name}${ids.join("")}>` : "") + (documentElement?.outerHTML ?? "")
    );
  }

  evaluate(code: PageFunction, arg?: unknown, options?: Evaluation["options"]): Promise<unknown> {
    return this.driver.act(() => evaluate(this.driver, { code, arg, options }));
  }

  evaluateHandle(code: PageFunction, arg?: unknown, options?: Evaluation["options"]) {
    return this.driver.act(() => evaluateTo(this.driver, { code, arg, options }, createHandle));
  }

  $(selector: string, options?: Strictness): Promise<ElementHandle | null> {
    return new Scope(this.driver).$(selector, options);
  }

  $$(selector: string): Promise<ElementHandle[]> {
    return new Scope(this.driver).$$(selector);
  }

  $eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return new Scope(this.driver).$eval(selector, code, arg);
  }

  $$eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return new Scope(this.driver).$$eval(selector, code, arg);
  }

  waitForSelector(selector: string, options?: WaitOptions & Strictness) {
    return new Scope(this.driver).waitForSelector(selector, options);
  }

  async ariaSnapshot(options: SnapshotOptions & Timeout = {}): Promise<string> {
    return ariaSnapshot(await this.body(options), options);
  }

  async ariaSnapshotJSON(options: SnapshotOptions & Timeout = {}): Promise<unknown> {
    return ariaSnapshotJSON(await this.body(options), options);
  }

  async waitForTimeout(milliseconds: number): Promise<void> {
    const { driver } = this;
    await untilTestEnds(pause(driver.host, milliseconds));
    // `waitForTimeout` does not wait for a pending navigation.
    await (driver.host.navigation?.() ? driver.finish(undefined) : driver.ready());
  }

  /** The host's navigation finishes loading before it returns, so this only waits for the app to settle. */
  waitForLoadState(): Promise<void> {
    return this.driver.ready();
  }

  async waitForFunction(
    code: PageFunction,
    arg?: unknown,
    { polling = "raf", ...options }: Timeout & { polling?: number | string } = {},
  ): Promise<JSHandle> {
    if (typeof polling === "string" && polling !== "raf")
      throw new Error(`Unknown polling option: ${polling}`);
    if (Number(polling) <= 0) throw new Error(`Cannot poll with non-positive interval: ${polling}`);
    rejectGeometry(String(code));
    const { driver } = this;
    let last = -Infinity;
    return driver.waitFor("page.waitForFunction", "a function", options, (limit) => {
      const isDue = typeof polling === "string" || timeOf(driver.host) >= last + polling;
      if (isDue) last = timeOf(driver.host);
      // As in Playwright, a promise is truthy, whatever it resolves to.
      const result = isDue && prepare(driver, { code, arg })();
      if (!result) return new NotYet("its result is falsy");
      const handle = resolved(driver, result, (value) => createHandle(driver, value));
      return limit.race(Promise.resolve(handle));
    });
  }

  async waitForURL(pattern: UrlPattern, options: Timeout = {}): Promise<void> {
    const { driver } = this;
    const limited = { ...options, timeout: driver.navigationTimeout(options) };
    await driver.waitFor("page.waitForURL", `the URL ${String(pattern)}`, limited, () => {
      const url = this.url();
      return (
        urlMatches(driver.options.baseURL, url, pattern) || new NotYet(`the page is at ${url}`)
      );
    });
  }

  /** Playwright's own matchers call this. */
  _expect(expression: string, options: Expectation): Promise<Outcome> {
    const root = expression === "to.match.aria" ? "body" : ":root";
    return expectOn(new Locator(this.driver, root, { isStrict: false }), expression, options, this);
  }

  private async body({ timeout, signal }: Timeout): Promise<Element> {
    const body = new Locator(this.driver, "body, frameset", { isStrict: false });
    return (await body.reach({ timeout, signal, state: "attached" }))!;
  }
}

for (const [name, { optionsAt = 0 }] of Object.entries(elementMembers)) {
  Reflect.set(Frame.prototype, name, function (this: Frame, selector: string, ...args: unknown[]) {
    const locator = new Scope(this.driver).find(selector, args[optionsAt] as Strictness);
    return Reflect.apply(Reflect.get(locator, name), locator, args);
  });
}
