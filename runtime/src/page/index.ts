/** Stands in for `@playwright/test` under vitest, and gives the glue what it builds on. */

import { config } from "./config";
import { TimeoutError, unsupported } from "./errors";
import { test } from "./test";

export default test;
export const errors = { TimeoutError };
export const request = {
  newContext: (options?: object): Promise<object> =>
    config.newRequestContext?.(options) ?? unsupported("request.newContext"),
};
export { devices } from "./devices";
export { expect } from "./expect";
export { mergeTests, migratedFrom, test } from "./test";

export { configure, type Config } from "./config";
export type { PageOptions } from "./driver";
export { TimeoutError, unsupported } from "./errors";
export type { FixtureFunction, Fixtures } from "./fixtures";
export { checkOptions, guarded } from "./guard";
export type { Edit, Host } from "./host";
export type { Locator } from "./locator";
export { installMotion } from "./motion";
export { createPage, type Page } from "./page";
export { isHovered } from "./pointer";
export { recordFailure } from "./running";
export { invalidateStyles, type StyleSource } from "./styles";
export { fillFormData, onSubmission } from "./submission";
export type { TestInfo } from "./test-info";
export { urlMatches, type UrlPattern } from "./urls";
export { prepareWindow, setStyleSource } from "./window";
