/** The `getBy...` methods that pages and locators share, and the selectors that they stand for. */

import {
  getByAltTextSelector,
  getByLabelSelector,
  getByPlaceholderSelector,
  getByRoleSelector,
  getByTestIdSelector,
  getByTextSelector,
  getByTitleSelector,
} from "ivya";
import type { Driver } from "./driver";
import type { Locator } from "./locator";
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

export function filterSelectors({
  has,
  hasNot,
  hasText,
  hasNotText,
  visible,
}: FilterOptions): string[] {
  const text = (pattern: TextPattern): string =>
    getByTextSelector(pattern).slice("internal:text=".length);
  return [
    hasText && `internal:has-text=${text(hasText)}`,
    hasNotText && `internal:has-not-text=${text(hasNotText)}`,
    has && `internal:has=${JSON.stringify(has.selector)}`,
    hasNot && `internal:has-not=${JSON.stringify(hasNot.selector)}`,
    visible !== undefined && `visible=${visible}`,
  ].filter((selector): selector is string => !!selector);
}

export abstract class Finder {
  readonly driver: Driver;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  abstract locator(selector: string, options?: FilterOptions): Locator;

  getByRole(role: string, options?: Parameters<typeof getByRoleSelector>[1]): Locator {
    return this.locator(getByRoleSelector(role, options));
  }

  getByTestId(testId: TextPattern): Locator {
    return this.locator(
      getByTestIdSelector(this.driver.options.testIdAttribute ?? "data-testid", testId),
    );
  }

  getByText(text: TextPattern, options?: Exact): Locator {
    return this.locator(getByTextSelector(text, options));
  }

  getByLabel(text: TextPattern, options?: Exact): Locator {
    return this.locator(getByLabelSelector(text, options));
  }

  getByPlaceholder(text: TextPattern, options?: Exact): Locator {
    return this.locator(getByPlaceholderSelector(text, options));
  }

  getByAltText(text: TextPattern, options?: Exact): Locator {
    return this.locator(getByAltTextSelector(text, options));
  }

  getByTitle(text: TextPattern, options?: Exact): Locator {
    return this.locator(getByTitleSelector(text, options));
  }
}
