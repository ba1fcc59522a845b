import { stripVTControlCharacters } from "node:util";
import { expect, test, type Page } from "@playwright/test";
import { briefly, passes, rejects } from "./case";

const HTML = `<p id=a class="big red" title="Tip"> Hello\n <b>world</b><i hidden>!</i></p><ul><li>one</li><li>two</li><li>three</li></ul>
  <input id=i value=abc aria-label=Name aria-description=Help><input id=c type=checkbox checked><button disabled>Go</button><div id=e></div>
  <script>document.title = "My  page"</script>`;

type Assert = (page: Page) => Promise<void>;
const holds = (title: string, assert: Assert): void => passes(title, HTML, assert);
const fails = (title: string, assert: Assert): void => rejects(title, "failed", HTML, assert);

holds("toBeVisible and toBeHidden", async (page) => {
  await expect(page.locator("#a")).toBeVisible();
  await expect(page.locator("#a")).not.toBeHidden();
  await expect(page.locator("i")).toBeVisible({ visible: false });
});
holds("a missing element is hidden and detached", async (page) => {
  await expect(page.locator("nav")).toBeHidden();
  await expect(page.locator("nav")).not.toBeVisible();
  await expect(page.locator("nav")).not.toBeAttached();
  await expect(page.locator("nav")).toBeAttached({ attached: false });
  await expect(page.locator("nav")).toHaveCount(0);
});
holds("states", async (page) => {
  await expect(page.locator("button")).toBeDisabled();
  await expect(page.locator("#i")).toBeEnabled();
  await expect(page.locator("#i")).toBeEditable();
  await expect(page.locator("#c")).toBeChecked();
  await expect(page.locator("#c")).not.toBeChecked({ indeterminate: true });
  await expect(page.locator("#e")).toBeEmpty();
  await expect(page.locator("#i")).not.toBeFocused();
});
holds("toHaveText normalises space and counts hidden text", (page) =>
  expect(page.locator("#a")).toHaveText("Hello world!"),
);
holds("toHaveText with innerText, in any case", (page) =>
  expect(page.locator("#a")).toHaveText("hello WORLD", { useInnerText: true, ignoreCase: true }),
);
holds("toHaveText gives a pattern the raw text", (page) =>
  expect(page.locator("#a")).toHaveText(/^ Hello\n world/),
);
holds("toHaveText with a list", (page) =>
  expect(page.locator("li")).toHaveText(["one", /tw/, "three"]),
);
holds("toContainText with part of a list", (page) =>
  expect(page.locator("li")).toContainText(["on", "thr"]),
);
holds("toHaveAttribute", async (page) => {
  await expect(page.locator("#a")).toHaveAttribute("title");
  await expect(page.locator("#a")).toHaveAttribute("title", "tip", { ignoreCase: true });
  await expect(page.locator("#a")).not.toHaveAttribute("lang", /.*/);
  await expect(page.locator("#a")).not.toHaveAttribute("lang", briefly);
});
holds("value matchers take pages, locators and handles", async (page) => {
  expect(page).toBeDefined();
  expect(page.locator("nav")).toBeTruthy();
  expect(await page.$("p")).not.toBeNull();
});
holds("classes", async (page) => {
  await expect(page.locator("#a")).toHaveClass("big red");
  await expect(page.locator("#a")).toHaveClass(/red/);
  await expect(page.locator("#a")).toContainClass("red big");
});
holds("value, id, property and accessibility", async (page) => {
  const input = page.locator("#i");
  await expect(input).toHaveValue(/^ab/);
  await expect(input).toHaveId("i");
  await expect(input).toHaveJSProperty("validity.valid", true);
  await expect(input).toHaveRole("textbox");
  await expect(input).toHaveAccessibleName("Name");
  await expect(input).toHaveAccessibleDescription("Help");
});
holds("title and URL", async (page) => {
  await expect(page).toHaveTitle("My page");
  await expect(page).toHaveURL("about:blank");
  await expect(page).toHaveURL((url) => url.protocol === "about:");
  await expect(page).not.toHaveURL(/next/);
});
passes(
  "a matcher waits",
  `<p>old</p><script>later(() => $("p").textContent = "new")</script>`,
  (page) => expect(page.locator("p")).toHaveText("new"),
);
passes(
  "a negated matcher waits",
  `<p>old</p><script>later(() => $("p").remove())</script>`,
  (page) => expect(page.locator("p")).not.toBeVisible(),
);

fails("toBeVisible on a missing element", (page) =>
  expect(page.locator("nav")).toBeVisible(briefly),
);
fails("not.toBeVisible on a visible element", (page) =>
  expect(page.locator("#a")).not.toBeVisible(briefly),
);
fails("not.toBeHidden on a missing element", (page) =>
  expect(page.locator("nav")).not.toBeHidden(briefly),
);
fails("not.toHaveText on a missing element", (page) =>
  expect(page.locator("nav")).not.toHaveText("x", briefly),
);
fails("not.toContainText on a missing element", (page) =>
  expect(page.locator("nav")).not.toContainText("x", briefly),
);
fails("not.toBeEnabled on a missing element", (page) =>
  expect(page.locator("nav")).not.toBeEnabled(briefly),
);
fails("not.toHaveAttribute on a missing element", (page) =>
  expect(page.locator("nav")).not.toHaveAttribute("x", briefly),
);
fails("toHaveText on part of the text", (page) =>
  expect(page.locator("#a")).toHaveText("Hello", briefly),
);
fails("toContainText in another case", (page) =>
  expect(page.locator("#a")).toContainText("hello", briefly),
);
fails("toHaveText on part of a list", (page) =>
  expect(page.locator("li")).toHaveText(["one", "two"], briefly),
);
fails("toContainText out of order", (page) =>
  expect(page.locator("li")).toContainText(["two", "one"], briefly),
);
fails("toHaveClass on one of two classes", (page) =>
  expect(page.locator("#a")).toHaveClass("red", briefly),
);
fails("toHaveCount", (page) => expect(page.locator("li")).toHaveCount(2, briefly));
fails("toHaveValue", (page) => expect(page.locator("#i")).toHaveValue("ab", briefly));
fails("toHaveJSProperty", (page) =>
  expect(page.locator("#i")).toHaveJSProperty("value.length", 4, briefly),
);
fails("toBeEnabled", (page) => expect(page.locator("button")).toBeEnabled(briefly));
fails("toHaveURL on part of the URL", (page) => expect(page).toHaveURL("about:bl", briefly));
fails("a configured timeout", (page) =>
  expect.configure(briefly)(page.locator("nav")).toBeAttached(),
);
rejects("a matcher on three matches", "strict mode violation", HTML, (page) =>
  expect(page.locator("li")).toBeVisible(),
);
rejects("a negated matcher on three matches", "strict mode violation", HTML, (page) =>
  expect(page.locator("li")).not.toBeVisible(),
);
rejects("toHaveValue on a paragraph", /Not an input element|not an <input>/, HTML, (page) =>
  expect(page.locator("#a")).not.toHaveValue("x"),
);
rejects("with the test's own message", "no menu", HTML, (page) =>
  expect(page.locator("nav"), "no menu").toBeVisible(briefly),
);

rejects("a web-first matcher in a poll", "does not support", HTML, async (page) =>
  (
    expect.poll(() => page.locator("#a")) as never as { toBeVisible(): Promise<void> }
  ).toBeVisible(),
);

passes("a failure gives the test's line, the locator and both values", HTML, async (page) => {
  const failures = [
    () => expect(page.getByRole("button")).toHaveAttribute("disabled", "no", briefly),
    () => page.locator("nav").press("a", briefly),
    () => page.click("nav", briefly),
    () => page.locator("li").isVisible(),
  ];
  const errors: Error[] = [];
  for (const fail of failures) await fail().catch((error) => errors.push(error));
  expect(errors.map(({ stack }) => stack?.match(/^ +at .*/m)?.[0])).toEqual(
    failures.map(() => expect.stringContaining("matchers.spec.ts")),
  );
  expect(stripVTControlCharacters(errors[0].message)).toMatch(
    /failed\n\nLocator: +getByRole\('button'\)\nExpected: "no"\nReceived: ""\nTimeout: +300ms/,
  );
});

test("not.toPass waits for a failure", async () => {
  let count = 0;
  await expect(() => expect(++count).toBeLessThan(3)).not.toPass({ intervals: [1] });
  expect(count).toBe(3);
  await expect(expect(() => {}).not.toPass(briefly)).rejects.toThrow();
});

test("value matchers", async () => {
  expect({ a: 1, b: undefined }).toEqual({ a: expect.any(Number) });
  expect({ a: 1, b: undefined }).not.toStrictEqual({ a: 1 });
  expect({ a: { b: [1, 2] }, c: 3 }).toMatchObject({ a: { b: expect.arrayContaining([2]) } });
  expect({ a: { b: [1] } }).toHaveProperty("a.b", [1]);
  expect(new Set([1])).toContain(1);
  expect(new Set([{ a: 1 }])).toContainEqual({ a: 1 });
  expect("a.c").toMatch("a.c");
  expect("abc").not.toMatch("a.c");
  expect(0.1 + 0.2).toBeCloseTo(0.3);
  expect(() => JSON.parse("{")).toThrow("");
  expect(() => {
    throw new TypeError("a.b");
  }).toThrow(new Error("a.b"));
  await expect(Promise.resolve(1)).resolves.not.toBe(2);
  await expect(Promise.reject(new Error("x"))).rejects.toBeInstanceOf(Error);
});

const WRONG: Record<string, () => unknown> = {
  "toBe on equal objects": () => expect({}).toBe({}),
  "toContain on an equal object": () => expect([{}]).toContain({}),
  "toContain with a number in a string": () => expect("a1").toContain(1),
  "not.toContain on null": () => expect(null).not.toContain("x"),
  "not.toContain on a number": () => expect(5).not.toContain(1),
  "not.toMatch on undefined": () => expect(undefined).not.toMatch(/x/),
  "toHaveLength on a set": () => expect(new Set([1])).toHaveLength(1),
  "not.toHaveProperty on null": () => expect(null).not.toHaveProperty("x"),
  "not.toMatchObject on null": () => expect(null).not.toMatchObject({}),
  "toBeGreaterThan on a string": () => expect("2").toBeGreaterThan(1),
  "resolves on a rejection": () =>
    expect(Promise.reject<number>(new Error("x"))).resolves.toBeUndefined(),
  "rejects on a result": () => expect(Promise.resolve()).rejects.toBeUndefined(),
  "a poll that never holds": () => expect.poll(() => 1, briefly).toBe(2),
  "a poll whose function throws": () => expect.poll(() => JSON.parse("{")).not.toBe(1),
  "toPass on a block that keeps failing": () => expect(() => expect(1).toBe(2)).toPass(briefly),
  "toPass on a block that hangs": () => expect(() => new Promise(() => {})).toPass(briefly),
};
for (const [title, assert] of Object.entries(WRONG)) {
  test(`rejects ${title}`, () => expect((async () => assert())()).rejects.toThrow());
}

test("poll and toPass repeat", async () => {
  let count = 0;
  await expect.poll(async () => ++count, { intervals: [1] }).toBeGreaterThan(2);
  await expect(() => expect(++count).toBe(6)).toPass({ intervals: [1] });
  expect(count).toBe(6);
});
