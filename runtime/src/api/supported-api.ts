/** The members of Playwright's API that the runtime implements, with the options that each accepts. */

export interface Member {
  options?: readonly string[];
  /** The index of the options argument. */
  optionsAt?: number;
  events?: readonly string[];
}

type Members = Record<string, Member>;

function each(names: string, member: Member = {}): Members {
  return Object.fromEntries(names.split(" ").map((name) => [name, member]));
}

function takes(optionsAt: number, options: string): Member {
  return { options: options.split(" "), optionsAt };
}

const ACTION = "timeout noWaitAfter";
const POINTER = `${ACTION} force trial`;
const FILTER = "has hasNot hasText hasNotText";
const ROLE = "name exact checked disabled expanded includeHidden level pressed selected";
const DETAILS = "tag annotation";

const finders: Members = {
  locator: takes(1, FILTER),
  getByRole: takes(1, ROLE),
  getByTestId: {},
  ...each("getByText getByLabel getByPlaceholder getByAltText getByTitle", takes(1, "exact")),
};

/** A locator's methods for one element. `page` has the same methods, with a selector as first argument. */
export const elementMembers: Members = {
  click: takes(0, `${POINTER} button clickCount delay modifiers`),
  dblclick: takes(0, `${POINTER} button delay modifiers`),
  hover: takes(0, `${POINTER} modifiers`),
  ...each("check uncheck", takes(0, POINTER)),
  setChecked: takes(1, POINTER),
  ...each("fill selectOption", takes(1, `${ACTION} force`)),
  ...each("press type", takes(1, `${ACTION} delay`)),
  setInputFiles: takes(1, ACTION),
  dispatchEvent: takes(2, "timeout"),
  getAttribute: takes(1, "timeout"),
  ...each("focus textContent innerText innerHTML inputValue", takes(0, "timeout")),
  ...each("isVisible isHidden isEnabled isDisabled isChecked isEditable", takes(0, "timeout")),
};

const selectorMembers: Members = Object.fromEntries(
  Object.entries(elementMembers).map(([name, member]) => [
    name,
    { options: [...(member.options ?? []), "strict"], optionsAt: (member.optionsAt ?? 0) + 1 },
  ]),
);

const locator: Members = {
  ...finders,
  ...elementMembers,
  ...each("first last nth and or describe all page"),
  filter: takes(0, `${FILTER} visible`),
  elementHandle: takes(0, "timeout"),
  ...each("count allTextContents allInnerTexts evaluateAll toString"),
  evaluate: takes(2, "timeout"),
  waitFor: takes(0, "timeout state"),
  clear: takes(0, `${ACTION} force`),
  selectText: takes(0, "timeout force"),
  pressSequentially: takes(1, `${ACTION} delay`),
  ...each("blur scrollIntoViewIfNeeded ariaSnapshot", takes(0, "timeout")),
};

const page: Members = {
  ...finders,
  ...selectorMembers,
  ...each("keyboard context $ $$"),
  ...each("url title content viewportSize evaluate $eval $$eval waitForTimeout"),
  ...each("setDefaultTimeout setDefaultNavigationTimeout bringToFront close isClosed"),
  waitForSelector: takes(1, "timeout state strict"),
  waitForFunction: takes(2, "timeout polling"),
  waitForURL: takes(1, "timeout waitUntil"),
  waitForLoadState: takes(1, "timeout"),
  ...each("on once off addListener removeListener", { events: ["dialog", "filechooser"] }),
  waitForEvent: { ...takes(1, "timeout predicate"), events: ["filechooser"] },
};

const matcher: Members = {
  ...each("not resolves rejects"),
  ...each("toBe toEqual toStrictEqual toBeCloseTo toBeDefined toBeUndefined toBeNull toBeNaN"),
  ...each("toBeTruthy toBeFalsy toBeInstanceOf toContain toContainEqual toHaveLength"),
  ...each("toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan toBeLessThanOrEqual"),
  ...each("toHaveProperty toMatch toMatchObject toThrow toThrowError toBeOK"),
  toMatchSnapshot: takes(0, "name"),
  toPass: takes(0, "timeout intervals"),
  toBeAttached: takes(0, "timeout attached"),
  toBeChecked: takes(0, "timeout checked indeterminate"),
  toBeEditable: takes(0, "timeout editable"),
  toBeEnabled: takes(0, "timeout enabled"),
  toBeVisible: takes(0, "timeout visible"),
  ...each("toBeDisabled toBeEmpty toBeFocused toBeHidden", takes(0, "timeout")),
  ...each("toHaveText toContainText", takes(1, "timeout ignoreCase useInnerText")),
  ...each("toHaveClass toContainClass toHaveCount toHaveId toHaveRole", takes(1, "timeout")),
  ...each("toHaveValue toHaveValues toHaveTitle toMatchAriaSnapshot", takes(1, "timeout")),
  ...each(
    "toHaveURL toHaveAccessibleName toHaveAccessibleDescription toHaveAccessibleErrorMessage",
    takes(1, "timeout ignoreCase"),
  ),
  toHaveAttribute: takes(2, "timeout ignoreCase"),
  toHaveJSProperty: takes(2, "timeout"),
};

/** What works on every host. The planner of harness apps reads it, as api.json. */
export const surface: Record<string, Members> = {
  page,
  locator,
  element: { ...elementMembers, ...each("evaluate scrollIntoViewIfNeeded") },
  keyboard: { ...each("down up insertText"), ...each("press type", takes(1, "delay")) },
  context: each("pages grantPermissions setDefaultTimeout"),
  dialog: each("accept dismiss message type defaultValue page"),
  fileChooser: { setFiles: takes(1, ACTION), ...each("isMultiple element page") },
  matcher,
  expect: {
    poll: takes(1, "timeout intervals message"),
    configure: takes(0, "timeout soft message"),
    ...each("any anything arrayContaining arrayOf closeTo objectContaining"),
    ...each("stringContaining stringMatching soft not"),
  },
  test: {
    ...each("extend describe expect info"),
    step: takes(2, "timeout box"),
    only: takes(1, DETAILS),
    ...each("use beforeEach afterEach beforeAll afterAll skip fixme fail slow setTimeout"),
  },
  describe: {
    configure: takes(0, "mode timeout retries"),
    ...each("serial parallel skip fixme only", takes(1, DETAILS)),
  },
  testInfo: {
    ...each("title titlePath file tags annotations attachments errors error"),
    ...each("status expectedStatus timeout retry repeatEachIndex"),
    ...each("workerIndex parallelIndex config project outputDir snapshotSuffix"),
    ...each("skip fixme fail slow setTimeout outputPath snapshotPath"),
    attach: takes(1, "body path contentType"),
  },
};

const EVALUATION = "evaluate evaluateHandle";
const SNAPSHOT = each("ariaSnapshot ariaSnapshotJSON", takes(0, "timeout mode depth"));
const QUERIES: Members = {
  $: takes(1, "strict"),
  ...each(EVALUATION, takes(2, "exposeFunctions")),
  waitForSelector: page.waitForSelector,
};
const WEB_FINDERS: Members = {
  locator: takes(1, `${FILTER} visible`),
  getByRole: takes(1, `${ROLE} description`),
};

function pointing(members: Members): Members {
  return Object.fromEntries(
    Object.entries(members)
      .filter(([, { options }]) => options?.includes("trial"))
      .map(([name, { options = [], optionsAt }]) => [
        name,
        { options: [...options, "position"], optionsAt },
      ]),
  );
}

const webPage: Members = {
  ...page,
  ...WEB_FINDERS,
  ...pointing(page),
  ...QUERIES,
  ...SNAPSHOT,
  content: takes(0, ""),
  addLocatorHandler: takes(2, "times noWaitAfter"),
};

/** The additional members and options that a web app's tests may use. */
const web: Record<string, Members> = {
  page: webPage,
  frame: webPage,
  frameLocator: { ...finders, ...WEB_FINDERS },
  locator: {
    ...WEB_FINDERS,
    ...pointing(locator),
    ...SNAPSHOT,
    ...each(EVALUATION, takes(2, "timeout exposeFunctions")),
    waitForFunction: takes(2, "timeout"),
  },
  jsHandle: QUERIES,
  element: {
    ...pointing(elementMembers),
    ...QUERIES,
    selectText: locator.selectText,
    scrollIntoViewIfNeeded: locator.scrollIntoViewIfNeeded,
    waitForElementState: takes(1, "timeout"),
  },
  matcher: { toHaveCSS: takes(2, "timeout pseudo") },
};

let isWeb = false;

export function serveWebApps(): void {
  isWeb = true;
}

export function memberOf(kind: string, name: string): Member | undefined {
  const [common, more] = [surface[kind]?.[name], web[kind]?.[name]];
  return isWeb ? (more ?? common) : (common ?? more);
}

export function servesWebApps(): boolean {
  return isWeb;
}
