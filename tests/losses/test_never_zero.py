"""Each spec that Playwright would run gives entries, or an error with the cause."""

import pytest
from loss_cases import lay, migrate, playwright_tests

from migrator.codemod.planning import PlanOptions, plan
from migrator.codemod.profiles import profile_for
from migrator.codemod.reader.spec_paths import find_specs
from migrator.codemod.reader.specs import Reader
from migrator.codemod.reader.values import NotConstant
from migrator.project.checkout import Project

HEAD = 'import { test, expect } from "@playwright/test";\n'
TESTS = f"""{HEAD}test("plain", () => {{}});
test("tagged", {{ tag: ["@slow"] }}, () => {{}});
test.describe("group", {{ tag: "@phone" }}, () => {{ test("inner", () => {{}}); }});
"""
# Each project has a folder of its own, so that one listing judges them all.
CONFIG = r"""import { defineConfig } from "@playwright/test";
export default defineConfig({
  testDir: "./suites", testIgnore: "**/old/**", tag: "@all",
  projects: [
    { name: "unset", testDir: undefined, testIgnore: undefined, testMatch: "unset/**/*.spec.ts" },
    { name: "absolute", testMatch: /\/shop\/qa\/suites\/absolute\/a\./ },
    { name: "anchored", testMatch: /^\/(suites\/)?anchored/ },
    { name: "built", testMatch: new RegExp("BUILT/a", "i") },
    { name: "inverted", testDir: "suites/inverted",
      grepInvert: [/@slow/, /^inverted inverted\/b.* @all plain$/] },
    { name: "grep", testDir: "suites/grep" },
    { name: "ignoring", testDir: "suites/ignoring", respectGitIgnore: true },
    { name: "given", testDir: "suites/given" },
  ],
}, { projects: [{ name: "grep", grep: /group @phone inner/ }, { name: "added", testDir: "../more" }] });
"""
FOLDERS = ["unset", "absolute", "anchored", "built", "inverted", "grep", "ignoring", "given"]
FILES = ["a", "b", "old/a", "gen/a", "gen/kept", "deep/gen/a", "deep/c", "deep/d"]
IGNORED = "# generated\ngen/\n!gen/kept.spec.ts\nc.spec.ts\n/d.spec.ts\n"


def report_of(root, spec, *, code=0, **files):
    lay(root, files={"e2e/a.spec.ts": spec} | {f"e2e/{name}.ts": text for name, text in files.items()})
    return migrate(root, "e2e", "--dry-run", code=code)


@pytest.mark.slow
def test_our_choice_of_specs_and_tests_is_playwrights(tmp_path):
    files = {f"qa/suites/{folder}/{file}.spec.ts": TESTS for folder in FOLDERS for file in FILES}
    files |= {f"qa/suites/{folder}/.gitignore": IGNORED for folder in ("ignoring", "given")}
    files |= {"qa/playwright.config.ts": CONFIG, "qa/.gitignore": "b.spec.ts", "more/a.spec.ts": TESTS}
    root = lay(tmp_path / "shop", files=files)
    (root / "playwright.config.ts").unlink()
    report = migrate(root, ".", "--dry-run")
    listed = playwright_tests(root)
    assert {(test["spec"], test["title"]) for test in report["tests"]} == listed
    assert {spec.split("/")[2] for spec, _ in listed if spec.startswith("qa")} == {*FOLDERS} - {"anchored"}
    (output,) = (file["content"] for file in report["files"] if file["spec"] == "qa/suites/grep/a.spec.ts")
    assert "inner" in output and "tagged" not in output
    notice = "qa/suites/grep/a.spec.ts: Playwright's config excludes 2 of its tests from migration."
    assert notice in report["notices"]


@pytest.mark.slow
def test_verify_adds_the_tests_that_only_playwright_finds(tmp_path):
    hidden = f"""{HEAD}for (const name of "a b".match(/\\w/g)) test(`case ${{name}}`, () => {{}});
class Cases {{ static {{ test("in a class", () => {{}}); }} }}"""
    files = {
        "playwright.config.ts": 'export default { testMatch: process.env.UNSET ?? "*.{spec,e2e}.ts" };',
        "e2e/a.spec.ts": hidden,
        "e2e/b.e2e.ts": f'{HEAD}test("by its name", () => {{}});',
        "other/c.spec.ts": TESTS,
    }
    report = migrate(lay(tmp_path, files=files), "e2e", "--verify")
    assert {test["title"]: (test["status"], test["gaps"][0]["code"]) for test in report["tests"]} == {
        "case a": ("blocked", "dynamic-tests"),
        "case b": ("blocked", "dynamic-tests"),
        "in a class": ("blocked", "test-not-read"),
        "by its name": ("blocked", "test-not-read"),
    }


@pytest.mark.parametrize(
    ("spec", "line", "cause"),
    [
        (f'{HEAD}// test("a", () => {{}});', 0, "nothing calls Playwright's `test`"),
        ('import { test } from "vitest";\ntest("a", () => {});', 0, "the file imports vitest"),
        ('import { scenario } from "bdd";\nscenario("a", () => {});', 2, "`scenario` could not be traced"),
        ('import { runAll } from "bdd";\nrunAll("./features");', 2, "cannot follow `bdd.runAll`"),
        (f'{TESTS}globalThis.check("b", async ({{ page }}) => {{}});', 5, "`globalThis.check` could not be"),
        (f'{TESTS}test.describe("b", globalThis.cases);', 5, "known only at run time"),
        (f'import "./absent";\n{TESTS}', 1, 'cannot find the imported module "./absent"'),
        (
            'import { test } from "#absent";\ntest("a", () => {});',
            1,
            'cannot find the imported module "#absent"',
        ),
    ],
)
def test_a_spec_whose_tests_are_not_found_says_why(tmp_path, spec, line, cause):
    (error,) = report_of(tmp_path, spec, code=2)["errors"]
    assert (error["file"], error["line"]) == ("e2e/a.spec.ts", line)
    assert cause in error["message"]


def test_python_specs_are_said_not_to_be_read(tmp_path):
    python = "from playwright.sync_api import Page\n"
    root = lay(
        tmp_path, files={"py/test_cart.py": python, "e2e/cart_test.py": python, "e2e/a.spec.ts": TESTS}
    )
    for path in ("py", "py/test_cart.py"):
        assert "Python specs are not read" in migrate(root, path, "--dry-run", code=2)["errors"][0]["message"]
    assert "Python specs are not read" in migrate(root, "e2e", "--dry-run")["notices"][0]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("e2e_test_cart.py", "from helpers import run\n"),
        ("cart.py", "\ufeffimport playwright.async_api\r\n"),
        ("checks/корзина.py", "async def test_корзина(\n\tpage,\n): ...\n"),
    ],
)
def test_python_specs_are_told_whatever_their_names(tmp_path, name, code):
    others = {"py/a.py": "print(1)", "py/.venv/lib/site-packages/a.py": "import playwright"}
    root = lay(tmp_path, files={f"py/{name}": code, **others})
    (error,) = migrate(root, "py", "--dry-run", code=2)["errors"]
    assert f"Python tests, such as py/{name}:" in error["message"]


@pytest.mark.parametrize(
    "step", ["a = [...a, ...a]", "a = a.concat(a)", "a.push(...a)", "a = [1, 2].flatMap(() => a)"]
)
def test_a_doubling_array_is_a_gap(tmp_path, step):
    loop = f"let a = [1]; for (let i = 0; i < 60; i++) {step};"
    spec = f'{HEAD}test("big", () => {{\n{loop}\nexpect(a).toBeTruthy(); }});\ntest("small", () => {{}});'
    big, small = report_of(tmp_path, spec)["tests"]
    assert (big["gaps"][0]["code"], big["gaps"][0]["line"], small["status"]) == (
        "value-too-large",
        3,
        "migrated",
    )


def test_data_that_holds_one_part_many_times_is_not_written_out(tmp_path):
    spec = f"""{HEAD}let a = [1], s = "aa";
for (let i = 0; i < 60; i++) {{ a = [a, a]; s = s.replaceAll("a", s); }}
const loop = []; loop.push(loop);
for (const each of [a, s, loop]) test(`${{each}} ${{JSON.stringify(each)}}`, () => {{}});"""
    assert [test["gaps"][0]["code"] for test in report_of(tmp_path, spec)["tests"]] == ["dynamic-tests"] * 3


def test_an_option_takes_its_value_from_the_configuration(tmp_path):
    files = {
        "playwright.config.ts": """export default { testDir: "e2e", use: { price: 2, count: 3, fixed: 9 },
          projects: [{ name: "one", use: { price: 5 } }] };""",
        "e2e/a.spec.ts": """import { test as base, expect } from "@playwright/test";
const test = base.extend({ price: [1, { option: true }], count: [1, { option: true }], fixed: 1 });
test("t", ({ price, count, fixed }) => { expect(price * count * fixed).toBe(15); });""",
    }
    (test,) = Reader(Project.open(lay(tmp_path, files=files))).read("e2e/a.spec.ts").tests
    assert {name: run.value for name, run in test.fixtures.items()} == {"price": 5, "count": 3, "fixed": 1}


def baseline(root, config, path="playwright.config.ts"):
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_text(f"export default {config};")
    config = Reader(Project.open(root)).playwright
    return config.snapshot_path("qa/e2e/cart/a.spec.ts", "total", ".txt", ("the cart", "adds up!"))


@pytest.mark.parametrize(
    ("template", "path"),
    [
        (
            "{testDir}/{testFilePath}/{testName}/{arg}{ext}",
            "qa/e2e/cart/a.spec.ts/the-cart-adds-up-/total.txt",
        ),
        ("shots{/projectName}/{testFileBaseName}{-platform}{ext}", "qa/shots/a.spec-linux.txt"),
        ("{snapshotDir}/{testFileDir}/{testFileName}{_arg}", "qa/e2e/cart/a.spec.ts_total"),
    ],
)
def test_the_tokens_of_a_snapshot_path(tmp_path, template, path):
    config = (
        f'{{ testDir: "e2e", snapshotPathTemplate: "{template}", ...(process.env.CI && {{ retries: 2 }}) }}'
    )
    assert baseline(tmp_path, config, "qa/playwright.config.ts") == path


@pytest.mark.parametrize(
    "config",
    [
        '{ snapshotPathTemplate: "{testDir}/{browserName}/{arg}{ext}" }',
        "{ snapshotPathTemplate: process.env.TEMPLATE }",
        "{ snapshotDir: process.env.SHOTS ?? 'shots' }",
        "{ projects: [{ name: process.env.NAME }] }",
        '{ ...require("preset")() }',
    ],
)
def test_a_snapshot_path_is_never_guessed(tmp_path, config):
    with pytest.raises(NotConstant):
        baseline(tmp_path, config)


def test_the_baseline_under_a_tests_name_is_found(tmp_path):
    project = Project.open(lay(tmp_path, "baseline-not-found-verifies"))
    (test,) = plan(profile_for(project), find_specs(project, [tmp_path]).specs, PlanOptions()).tests
    assert (tmp_path / test.baselines[0].path).read_text().strip() == "99"
