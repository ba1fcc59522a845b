/** A lazy, strict locator. An element handle is a locator that is pinned to one element. */

import { isTag } from "../base/tree";
import { innerText } from "../css/inner-text";
import { isVisible } from "../css/visibility";
import { placeCaret, selectAll } from "../dom/editing";
import { fire, type EventFields } from "../dom/events";
import { blur, focus, focusedElement } from "../dom/focus";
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
import { ariaSnapshot } from "./aria";
import { NotYet, type Driver, type Timeout } from "./driver";
import { controlOf, inputValue, isChecked, isEditable, isEnabled } from "./element-state";
import { HANDLED, evaluate, type PageFunction } from "./evaluate";
import { Finder, filterSelectors, type FilterOptions } from "./finder";
import { fill, findOptions, selectOptions, type OptionChoice } from "./form-actions";
import { guarded } from "./guard";
import { setInputFiles, type InputFiles } from "./input-files";
import type { TypingOptions } from "./keyboard";
import type { Page } from "./page";
import { point, setChecked, type PointerOptions } from "./pointer-actions";
import { describeSelector, onlyOne, queryAll } from "./query";

export interface WaitOptions extends Timeout {
  state?: "attached" | "detached" | "visible" | "hidden";
}

export function createLocator(driver: Driver, selector: string, pinned?: Element): Locator {
  return guarded("locator", new Locator(driver, selector, pinned));
}

export class Locator extends Finder {
  readonly selector: string;
  readonly [HANDLED]: Element | undefined;

  constructor(driver: Driver, selector: string, pinned?: Element) {
    super(driver);
    this.selector = selector;
    this[HANDLED] = pinned;
  }

  /** The matches at this moment. */
  elements(): Element[] {
    const pinned = this[HANDLED];
    const found = pinned ? [pinned] : queryAll(this.selector);
    this.driver.host.queried?.(this, found);
    return found;
  }

  override toString(): string {
    return describeSelector(this.selector);
  }

  page(): Page {
    return this.driver.page;
  }

  locator(inner: string | Locator, options: FilterOptions = {}): Locator {
    const selector =
      typeof inner === "string" ? inner : `internal:chain=${JSON.stringify(inner.selector)}`;
    return this.followedBy(selector, ...filterSelectors(options));
  }

  filter(options: FilterOptions = {}): Locator {
    return this.followedBy(...filterSelectors(options));
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  nth(index: number): Locator {
    return this.followedBy(`nth=${index}`);
  }

  and(other: Locator): Locator {
    return this.followedBy(`internal:and=${JSON.stringify(other.selector)}`);
  }

  or(other: Locator): Locator {
    return this.followedBy(`internal:or=${JSON.stringify(other.selector)}`);
  }

  describe(): Locator {
    return this;
  }

  async count(): Promise<number> {
    return (await this.current()).length;
  }

  async all(): Promise<Locator[]> {
    return (await this.current()).map((_, index) => this.nth(index));
  }

  async allTextContents(): Promise<string[]> {
    return (await this.reading(this.current())).map((element) => element.textContent ?? "");
  }

  async allInnerTexts(): Promise<string[]> {
    return (await this.reading(this.current())).map(innerText);
  }

  async isVisible(): Promise<boolean> {
    const element = onlyOne(await this.current(), this);
    return element !== undefined && isVisible(element);
  }

  async isHidden(): Promise<boolean> {
    return !(await this.isVisible());
  }

  async isEnabled(options?: Timeout): Promise<boolean> {
    return isEnabled(await waitForElement(this, "isEnabled", options));
  }

  async isDisabled(options?: Timeout): Promise<boolean> {
    return !isEnabled(await waitForElement(this, "isDisabled", options));
  }

  async isChecked(options?: Timeout): Promise<boolean> {
    return isChecked(await waitForElement(this, "isChecked", options));
  }

  async isEditable(options?: Timeout): Promise<boolean> {
    return isEditable(await waitForElement(this, "isEditable", options));
  }

  async textContent(options?: Timeout): Promise<string | null> {
    return (await this.reading(waitForElement(this, "textContent", options))).textContent;
  }

  async innerText(options?: Timeout): Promise<string> {
    return innerText(await this.reading(waitForElement(this, "innerText", options)));
  }

  async innerHTML(options?: Timeout): Promise<string> {
    return (await this.reading(waitForElement(this, "innerHTML", options))).innerHTML;
  }

  async inputValue(options?: Timeout): Promise<string> {
    return inputValue(await waitForElement(this, "inputValue", options));
  }

  async getAttribute(name: string, options?: Timeout): Promise<string | null> {
    return (await waitForElement(this, "getAttribute", options)).getAttribute(name);
  }

  async ariaSnapshot(options?: Timeout): Promise<string> {
    return ariaSnapshot(await this.reading(waitForElement(this, "ariaSnapshot", options)));
  }

  async elementHandle(options?: Timeout): Promise<Locator> {
    return createLocator(
      this.driver,
      this.selector,
      await waitForElement(this, "elementHandle", options),
    );
  }

  async waitFor({ state = "visible", ...options }: WaitOptions = {}): Promise<void> {
    await this.driver.waitFor("locator.waitFor", this, options, () => {
      const element = onlyOne(this.elements(), this);
      const holds = state.endsWith("tached") ? !!element : !!element && isVisible(element);
      if (holds === (state === "attached" || state === "visible")) return undefined;
      return new NotYet(element ? `the element is not ${state}` : "no element matches");
    });
  }

  evaluate(code: PageFunction, arg?: unknown, options?: Timeout): Promise<unknown> {
    return this.perform("evaluate", options, [], (element) =>
      evaluate(this.driver.host, code, arg, element),
    );
  }

  evaluateAll(code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.driver.act(() => evaluate(this.driver.host, code, arg, this.elements()));
  }

  async hover(options?: PointerOptions): Promise<void> {
    await point(this, "hover", { ...options, clickCount: 0 });
  }

  async click(options: PointerOptions = {}): Promise<void> {
    await point(this, "click", options);
  }

  async dblclick(options?: PointerOptions): Promise<void> {
    await point(this, "dblclick", { ...options, clickCount: 2 });
  }

  check(options?: PointerOptions): Promise<void> {
    return this.setChecked(true, options);
  }

  uncheck(options?: PointerOptions): Promise<void> {
    return this.setChecked(false, options);
  }

  setChecked(checked: boolean, options: PointerOptions = {}): Promise<void> {
    return setChecked(this, checked, options);
  }

  fill(text: string, options: ActionOptions = {}): Promise<void> {
    const conditions = unlessForced(options, visible, enabled, editable);
    return this.perform("fill", options, conditions, (element) => fill(this.driver, element, text));
  }

  clear(options?: ActionOptions): Promise<void> {
    return this.fill("", options);
  }

  selectOption(
    values: OptionChoice | OptionChoice[] | null,
    options: ActionOptions = {},
  ): Promise<string[]> {
    const choices = [values ?? []].flat();
    const hasOptions: Condition = (element) => !findOptions(element, choices) && "lacks the option";
    const conditions = [...unlessForced(options, visible, enabled), hasOptions];
    return this.perform("selectOption", options, conditions, (element) =>
      selectOptions(element, choices),
    );
  }

  selectText(options: ActionOptions = {}): Promise<void> {
    return this.perform("selectText", options, unlessForced(options, visible), (element) => {
      focus(controlOf(element));
      selectAll(controlOf(element));
    });
  }

  setInputFiles(files: InputFiles, options?: Timeout): Promise<void> {
    return this.perform("setInputFiles", options, [], (element) => setInputFiles(element, files));
  }

  focus(options?: Timeout): Promise<void> {
    return this.perform("focus", options, [], focus);
  }

  blur(options?: Timeout): Promise<void> {
    return this.perform("blur", options, [], blur);
  }

  async press(chord: string, options: Timeout & TypingOptions = {}): Promise<void> {
    await this.focusForTyping("press", options);
    await this.driver.keyboard.press(chord, { delay: options.delay });
  }

  async pressSequentially(text: string, options: Timeout & TypingOptions = {}): Promise<void> {
    await this.focusForTyping("pressSequentially", options);
    await this.driver.keyboard.type(text, { delay: options.delay });
  }

  type(text: string, options?: Timeout & TypingOptions): Promise<void> {
    return this.pressSequentially(text, options);
  }

  dispatchEvent(type: string, fields?: EventFields, options?: Timeout): Promise<void> {
    return this.perform(
      "dispatchEvent",
      options,
      [],
      (element) => void fire(element, type, fields),
    );
  }

  /** Nothing moves, but the page's observers may be told. */
  async scrollIntoViewIfNeeded(options?: Timeout): Promise<void> {
    const element = await waitForElement(this, "scrollIntoViewIfNeeded", options, [drawn]);
    await this.driver.finish(this.driver.host.scrolledTo?.(element));
  }

  private followedBy(...selectors: string[]): Locator {
    return createLocator(this.driver, [this.selector, ...selectors].join(" >> "));
  }

  private async current(): Promise<Element[]> {
    await this.driver.ready();
    return this.elements();
  }

  private async reading<Found>(search: Promise<Found>): Promise<Found> {
    const found = await search;
    this.driver.host.readsText?.(this);
    return found;
  }

  private async perform<T>(
    method: string,
    options: Timeout | undefined,
    conditions: Condition[],
    action: (element: Element) => T | Promise<T>,
  ): Promise<T> {
    return this.driver.finish(
      await action(await waitForElement(this, method, options, conditions)),
    );
  }

  private async focusForTyping(method: string, options: Timeout): Promise<void> {
    const element = await waitForElement(this, method, options);
    if (focusedElement() === element) return;
    focus(element);
    if (isTag(element, "input")) placeCaret(element, 0);
  }
}
