"""A proof with the oldest and the newest Playwright and vitest."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium

pytestmark = [pytest.mark.slow, needs_chromium]

ROOT = Path(__file__).parents[2]
# The newest vitest needs Node 22. The Makefile puts one here.
NEW_NODE = Path(os.environ.get("NEW_NODE_BIN", ROOT / ".tools/node/bin"))
STALE = "e2e/shop.spec.ts-snapshots/stale-linux.txt"
FILES = {
    ".gitignore": "node_modules\n*.log\n",
    "package.json": '{"type": "module"}',
    "vitest.config.ts": 'export default { test: { include: ["tests/**/*.test.ts"] } };',
    "playwright.config.ts": """export default {
  testDir: "e2e",
  updateSnapshots: "all",
  use: { launchOptions: { executablePath: process.env.CHROMIUM, args: ["--user-agent=theirs"] } },
};""",
    "migrate.toml": """profile = "harness"
[harness]
fixture = "shop"
preamble = 'import { harness, note } from "../../src/shop";'
setup = "note();"
[calls]
"shop.total" = "harness.total()"
""",
    "src/shop.ts": """import fs from "node:fs";
export const harness = { total: () => 6 };
export const note = () => fs.appendFileSync("set-ups.log", ".");""",
    "e2e/fixtures.ts": """import { test as base } from "@playwright/test";
class Shop {
  constructor(readonly page) {}
  async total() {
    return this.page.evaluate(() => navigator.userAgent.length);
  }
}
export const test = base.extend({ shop: ({ page }, use) => use(new Shop(page)) });""",
    "e2e/shop.spec.ts": """import { expect } from "@playwright/test";
import { test } from "./fixtures";
test.describe("a block", () => {
  test("agrees", async ({ shop }) => {
    expect(await shop.total()).toBe(6);
  });
  test("has a stale baseline", async ({ shop }) => {
    expect(String(await shop.total())).toMatchSnapshot("stale.txt");
  });
  test("has no baseline", async ({ shop }) => {
    expect(String(await shop.total())).toMatchSnapshot("absent.txt");
  });
});""",
    STALE: "5",
}


@pytest.fixture(scope="module", params=["oldest", "newest"])
def verified(request, tmp_path_factory):
    modules = ROOT / "tests/runtime/ends" / request.param / "node_modules"
    nodes = [NEW_NODE] if request.param == "newest" else []
    if not all(folder.is_dir() for folder in (modules, *nodes)):
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("run `make release-check`")
    root = tmp_path_factory.mktemp("app")
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / "node_modules").symlink_to(modules, target_is_directory=True)
    done = subprocess.run(
        [sys.executable, "-m", "migrator", "e2e", "--verify", "--jobs=1", "--format=json"],
        cwd=root,
        env=os.environ
        | {"CHROMIUM": CHROMIUM, "PATH": os.pathsep.join([*map(str, nodes), os.environ["PATH"]])},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1, done.stdout + done.stderr
    report = json.loads(done.stdout)
    return root, {test["title"].removeprefix("a block > "): test["verify"] for test in report["tests"]}


def test_the_original_is_a_proof(verified):
    verdict = verified[1]["agrees"]
    assert (verdict["state"], verdict["proof"], verdict["steps"]) == ("verified", "original", 1), verdict


def test_originals_write_no_baseline(verified):
    root, verdicts = verified
    assert [verdicts[title]["original"] for title in ("has a stale baseline", "has no baseline")] == [
        "failed"
    ] * 2
    assert {file: file.read_text() for file in (root / STALE).parent.iterdir()} == {root / STALE: "5"}


def test_the_replay_leaves_out_what_will_be_held_back(verified):
    assert len((verified[0] / "set-ups.log").read_text()) == 3 + 1
