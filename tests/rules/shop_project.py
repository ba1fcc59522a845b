"""A small shop with a page object and its own harness, set up as docs/writing-rules.md says."""

import re
from pathlib import Path

from click.testing import CliRunner

from migrator.cli import main
from migrator.codemod.planning import PlanOptions, plan
from migrator.codemod.profiles import profile_for
from migrator.project.checkout import Project

REPOSITORY = Path(__file__).parents[2]
GUIDE = (REPOSITORY / "docs/writing-rules.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)
# The guide's examples, by the comment that starts each.
EXAMPLES = {code.split("\n")[0].lstrip("/# "): code.partition("\n")[2] for _, code in BLOCKS}

FIXTURES = """\
import { test as base, expect, type Page } from "@playwright/test";
export { expect };

export class Row {
  constructor(readonly page: Page, readonly name: string) {}
  async remove() { await this.page.getByText(this.name).click(); }
}

export class Shop {
  readonly notice;
  constructor(readonly page: Page) { this.notice = page.getByRole("status"); }
  async add(item: string, { count = 1, timeout = 0 } = {}) {
    await this.page.getByLabel(item).fill(`${count}`, { timeout });
  }
  async open(tab = "home") { await this.page.goto(tab); }
  async pay(method: string) { await this.page.getByText(method).click(); }
  async total() { return Number(await this.page.getByTestId("total").innerText()); }
  async expectNotice(words: string) { await expect(this.notice).toHaveText(words); }
  async confirm() { await this.expectNotice("Paid"); }
  async snapshotReceipt(name: string) { expect(await this.notice.innerText()).toMatchSnapshot(name); }
  async inDialog(steps: () => Promise<void>) { await steps(); }
  async dragToBasket() { await this.notice.dragTo(this.notice); }
}

export const test = base.extend<{ shop: Shop }>({
  shop: async ({ page }, use) => {
    await page.goto("/");
    await use(new Shop(page));
  },
});
"""

HARNESS = """\
const PRICES: Record<string, number> = { tea: 3, cup: 5 };

export async function startShop() {
  let due = 0;
  const notices: string[] = [];
  const later = () => new Promise((resolve) => setTimeout(resolve, 5));
  return {
    notices,
    async addItem(item: string, count: number) {
      await later();
      due += PRICES[item] * count;
      notices.push(`Added ${item}`);
    },
    async checkOut(method: string) {
      await later();
      if (method === "VOUCHER") due = 0;
    },
    total: async () => due,
    stop: later,
  };
}

export type Harness = Awaited<ReturnType<typeof startShop>>;
"""


class Shop:
    def __init__(self, root):
        self.root = root
        self.write("package.json", '{ "type": "module" }')
        self.write("playwright.config.ts", 'export default { testDir: "e2e" };')
        self.write("e2e/fixtures.ts", FIXTURES)
        self.write("test/harness.ts", HARNESS)
        for path in ("migrate.toml", "e2e/cart.spec.ts"):
            self.write(path, EXAMPLES[path])

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def map_calls(self, calls):
        self.write("migrate.toml", f"{self.read('migrate.toml').partition('[calls]')[0]}[calls]\n{calls}\n")

    def use_module(self, code):
        self.edit("migrate.toml", "version = 1", 'version = 1\nrule_modules = ["migrate_rules.py"]')
        self.write("migrate_rules.py", code)

    def plan(self, body, fixtures="shop", **options):
        """Plans one test, whose body starts on line 3."""
        head = 'import { expect, test, Row, Shop } from "./fixtures";'
        self.write("e2e/one.spec.ts", f'{head}\ntest("one", async ({{ {fixtures} }}) => {{\n{body}\n}});\n')
        project = Project.open(self.root, allow_rule_modules=True)
        return plan(profile_for(project), ["e2e/one.spec.ts"], PlanOptions(**options))

    def run(self, *args):
        return CliRunner().invoke(main, [*args, "--root", str(self.root)])


def output(plan):
    assert not plan.errors
    assert not gaps(plan)
    return "".join(file.content for file in plan.files if file.spec)


def gaps(plan):
    return [gap.code for test in plan.tests for gap in test.gaps if gap.blocking]
