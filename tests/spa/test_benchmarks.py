"""The benchmarks still run, on the same tests in both engines. No time is asserted."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium
from projects import migrated

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
CONFIG = {
    "testDir": "e2e",
    "use": {"baseURL": "http://127.0.0.1:5391", "launchOptions": {"executablePath": CHROMIUM}},
    "projects": [{"name": "desktop"}],
}
FILES = {
    "package.json": '{"type": "module"}',
    "index.html": '<h1></h1><script type="module" src="/src/main.js"></script>',
    "src/main.js": 'document.querySelector("h1").textContent = import.meta.env.MODE;',
    "vite.config.mjs": "export default {};",
    "playwright.config.ts": f"export default {json.dumps(CONFIG)};",
    "e2e/mode.spec.ts": """import { expect, test } from "@playwright/test";
test("is built", async ({ page }) => {
  await page.goto("/");
  await expect(page.locator("h1")).toHaveText("production", { timeout: 2000 });
});
""",
}


@pytest.fixture
def app(tmp_path):
    return migrated(tmp_path, FILES, "e2e")


def engines(app, *options):
    command = [sys.executable, ROOT / "benchmarks/engines.py", app, "--cache=warm", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False)


@needs_chromium
def test_both_engines_run_the_production_build(app):
    run = engines(app, "--mode=production")
    rows = [line.strip("| ").split(" | ")[:4] for line in run.stdout.splitlines()[2:]]
    assert rows == [[engine, "production", "warm", "1"] for engine in ("browser", "emulator")], run.stderr


def test_a_run_with_a_failure_gives_no_time(app):
    run = engines(app, "--mode=development", "--engine=emulator")
    assert (run.returncode, run.stdout.splitlines()[2:]) == (1, [])
    assert "Not every test passed on the emulator" in run.stderr
