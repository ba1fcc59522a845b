/** A lazy, strict locator. The calls that take a selector, and those of an element handle, go through one too. */

import { unsupported } from "../base/errors";
import { inNextTask } from "../base/timing";
import { isTag } from "../base/tree";
import { inspect } from "../css/computed-style";
import { innerText } from "../css/inner-text";
import { isVisible } from "../css/visibility";
import { placeCaret, selectAll } from "../dom/editing";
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
import { ariaSnapshot, ariaSnapshotJSON, type SnapshotOptions } from "./aria";
import { NotYet, type Driver, type Timeout } from "./driver";
import { controlOf, inputValue, isChecked, isEditable, isEnabled } from "./element-state";
import { evaluate, evaluateTo, prepare, resolved, toPage } from "./evaluate";
import type { Evaluation, PageFunction } from "./evaluate";
import { expectOn, type Expectation, type Outcome } from "./expectation";
import { Finder, filterSelectors, innerSelector, type FilterOptions } from "./finder";
import { fill, findOptions, selectOptions } from "./form-actions";
import { createFrameLocator, type FrameLocator } from "./frame-locator";
import { rejectGeometry } from "./geometry";
import { guarded } from "./guard";
import { createHandle, elementHandle, type ElementHandle, type JSHandle } from "./handles";
import { engine } from "./injected-script";
import { setInputFiles, type InputFiles } from "./input-files";
import type { TypingOptions } from "./keyboard";
import { LIMIT } from "./limit";
import { optionChoices } from "./option-choices";
import type { Page } from "./page";
import { isBefore } from "./playwright-core";
import { point, setChecked, type PointerOptions } from "./pointer-actions";
import { ENTER_FRAME, describeSelector, driverOf, onlyOne, preview, queryAll } from "./query";
import { runInPage } from "./serialization";

export interface WaitOptions extends Timeout {
  state?: "attached" | "detached" | "visible" | "hidden";
}

/** How a selector is read, where that is not a locator's way. */
interface Mode {
  isStrict?: boolean;
  onlyVisible?: boolean;
  root?: () => Node;
  /** An element handle's, which is the only match. */
  pinned?: () => Element;
}

type Steps = ActionOptions & TypingOptions & { noWaitAfter?: boolean };
type EvaluateOptions = Timeout & Evaluation["options"];

const READS_TEXT = /^(text|inner|aria)/;
const DESCRIPTION = / >> internal:describe=("(?:[^"\\]|\\.)*")$/;
/** Before 1.46 every action waited for a navigation that it started. */
const AWAITS_NAVIGATION = /^(click|press)$/;

export function createLocator(driver: Driver, base: string, filter: FilterOptions = {}): Locator {
  const selector = [base, ...filterSelectors(driver, filter)].join(" >> ");
  const onlyVisible = driver.options.locateOnlyVisible;
  return guarded("locator", new Locator(driver, selector, { onlyVisible }));
}

export class Locator extends Finder {
  /** Playwright's matchers know a locator by one of these two. */
  static override readonly name = "Locator";
  readonly _apiName = "Locator";
  readonly selector: string;
  readonly isStrict: boolean;
  private readonly mode: Mode;

  constructor(driver: Driver, selector: string, mode: Mode) {
    super(driver);
    this.selector = selector;
    this.isStrict = mode.isStrict ?? true;
    this.mode = mode;
  }

  get _selector(): string {
    return this.selector;
  }

  _expect(expression: string, options: Expectation): Promise<Outcome> {
    return expectOn(this, expression, options);
  }

  /** The matches at this moment. */
  elements(): Element[] {
    const { driver, selector, mode } = this;
    const { pinned, root, onlyVisible } = mode;
    const found = pinned
      ? [pinned()]
      : queryAll(selector, { driver, scope: root?.(), onlyVisible });
    driver.host.queried?.(this, found);
    return found;
  }

  override toString(): string {
    return this.description() ?? describeSelector(this.selector);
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

  description(): string | null {
    return JSON.parse(DESCRIPTION.exec(this.selector)?.[1] ?? "null") || null;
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

  /** It only paints. */
  async highlight(): Promise<object> {
    const dispose = this.hideHighlight;
    return { dispose, [Symbol.asyncDispose]: dispose };
  }

  async hideHighlight(): Promise<void> {}

  async count(): Promise<number> {
    return (await this.current()).length;
  }

  async all(): Promise<Locator[]> {
    return (await this.current()).map((_, index) => this.nth(index));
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

  /** Waits for a state. Gives the element, unless that state is one of absence. */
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
    const hasOptions: Condition = (element) =>
      !findOptions(element, choices) && "did not find some options, or one is not enabled";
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
    const element = await waitForElement(this, "dispatchEvent", options);
    const driver = this.driverAt(element);
    await inNextTask(() => {
      driver.activate();
      engine().injected.dispatchEvent(element, type, toPage(driver, init));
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

  private driverAt(element: Element): Driver {
    return (!this.mode.pinned && driverOf(element)) || this.driver;
  }

  private noteFocus(element: Element): void {
    this.driver.state.focused = new WeakRef(element);
  }

  private async attached({ timeout, signal }: Timeout = {}): Promise<Element> {
    return (await this.reach({ timeout, signal, state: "attached" }))!;
  }

  private async current(): Promise<Element[]> {
    await this.driver.ready();
    return this.elements();
  }

  private read<T>(
    method: string,
    options: Timeout = {},
    take: (element: Element) => T,
  ): Promise<T> {
    return this.driver.waitFor(`locator.${method}`, this, options, () => {
      const element = onlyOne(this.elements(), this);
      if (!element) return new NotYet("no element matches");
      if (READS_TEXT.test(method)) this.driver.host.readsText?.(this);
      return take(element);
    });
  }

  private async readAll(take: (element: Element) => string): Promise<string[]> {
    const elements = await this.current();
    this.driver.host.readsText?.(this);
    return elements.map((element) => take(element));
  }

  /** One limit covers finding the element, acting on it, and the navigation that this starts. */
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
      // Whatever else it is still waiting for at the limit, a browser would not wait for.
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
