import fs from "node:fs";
import { expect, test } from "./fixtures";

// Put together here, so that a search for the word finds only leaks.
const secret = (rest: string) => `can${"ary"}-${rest}`;

test("names a password before any field has it", () => {
  expect(secret('typed 3 "&é')).toBe("");
});

test("signs in", async ({ page }) => {
  await page.getByLabel("Your code").fill(process.env.E2E_PASSWORD!);
  await page.getByRole("button").click();
  await expect(page.getByRole("status")).toContainText(process.env.E2E_PASSWORD!);
});

test("fails with secrets on the page", async ({ page }) => {
  await page.getByText("Show").click();
  await page.getByLabel("Your code").focus();
  await page.keyboard.type(secret('typed 3 "&é'));
  await page.getByRole("button").click();
  await expect(page.getByRole("status")).toContainText("sid");
  // Long enough for the call log to quote the element, whose text Playwright truncates inside the cookie.
  await expect(page.getByRole("status")).toHaveText("nothing", { timeout: 500 });
});

test("fails in a request", async ({ request }) => {
  await request.post("/login");
  expect((await (await request.post("/token")).json()).accessToken).toBeTruthy();
  await request.get("/hang-up", { headers: { authorization: `Bearer ${secret("bearer-4")}` } });
});

test("fails with variables", () => {
  expect([process.env.ADDED_TOKEN, fs.readFileSync("e2e/.env.local", "utf8")].join()).toBe("");
});
