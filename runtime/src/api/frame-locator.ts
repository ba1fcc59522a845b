/** Playwright's FrameLocator: the start of selectors that enter an `<iframe>`. */

import { unsupported } from "../base/errors";
import type { Driver } from "./driver";
import { Finder, innerSelector, type FilterOptions } from "./get-by";
import { guarded } from "./unsupported-members";
import { createLocator, type Locator } from "./locator";
import { ENTER_FRAME } from "./query";

export function createFrameLocator(driver: Driver, selector: string | undefined): FrameLocator {
  if (!selector) unsupported("frameLocator() without a selector");
  return guarded("frameLocator", new FrameLocator(driver, selector));
}

export class FrameLocator extends Finder {
  private readonly selector: string;

  constructor(driver: Driver, selector: string) {
    super(driver);
    this.selector = selector;
  }

  locator(inner: string | Locator, options?: FilterOptions): Locator {
    const selector = typeof inner === "string" ? inner : innerSelector(this.driver, inner);
    return createLocator(this.driver, `${this.selector} >> ${ENTER_FRAME} >> ${selector}`, options);
  }

  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  owner(): Locator {
    return createLocator(this.driver, this.selector);
  }

  first(): FrameLocator {
    return this.nth(0);
  }

  last(): FrameLocator {
    return this.nth(-1);
  }

  nth(index: number): FrameLocator {
    return this.owner().nth(index).contentFrame();
  }
}
