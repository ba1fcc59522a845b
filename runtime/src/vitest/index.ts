/** Stands in for `@playwright/test` under vitest, and gives the glue what it builds on. */

import { TimeoutError, unsupported } from "../base/errors";
import { test } from "./test";

export default test;
export const errors = { TimeoutError };
export const request = {
  newContext: (_options?: object): Promise<object> => unsupported("request.newContext"),
};
export { devices } from "./devices";
export { expect } from "./expect";
export { mergeTests, migratedFrom, test } from "./test";

export { configure, type Config } from "./config";
export type { PageOptions } from "../api/driver";
export { TimeoutError, unsupported } from "../base/errors";
export type { FixtureFunction, Fixtures } from "./fixtures";
export { checkOptions, guarded } from "../api/unsupported-members";
export type { Host } from "../api/host";
export type { Edit } from "../dom/editing";
export type { Locator } from "../api/locator";
export { installMotion } from "./glue-transitions";
export { createPage, type Page } from "../api/page";
export { isHovered } from "../dom/pointer";
export { recordFailure } from "../base/current-run";
export { invalidateStyles, type StyleSource } from "../css/computed-style";
export { fillFormData, onSubmission } from "../dom/form-submission";
export type { TestInfo } from "./test-info";
export { urlMatches, type UrlPattern } from "../api/urls";
export { prepareWindow, setStyleSource } from "../api/window";
