/** The running test, with its `testInfo`. */

import { type Run, setRun } from "../base/current-run";
import type { TestInfo } from "./test-info";

export interface TestRun extends Run {
  info: TestInfo;
}

let current: TestRun | undefined;

export function setCurrentTest(run: TestRun | undefined): void {
  setRun((current = run));
}

export function currentTest(): TestRun | undefined {
  return current;
}

export function currentInfo(caller: string): TestInfo {
  if (!current) throw new Error(`${caller} can only be called while a test is running`);
  return current.info;
}
