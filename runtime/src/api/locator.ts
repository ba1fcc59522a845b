/** A lazy, strict locator. The calls that take a selector, and those of an element handle, go through one too. */

import { unsupported } from "../base/errors";
import { isTag } from "../base/tree";
import { inspect } from "../css/computed-style";
import { placeCaret, selectContents } from "../dom/editing";
import { blur, focus, focusedElement } from "../dom/focus";
import { scrollIntoViewIfNeeded } from "../layout/scrolling";
import {
  drawn,
  editable,
  enabled,
  unlessForced,
  visible,
  waitForElement,
  type ActionOptions,
  type Condition,
} from "./actionability";
import { type Driver, type Timeout } from "./driver";
import { controlOf } from "./element-state";
import { toPage } from "./evaluate";
import { expectOn, type Expectation, type Outcome } from "./expectation";
import { filterSelectors, innerSelector, type FilterOptions } from "./get-by";
import { fill, findOptions, selectOptions } from "./form-actions";
import { createFrameLocator, type FrameLocator } from "./frame-locator";
import { guarded } from "./unsupported-members";
import { engine } from "./injected-script";
import { setInputFiles, type InputFiles } from "./input-files";
import type { TypingOptions } from "./keyboard";
import { Reader } from "./locator-reads";
import { LIMIT } from "./call-timeout";
import { optionChoices } from "./option-choices";
import type { Page } from "./page";
import { isBefore } from "./playwright-core";
import { point, setChecked, type PointerOptions } from "./pointer-actions";
import { ENTER_FRAME } from "./query";
import { tracer } from "./tracing";

type Steps = ActionOptions & TypingOptions & { noWaitAfter?: boolean };
/** The actions that wait for a navigation that they start. Before Playwright 1.46, all did. */
const AWAITS_NAVIGATION = /^(click|press)$/;

export function createLocator(driver: Driver, base: string, filter: FilterOptions = {}): Locator {
  const selector = [base, ...filterSelectors(driver, filter)].join(" >> ");
  const onlyVisible = driver.options.locateOnlyVisible;
  return guarded("locator", new Locator(driver, selector, { onlyVisible }));
}

export class Locator extends Reader {
  /** Playwright's matchers recognise a locator by one of these two names. */
  static override readonly name = "Locator";
  readonly _apiName = "Locator";

  get _selector(): string {
    return this.selector;
  }

  _expect(expression: string, options: Expectation): Promise<Outcome> {
    return expectOn(this, expression, options);
  }

  page(): Page {
    return this.driver.page;
  }

  locator(inner: string | Locator, options?: FilterOptions): Locator {
    const selector = typeof inner === "string" ? inner : this.nested("chain", inner);
    return createLocator(this.driver, `${this.selector} >> ${selector}`, options);
  }

  within(outer: Locator): Locator {
    return outer.locator(this);
  }

  filter(options?: FilterOptions): Locator {
    return createLocator(this.driver, this.selector, options);
  }

  visible(): Locator {
    return this.filter({ visible: true });
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  nth(index: number): Locator {
    return this.locator(`nth=${index}`);
  }

  and(other: Locator): Locator {
    return this.locator(this.nested("and", other));
  }

  or(other: Locator): Locator {
    return this.locator(this.nested("or", other));
  }

  describe(description: string): Locator {
    return isBefore(53) ? this : this.locator(`internal:describe=${JSON.stringify(description)}`);
  }

  contentFrame(): FrameLocator {
    return createFrameLocator(this.driver, this.selector);
  }

  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  async normalize(): Promise<Locator> {
    if (this.selector.includes(ENTER_FRAME)) unsupported("locator.normalize in a frame");
    const [element] = await this.current();
    if (!element) throw new Error(`No element matching ${this.selector}`);
    const selector = inspect(() => engine().injected.generateSelectorSimple?.(element));
    return createLocator(this.driver, selector ?? unsupported("locator.normalize"));
  }

  /** Highlighting is only visual, so this does nothing. */
  async highlight(): Promise<object> {
    const dispose = this.hideHighlight;
    return { dispose, [Symbol.asyncDispose]: dispose };
  }

  async hideHighlight(): Promise<void> {}

  async all(): Promise<Locator[]> {
    return (await this.current()).map((_, index) => this.nth(index));
  }

  async hover(options: PointerOptions = {}): Promise<void> {
    await this.action("hover", options, (all) => point(this, "hover", { ...all, clickCount: 0 }));
  }

  async click(options: PointerOptions = {}): Promise<void> {
    this.noteFocus(await this.action("click", options, (all) => point(this, "click", all)));
  }

  async dblclick(options: PointerOptions = {}): Promise<void> {
    const twice = { ...options, clickCount: 2 };
    this.noteFocus(await this.action("dblclick", twice, (all) => point(this, "dblclick", all)));
  }

  check(options?: PointerOptions): Promise<void> {
    return this.setChecked(true, options);
  }

  uncheck(options?: PointerOptions): Promise<void> {
    return this.setChecked(false, options);
  }

  setChecked(checked: boolean, options: PointerOptions = {}): Promise<void> {
    return this.action("setChecked", options, (all) => setChecked(this, checked, all));
  }

  fill(text: string, options: ActionOptions = {}): Promise<void> {
    const conditions = unlessForced(options, visible, enabled, editable);
    return this.perform("fill", options, conditions, (element, driver) =>
      fill(driver, element, text),
    );
  }

  clear(options?: ActionOptions): Promise<void> {
    return this.fill("", options);
  }

  async selectOption(values: unknown, options: ActionOptions = {}): Promise<string[]> {
    const choices = optionChoices(this.driver, values);
    const hasOptions: Condition = (element) => {
      const found = findOptions(element, choices);
      return typeof found === "string" && found;
    };
    const conditions = [...unlessForced(options, visible, enabled), hasOptions];
    return this.perform("selectOption", options, conditions, (element) =>
      selectOptions(element, choices),
    );
  }

  selectText(options: ActionOptions = {}): Promise<void> {
    return this.perform("selectText", options, unlessForced(options, visible), (element) => {
      focus(controlOf(element));
      selectContents(controlOf(element));
    });
  }

  setInputFiles(files: InputFiles, options?: Timeout): Promise<void> {
    return this.perform("setInputFiles", options, [], (element) => setInputFiles(element, files));
  }

  focus(options?: Timeout): Promise<void> {
    return this.perform("focus", options, [], (element) => focus(element));
  }

  blur(options?: Timeout): Promise<void> {
    return this.perform("blur", options, [], (element) => blur(element));
  }

  press(chord: string, options: Timeout & TypingOptions = {}): Promise<void> {
    return this.action("press", options, async (all) => {
      const { keyboard } = await this.focusForTyping("press", all);
      await keyboard.press(chord, { delay: options.delay });
    });
  }

  pressSequentially(text: string, options: Timeout & TypingOptions = {}): Promise<void> {
    return this.action("pressSequentially", options, async (all) => {
      const { keyboard } = await this.focusForTyping("pressSequentially", all);
      await keyboard.type(text, { delay: options.delay });
    });
  }

  type(text: string, options?: Timeout & TypingOptions): Promise<void> {
    return this.pressSequentially(text, options);
  }

  async dispatchEvent(type: string, init?: object, options?: Timeout): Promise<void> {
    await this.read("dispatchEvent", options, (element) => {
      tracer?.reached(element);
      engine().injected.dispatchEvent(element, type, toPage(this.driverAt(element), init));
    });
    await this.driver.finish(undefined);
  }

  async scrollIntoViewIfNeeded(options?: Timeout): Promise<void> {
    const element = await waitForElement(this, "scrollIntoViewIfNeeded", options, [drawn]);
    await this.driver.finish(scrollIntoViewIfNeeded(element));
  }

  private nested(kind: string, other: Locator): string {
    return `internal:${kind}=${JSON.stringify(innerSelector(this.driver, other))}`;
  }

  private noteFocus(element: Element): void {
    this.driver.state.focused = new WeakRef(element);
  }

  /** One timeout covers finding the element, acting on it, and any resulting navigation. */
  private action<Options extends Steps, T>(
    method: string,
    options: Options,
    run: (options: Options) => Promise<T>,
  ): Promise<T> {
    return this.driver.call(`locator.${method}`, options, async (limit) => {
      limit.runsHandlers = !options.force;
      const { host, state } = this.driver.page.driver;
      const waits = !options.noWaitAfter && (AWAITS_NAVIGATION.test(method) || isBefore(46));
      const navigation = (): Promise<unknown> | undefined => {
        const pending = waits ? host.navigation?.() : undefined;
        if (pending) limit.note("waiting for scheduled navigations to finish");
        return pending;
      };
      const work = run({ ...options, [LIMIT]: limit });
      // Only a navigation, a dialog or a `delay` would make a browser time out here.
      if (!(await limit.covers(work)) && (navigation() || state.dialog || options.delay))
        throw limit.expired();
      const result = await work;
      const pending = navigation();
      return pending ? limit.race(pending).then(() => this.driver.finish(result)) : result;
    });
  }

  private perform<T>(
    method: string,
    options: Timeout = {},
    conditions: Condition[],
    act: (element: Element, driver: Driver) => T | Promise<T>,
  ): Promise<T> {
    return this.action(method, options, async (all) => {
      const element = await waitForElement(this, method, all, conditions);
      this.noteFocus(element);
      return this.driver.finish(await act(element, this.driverAt(element)));
    });
  }

  private async focusForTyping(method: string, options: Timeout): Promise<Driver> {
    const element = await waitForElement(this, method, options);
    this.noteFocus(element);
    if (focusedElement() !== element) {
      focus(element);
      if (isTag(element, "input")) placeCaret(element, 0);
    }
    return this.driverAt(element);
  }
}
