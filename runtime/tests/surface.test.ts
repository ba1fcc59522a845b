// @vitest-environment happy-dom
/** Keeps api.json, which the planner reads, true to the code. `vitest -u` rewrites it. */

import { expect, it } from "vitest";
import { surface } from "../src/api/supported-api";
import { locatorMatchers, pageMatchers } from "../src/vitest/web-assertions";
import { createPage, expect as pageExpect, test } from "../src/vitest/index";
import { TestInfo } from "../src/vitest/test-info";

function membersOf(object: object): string[] {
  const names = [];
  for (
    let owner = object;
    owner && owner !== Object.prototype && owner !== Function.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    names.push(...Object.getOwnPropertyNames(owner));
  }
  return names;
}

async function samples(): Promise<Record<string, object>> {
  const page = createPage();
  document.body.innerHTML = "<input type=file>";
  let dialog = {};
  page.on("dialog", (opened) => (dialog = opened).dismiss());
  window.alert();
  const filechooser = page.waitForEvent("filechooser");
  await page.locator("input").click();
  return {
    page,
    dialog,
    test,
    fileChooser: (await filechooser) as object,
    locator: page.locator("input"),
    element: await page.locator("input").elementHandle(),
    keyboard: page.keyboard,
    context: page.context(),
    expect: pageExpect,
    describe: test.describe,
    testInfo: new TestInfo("a.spec.ts", ["a"], 0),
  };
}

it("api.json is the runtime's own table", async () => {
  const kinds = Object.entries(surface).map(([kind, members]) => {
    const lines = Object.entries(members).map(
      ([name, member]) => `    "${name}": ${JSON.stringify(member)}`,
    );
    return `  "${kind}": {\n${lines.join(",\n")}\n  }`;
  });
  await expect(`{\n${kinds.join(",\n")}\n}\n`).toMatchFileSnapshot("../src/vitest/api.json");
});

it("every listed member exists", async () => {
  const objects = await samples();
  expect([...Object.keys(objects), "matcher"].sort()).toEqual(Object.keys(surface).sort());
  for (const [kind, object] of Object.entries(objects)) {
    expect(membersOf(object), kind).toEqual(expect.arrayContaining(Object.keys(surface[kind])));
  }
});

it("every listed matcher exists, and every web-first matcher is listed", () => {
  const web = Object.keys({ ...locatorMatchers, ...pageMatchers });
  const own = ["not", "resolves", "rejects", "toPass", "toBeOK"];
  const listed = Object.keys(surface.matcher);
  expect(listed).toEqual(expect.arrayContaining(web));
  expect(listed.filter((name) => ![...web, ...own].includes(name) && !(name in expect(0)))).toEqual(
    [],
  );
});
