"""On a harness, a test whose class fields vitest would set otherwise than Playwright is not migrated."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NEWEST = ROOT / "tests/runtime/ends/newest"
BASE = (
    'class Base { name = "base"; seen = ""; constructor() { (this as any).made = 1; }'
    " set size(n: number) { this.seen = `${n}`; } }\n"
)
# Each is on the line after BASE.
SENSITIVE = [
    "class A extends Base { name: string; }",
    "class A extends Base { made!: number; }",
    "class A extends Base { name: string; constructor() { super(); this.name = this.name ?? 1; } }",
    "class A extends Base { size = 2; }",
    "class A { note?: string; }",
    "class A { title = this.given?.title; constructor(readonly given = { title: 1 }) {} }",
    "class A { n = this.read(); constructor(private given = 1) {} read() { return this.given; } }",
]
ALIKE = [
    "class A extends Base { declare name: string; }",
    'class A extends Base { name = "own"; }',
    'class A extends Base { name: string; constructor() { super(); this.name = "own"; } }',
    "class A { a = 1; b = this.a; read = () => this.given; constructor(private given = 1) {} }",
]
SPEC = """import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";
import { A } from "./helpers/classes";
test("case", async ({ po }) => {
  await po.sendPrompt("hi");
  expect(new A()).toBeDefined();
});
"""
DOM = {"migrate.toml": 'version = 1\n[glue]\ndom = "src/glue.ts"\n', "src/glue.ts": ""}


@pytest.fixture
def gaps(plan_spec):
    def found(code, version="1.58.2", options=None, target="node"):
        files = DOM | {
            "e2e-tests/helpers/classes.ts": f"{BASE}export {code}",
            "node_modules/@playwright/test/package.json": json.dumps({"version": version}),
            "tsconfig.json": json.dumps(
                {"compilerOptions": {"target": "ES2022"} if options is None else options}
            ),
        }
        [test] = plan_spec(SPEC, files=files, target=target).tests
        blocking = [(gap.code, gap.file, gap.line) for gap in test.gaps if gap.blocking]
        assert (test.status == "migrated") == (not blocking)
        return blocking

    return found


GAP = [("class-field", "e2e-tests/helpers/classes.ts", 2)]


@pytest.mark.parametrize("target", ["node", "dom"])
def test_only_a_field_that_can_differ_is_a_gap(gaps, target):
    found = {code: gaps(code, target=target) for code in SENSITIVE + ALIKE}
    assert found == dict.fromkeys(SENSITIVE, GAP) | {code: [] for code in ALIKE}


def test_none_is_where_both_assign(gaps):
    assert gaps(SENSITIVE[0], options={"target": "ES2022", "useDefineForClassFields": False}) == []


def test_a_page_object_may_have_an_unset_field(gaps):
    assert gaps("class A { last?: string; constructor(readonly page?: Page) {} }", target="dom") == []


def printed(folder, *command):
    done = subprocess.run(["node", *command], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(re.findall(r"^FIELDS (\d+) (.*)", done.stdout, re.MULTILINE))


@pytest.mark.release
@pytest.mark.parametrize("options", [{}, {"target": "ES2020"}, {"target": "ES2022"}])
def test_the_gaps_are_where_the_newest_playwright_and_vitest_differ(tmp_path, gaps, options):
    playwright = NEWEST / "node_modules/@playwright/test"
    if not playwright.is_dir():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs `make setup`")
    classes, folder = SENSITIVE + ALIKE, tmp_path / "real"
    shown = 'console.log("FIELDS", {}, JSON.stringify(Object.entries(new A()).sort()));'
    code = BASE + "".join(f"{{ {each}\n{shown.format(at)} }}\n" for at, each in enumerate(classes))
    folder.mkdir()
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    (folder / "a.spec.ts").write_text(code)
    theirs = printed(folder, playwright / "cli.js", "test", "--list", "--pass-with-no-tests")
    vitest = (
        ROOT / "node_modules/vitest/vitest.mjs",
        "run",
        "--passWithNoTests",
        "--disableConsoleIntercept",
    )
    ours = printed(folder, *vitest)
    assert len(theirs) == len(ours) == len(classes)
    version = json.loads((playwright / "package.json").read_text())["version"]
    differing = [each for at, each in enumerate(classes) if theirs[str(at)] != ours[str(at)]]
    assert [each for each in classes if gaps(each, version, options)] == differing
