/** The tree of describe blocks, with the hooks and settings that Playwright keeps on each. */

import { Scope, type FixtureValues, type Fixtures } from "./fixtures";
import type { Annotation, Modifier, TestInfo } from "./test-info";

export type Body = (fixtures: FixtureValues, info: TestInfo) => unknown;
export type HookKind = "beforeAll" | "afterAll" | "beforeEach" | "afterEach";

export interface Details {
  tag?: string | string[];
  annotation?: Annotation | Annotation[];
}

export interface Hook {
  kind: HookKind;
  body: Body;
}

export interface TestCase {
  suite: Suite;
  title: string;
  details: Details;
  body: Body;
  extensions: Fixtures[];
  modifier?: Modifier;
}

export class Suite {
  readonly parent: Suite | undefined;
  readonly title: string;
  readonly details: Details;
  readonly hooks: Hook[] = [];
  readonly uses: Fixtures[] = [];
  /** From `test.skip(condition)` and its like; the condition may be a function of fixtures. */
  readonly modifiers: { type: Modifier; args: unknown[] }[] = [];
  readonly workerScope: Scope;
  /** The Playwright spec, on the root. */
  file = "";
  timeout: number | undefined;
  retries: number | undefined;
  isSerial = false;
  hasFailure = false;
  /** `beforeAll` and `afterAll` get this test's fixtures: the first to run, and later the last that ran. */
  nearestTest: TestCase | undefined;

  constructor(parent?: Suite, title = "", details: Details = {}) {
    this.parent = parent;
    this.title = title;
    this.details = details;
    this.workerScope = parent?.workerScope ?? new Scope();
  }

  /** From the file's root down to this block. */
  get path(): Suite[] {
    return [...(this.parent?.path ?? []), this];
  }

  hooksOf(kind: HookKind): Hook[] {
    return this.hooks.filter((hook) => hook.kind === kind);
  }
}
