/** Every member of Playwright's API that the runtime implements, with the options it accepts. */

export interface Member {
  options?: readonly string[];
  /** Which argument holds the options. */
  optionsAt?: number;
  returns?: string;
  property?: true;
  events?: readonly string[];
}

type Members = Record<string, Member>;

function each(names: string, member: Member = {}): Members {
  return Object.fromEntries(names.split(" ").map((name) => [name, member]));
}

function takes(optionsAt: number, options: string, returns?: string): Member {
  return { options: options.split(" "), optionsAt, ...(returns && { returns }) };
}

function property(returns?: string): Member {
  return { property: true, ...(returns && { returns }) };
}

const ACTION = "timeout noWaitAfter";
const POINTER = `${ACTION} force trial`;
const FILTER = "has hasNot hasText hasNotText";
const ROLE = "name exact checked disabled expanded includeHidden level pressed selected";
const DETAILS = "tag annotation";

const finders: Members = {
  locator: takes(1, FILTER, "locator"),
  getByRole: takes(1, ROLE, "locator"),
  getByTestId: { returns: "locator" },
  ...each(
    "getByText getByLabel getByPlaceholder getByAltText getByTitle",
    takes(1, "exact", "locator"),
  ),
};

/** What a locator does to one element; `page` has the same with a selector in front. */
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
  ...each("first last nth and or describe", { returns: "locator" }),
  filter: takes(0, `${FILTER} visible`, "locator"),
  all: { returns: "locator[]" },
  page: { returns: "page" },
  elementHandle: takes(0, "timeout", "element"),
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
  keyboard: property("keyboard"),
  context: { returns: "context" },
  ...each("url title content viewportSize evaluate $eval $$eval waitForTimeout"),
  ...each("setDefaultTimeout setDefaultNavigationTimeout bringToFront close isClosed"),
  $: { returns: "element" },
  $$: { returns: "element[]" },
  waitForSelector: takes(1, "timeout state strict", "element"),
  waitForFunction: takes(2, "timeout polling"),
  waitForURL: takes(1, "timeout waitUntil"),
  waitForLoadState: takes(1, "timeout"),
  ...each("on once off addListener removeListener", { events: ["dialog", "filechooser"] }),
  waitForEvent: { ...takes(1, "timeout predicate"), events: ["filechooser"] },
};

const matcher: Members = {
  ...each("not resolves rejects", property("matcher")),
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

export const surface: Record<string, Members> = {
  page,
  locator,
  element: { ...elementMembers, ...each("evaluate scrollIntoViewIfNeeded") },
  keyboard: { ...each("down up insertText"), ...each("press type", takes(1, "delay")) },
  context: { pages: { returns: "page[]" }, ...each("grantPermissions setDefaultTimeout") },
  dialog: { ...each("accept dismiss message type defaultValue"), page: { returns: "page" } },
  fileChooser: {
    setFiles: takes(1, ACTION),
    isMultiple: {},
    element: { returns: "element" },
    page: { returns: "page" },
  },
  matcher,
  expect: {
    soft: { returns: "matcher" },
    poll: takes(1, "timeout intervals message", "matcher"),
    configure: takes(0, "timeout soft message", "expect"),
    not: property("expect"),
    ...each("any anything arrayContaining arrayOf closeTo objectContaining"),
    ...each("stringContaining stringMatching"),
  },
  test: {
    extend: { returns: "test" },
    describe: { returns: "describe" },
    expect: property("expect"),
    info: { returns: "testInfo" },
    step: takes(2, "timeout box"),
    only: takes(1, DETAILS),
    ...each("use beforeEach afterEach beforeAll afterAll skip fixme fail slow setTimeout"),
  },
  describe: {
    configure: takes(0, "mode timeout retries"),
    ...each("serial parallel skip fixme only", takes(1, DETAILS)),
  },
  testInfo: {
    ...each("title titlePath file tags annotations attachments errors error", property()),
    ...each("status expectedStatus timeout retry repeatEachIndex", property()),
    ...each("workerIndex parallelIndex config project outputDir snapshotSuffix", property()),
    ...each("skip fixme fail slow setTimeout outputPath snapshotPath"),
    attach: takes(1, "body path contentType"),
  },
};
