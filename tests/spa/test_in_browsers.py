"""playwright.migrated.config.ts: Playwright itself runs the migrated files."""

import json
import subprocess

import pytest
from chromium import CHROMIUM, needs_chromium
from projects import migrated

pytestmark = pytest.mark.slow

MIGRATED = "--config=playwright.migrated.config.ts"
HEAD = 'import { expect, test } from "@playwright/test";\n'

CONFIG = """
export default {
  testDir: "qa/specs",
  workers: 1,
  globalSetup: "./qa/start.ts",
  snapshotPathTemplate: "qa/baselines/{testFilePath}/{arg}-{projectName}{ext}",
  webServer: { command: "node qa/serve.cjs", wait: { stdout: /ready/ } },
  projects: [
    { name: "desktop", dependencies: ["login"], testIgnore: "help.*", grep: /cart\\.spec/ },
    { name: "phone", dependencies: ["desktop"], testMatch: /cart|help/ },
    { name: "login", testMatch: "*.setup.ts", teardown: "logout" },
    { name: "logout", testDir: "qa/after" },
  ],
};
"""
CART = """
import { total } from "@qa/total";

test("sums", async ({}, info) => {
  expect(total).toMatchSnapshot("total.txt");
  expect(info.project.testDir).toMatch(/specs$/);
  expect(process.env.STARTED).toBe("yes");
});
"""
FILES = {
    "index.html": "",
    "vite.config.mjs": "export default {};",
    "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@qa/*": ["qa/lib/*"]}}}',
    "playwright.config.ts": CONFIG,
    "qa/start.ts": 'export default () => { process.env.STARTED = "yes"; };',
    "qa/serve.cjs": 'console.log("ready"); setInterval(() => {}, 1000);',
    "qa/lib/total.ts": 'export const total: string = "24";',
    "qa/specs/login.setup.ts": HEAD + 'test("logs in", () => {});',
    "qa/after/logout.spec.ts": HEAD + 'test("logs out", () => {});',
    "qa/specs/it's (a)/cart.spec.ts": HEAD + CART,
    "qa/specs/help.spec.ts": HEAD + 'test("helps", () => { expect(1).toBe(1); });',
    "qa/baselines/it's (a)/cart.spec.ts/total-desktop.txt": "24",
    "qa/baselines/it's (a)/cart.spec.ts/total-phone.txt": "24",
}


def playwright(root, *args):
    """The outcome of each test, by project and title."""
    command = ["node", "node_modules/@playwright/test/cli.js", "test", "--reporter=json", *args]
    run = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=300)
    assert run.stdout.startswith("{"), run.stdout + run.stderr
    report = json.loads(run.stdout)
    assert report["errors"] == []
    specs = [spec for file in report["suites"] for spec in file["specs"]]
    return {(test["projectName"], spec["title"]): test["status"] for spec in specs for test in spec["tests"]}


def test_each_project_runs_its_files_against_the_original_baselines(tmp_path):
    specs = ["qa/specs/it's (a)/cart.spec.ts", "qa/specs/help.spec.ts"]
    root = migrated(tmp_path, {**FILES, "package.json": '{"type": "commonjs"}'}, *specs)
    (root / specs[1]).unlink()
    (root / "qa/baselines/it's (a)/cart.spec.ts/total-phone.txt").write_text("25")
    assert playwright(root, MIGRATED) == {
        ("login", "logs in"): "expected",
        ("desktop (specs)", "sums"): "expected",
        ("desktop", "sums"): "expected",
        ("phone", "helps"): "expected",
        ("phone", "sums"): "unexpected",
        ("logout", "logs out"): "expected",
    }
    assert len(list(root.glob("[mq]*/**/*.txt"))) == 2


COVERED = """
test("buys", async ({ page }) => {
  const body = `<button>Buy</button><div style="position: fixed; inset: ${process.env.INSET}"></div>`;
  await page.route("**", (route) => route.fulfill({ body, contentType: "text/html" }));
  await page.goto("http://localhost/");
  await page.getByRole("button").click({ timeout: process.env.INSET === "0" ? 500 : 0 });
  await expect(page.getByRole("button")).toMatchAriaSnapshot({ name: "buy.aria.yml" });
});
"""


@needs_chromium
def test_a_browser_sees_a_covered_button_and_the_own_config_runs_no_migrated_test(tmp_path, monkeypatch):
    use = json.dumps({"launchOptions": {"executablePath": CHROMIUM}})
    files = {
        "package.json": '{"type": "module"}',
        "index.html": "",
        "vite.config.ts": "export default {};",
        "playwright.config.js": f'export default {{ testMatch: "buy.*.ts", use: {use} }};',
        "e2e/buy.spec.ts": HEAD + COVERED,
        "e2e/buy.spec.ts-snapshots/buy.aria.yml": '- button "Buy"\n',
    }
    root = migrated(tmp_path, files, "e2e/buy.spec.ts")
    (root / "e2e/buy.spec.ts").unlink()
    assert playwright(root) == {("", "buys"): "skipped"}
    monkeypatch.setenv("INSET", "50%")
    assert playwright(root, MIGRATED, "--trace=on") == {("", "buys"): "expected"}
    assert list(root.glob("test-results/*/trace.zip"))
    monkeypatch.setenv("INSET", "0")
    assert playwright(root, MIGRATED) == {("", "buys"): "unexpected"}
