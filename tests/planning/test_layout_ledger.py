"""What depends on layout is not plain `exact` on the emulator."""

import pytest

from migrator.codemod.planning import PlanOptions, plan
from migrator.codemod.profiles import profile_for
from migrator.project.checkout import Project

PAGE_OBJECT = """import { expect } from "@playwright/test";
export class Cart {
  constructor(readonly page) {}
  async pay() { await this.page.locator("a").click(); await this.page.locator("b").hover(); }
  async isOpen() { await expect(this.page.locator("a")).toBeVisible(); }
  async isEmpty() { await expect(this.page.locator("li")).toHaveCount(0); }
}
"""
# Each line of the test, and how the ledger has it.
STEPS = {
    "await page.title();": "",
    "await item.click();": "action",
    'await page.fill("input", "x");': "action",
    'await item.press("Enter");': "",
    "await item.waitFor();": "action",
    'await item.waitFor({ state: "attached" });': "",
    "await expect(item).toBeVisible();": "layout",
    "await expect(item).not.toBeHidden();": "layout",
    'await expect(item).toHaveText(":visible");': "plain",
    'await expect(page.locator("li:visible").first()).toHaveText("a");': "layout",
    "await expect(item.filter({ visible: true })).toHaveCount(1);": "layout",
    "expect(await item.isVisible()).toBe(true);": "layout action",
    "await expect.poll(() => item.isVisible()).toBe(true);": "layout action",
    "new Map().clear();": "",
    "await cart.pay();": "action",
    "await cart.isOpen();": "layout",
    "await cart.isEmpty();": "plain",
    'await test.step("s", () => item.check());': "action",
}
HEAD = """import { expect, test } from "@playwright/test";
import { Cart } from "./cart";
test("t", async ({ page }) => {
const cart = new Cart(page), item = page.locator("li");
"""


@pytest.mark.parametrize("exact", [False, True])
def test_marks_assertions_and_actions_and_still_migrates(tmp_path, exact):
    files = {
        "migrate.toml": 'profile = "chat-flow"\nglue.dom = "glue.ts"\n',
        "package.json": "{}",
        "cart.ts": PAGE_OBJECT,
        "a.spec.ts": HEAD + "\n".join(STEPS) + "\n});\n",
    }
    for path, text in files.items():
        (tmp_path / path).write_text(text)
    [test] = plan(profile_for(Project.open(tmp_path)), ["a.spec.ts"], PlanOptions("dom", exact=exact)).tests
    assert (test.status, {check.fidelity for check in test.assertions}) == ("migrated", {"exact"})
    assert all(bool(check.note) == check.layout for check in test.assertions)
    assert {action.file for action in test.layout_actions} == {"a.spec.ts"}
    marks = [(check.line, "layout" if check.layout else "plain") for check in test.assertions]
    marks += [(action.line, "action") for action in test.layout_actions]
    lines = enumerate(STEPS, HEAD.count("\n") + 1)
    assert {step: " ".join(mark for at, mark in marks if at == line) for line, step in lines} == STEPS
