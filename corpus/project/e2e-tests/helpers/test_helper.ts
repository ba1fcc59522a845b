export { test, testSkipIfWindows, testWithConfig, testWithConfigSkipIfWindows } from "./fixtures";
export { PageObject } from "./page-objects/PageObject";

export const Timeout = { SHORT: 2_000, MEDIUM: 20_000, LONG: 45_000 };
