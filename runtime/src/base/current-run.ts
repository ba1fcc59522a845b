/** The test that is running now. Tests in one file never overlap. */

export interface Run {
  /** The runner's record of the test. */
  info: { recordError(error: unknown): void };
  /** True for `beforeAll` and `afterAll`, whose pages outlive them. */
  isSuiteHook: boolean;
  ended: boolean;
  /** What the latest unfinished call waits for; explains a test timeout. */
  waitingFor?: string;
  /** The selector that was last looked up; a failure shows the page around it. */
  lastSelector?: string;
  /** The pending waits, each as the function that rejects it when the test ends. */
  waits: Set<(error: Error) => void>;
  /** How many waits are in their first attempt. */
  firstAttempts: number;
  /** Called for each approximation that a page uses. */
  approximated?(name: string): void;
  /** Whether the test discards the result of the `evaluate` call at this stack frame. */
  dropsResult?(frame: string): boolean;
}

let current: Run | undefined;

export function setRun(run: Run | undefined): void {
  current = run;
}

export function currentRun(): Run | undefined {
  return current;
}

/** Fails the running test without stopping it. */
export function recordFailure(error: unknown): void {
  if (!current) throw error;
  current.info.recordError(error);
}
