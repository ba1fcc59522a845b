/** The `getBy...` methods that pages and locators share, and the selectors that they stand for. */

import type { Driver } from "./driver";
import { selectors } from "./injected-script";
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
    selectors().getByTextSelector(pattern).slice("internal:text=".length);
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

  getByRole(
    role: string,
    options?: Record<string, TextPattern | boolean | number | undefined>,
  ): Locator {
    return this.locator(selectors().getByRoleSelector(role, options));
  }

  getByTestId(testId: TextPattern): Locator {
    return this.locator(
      selectors().getByTestIdSelector(this.driver.options.testIdAttribute ?? "data-testid", testId),
    );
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
