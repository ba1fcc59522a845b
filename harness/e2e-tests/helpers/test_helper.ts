export { Timeout } from "./constants";
export { test, testSkipIfWindows, testWithConfig } from "./fixtures";
export { PageObject } from "./page-objects/PageObject";
