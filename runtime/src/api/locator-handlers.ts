/** `page.addLocatorHandler`: what the test does about an overlay, before each action and assertion. */

import { recordFailure } from "../base/current-run";
import { isVisible } from "../css/visibility";
import type { Limit } from "./call-timeout";
import type { Locator } from "./locator";
import { onlyOne } from "./query";

export interface Handler {
  locator: Locator;
  handle(locator: Locator): unknown;
  times: number;
  noWaitAfter?: boolean;
  /** The handler's current run, which may outlast the call that started it. */
  running?: Promise<unknown>;
}

function isShown({ locator }: Handler): boolean {
  const element = onlyOne(locator.elements(), locator);
  return !!element && isVisible(element);
}

export class LocatorHandlers {
  readonly all = new Set<Handler>();
  private isRunning = false;

  async run(limit: Limit): Promise<void> {
    for (const handler of this.isRunning ? [] : this.all) {
      if (!handler.running && !isShown(handler)) continue;
      this.isRunning = true;
      await this.runOne(handler, limit).finally(() => (this.isRunning = false));
    }
  }

  private async runOne(handler: Handler, limit: Limit): Promise<void> {
    const { locator, handle } = handler;
    const name = locator.toString();
    limit.note(`found ${name}, intercepting action to run the handler`);
    handler.running ??= (async () => handle(locator))()
      .catch(recordFailure)
      .finally(() => {
        handler.running = undefined;
        if (--handler.times === 0) this.all.delete(handler);
      });
    await limit.race(handler.running);
    if (handler.noWaitAfter) return limit.race(locator.driver.ready());
    limit.note(`locator handler has finished, waiting for ${name} to be hidden`);
    await limit.repeat(async () => {
      await limit.race(locator.driver.ready());
      return !isShown(handler);
    });
  }
}
