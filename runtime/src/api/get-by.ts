/** The `getBy...` methods that pages and locators share, and the selectors that they stand for. */

import type { Driver } from "./driver";
import { selectors } from "./injected-script";
import type { Locator } from "./locator";
import { registry } from "./query";
import type { TextPattern } from "./text";

export interface FilterOptions {
  has?: Locator;
  hasNot?: Locator;
  hasText?: TextPattern;
  hasNotText?: TextPattern;
  visible?: boolean;
}

interface Exact {
  exact?: boolean;
}

/** The selector of a locator that is to become part of another. */
export function innerSelector(driver: Driver, inner: Locator, what = "Locators"): string {
  if (inner.driver !== driver) throw new Error(`${what} must belong to the same frame.`);
  return inner.selector;
}

export function filterSelectors(driver: Driver, options: FilterOptions): string[] {
  const { has, hasNot, hasText, hasNotText, visible } = options;
  const quoted = (inner: Locator, name: string): string =>
    JSON.stringify(innerSelector(driver, inner, `Inner "${name}" locator`));
  const text = (pattern: TextPattern): string =>
    selectors().getByTextSelector(pattern).slice("internal:text=".length);
  return [
    hasText && `internal:has-text=${text(hasText)}`,
    hasNotText && `internal:has-not-text=${text(hasNotText)}`,
    has && `internal:has=${quoted(has, "has")}`,
    hasNot && `internal:has-not=${quoted(hasNot, "hasNot")}`,
    visible !== undefined && `visible=${visible}`,
  ].filter((selector): selector is string => !!selector);
}

export abstract class Finder {
  readonly driver: Driver;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  abstract locator(selector: string, options?: FilterOptions): Locator;

  getByRole(
    role: string,
    options?: Record<string, TextPattern | boolean | number | undefined>,
  ): Locator {
    return this.locator(selectors().getByRoleSelector(role, options));
  }

  getByTestId(testId: TextPattern): Locator {
    const attribute = registry.testIdAttribute ?? this.driver.options.testIdAttribute;
    return this.locator(selectors().getByTestIdSelector(attribute ?? "data-testid", testId));
  }

  getByText(text: TextPattern, options?: Exact): Locator {
    return this.locator(selectors().getByTextSelector(text, options));
  }

  getByLabel(text: TextPattern, options?: Exact): Locator {
    return this.locator(selectors().getByLabelSelector(text, options));
  }

  getByPlaceholder(text: TextPattern, options?: Exact): Locator {
    return this.locator(selectors().getByPlaceholderSelector(text, options));
  }

  getByAltText(text: TextPattern, options?: Exact): Locator {
    return this.locator(selectors().getByAltTextSelector(text, options));
  }

  getByTitle(text: TextPattern, options?: Exact): Locator {
    return this.locator(selectors().getByTitleSelector(text, options));
  }
}
