// Makes ../app a harness app: this mounts its page in the test's process.
import fs from "node:fs";
import { vi } from "vitest";
import * as runtime from "./migrated/support/page/index";
import { PAGE } from "./page.mjs";

export { migratedFrom } from "./migrated/support/page/index";

process.env.ADDED_TOKEN = `${"canary"}-added-2`;

async function page({}, use) {
  const [{ localStorage: items }] = JSON.parse(fs.readFileSync("e2e/.auth/user.json", "utf8")).origins;
  for (const { name, value } of items) localStorage.setItem(name, value);
  vi.stubGlobal("fetch", async () => (document.cookie = `sid=${"canary"}-cookie-1`));
  const [markup, script] = PAGE.split(/<\/?script>/);
  document.body.innerHTML = markup;
  const byId = ["code", "show", "go", "shown"];
  new Function(...byId, script)(...byId.map((id) => document.getElementById(id)));
  await use(runtime.createPage({}));
}

vi.doMock("@playwright/test", () => runtime);
runtime.configure({ testDir: "e2e", overrides: { page } });
