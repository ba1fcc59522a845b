const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

test.use({ trace: "retain-on-failure", screenshot: "only-on-failure" });

test("passes while a trace is on @seam", ({ page }) => expect(page).toHaveTitle("Shop"));

test("fails on both @seam", ({ page }) => expect(page).toHaveTitle("Other", { timeout: 1 }));
