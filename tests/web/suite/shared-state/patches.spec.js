const { test, expect } = require("@playwright/test");
const { engineOf } = require("../fixtures");

test("wraps newContext and goto", async ({ browser }) => {
  const calls = [];
  for (const [name, owner] of [
    ["newContext", () => browser],
    ["goto", () => browser.newPage()],
  ]) {
    const object = await owner();
    const method = object[name].bind(object);
    object[name] = (...args) => (calls.push(name), method(...args));
    if (name === "goto") await object.goto("/").then(() => engineOf(object));
  }
  expect(calls).toEqual(["newContext", "goto"]);
});

test("lacks its snapshot", ({ page }) => {
  engineOf(page);
  expect("text").toMatchSnapshot("missing.txt");
});
