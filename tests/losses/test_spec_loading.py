"""The reader sees all that loading a spec declares. Playwright's own list is the judge."""

import json

import pytest
from loss_cases import lay, migrate, playwright_tests

PLAYWRIGHT = 'import { test, expect } from "@playwright/test";\n'
HOOK = 'test.afterEach(async ({ page }) => { await expect(page.getByText("hook")).toBeVisible(); });\n'


def own(title="own", name="test"):
    return f'{name}("{title}", async () => {{}});\n'


def declaring(title):
    return f"{PLAYWRIGHT}export const value = 1;\nexport type Shape = number;\n{own(title)}"


# A spec's name, what it begins with, and the file of that name under lib/.
WAYS = {
    "bare": ('import "./lib/bare";', declaring("bare")),
    "named": ('import { value } from "./lib/named"; value;', declaring("named")),
    "unused": ('import { value } from "./lib/unused"; // value', declaring("dropped by TypeScript")),
    "typed": (
        'import { Shape, value } from "./lib/typed"; let a: Shape, b: typeof value;',
        declaring("dropped with the types"),
    ),
    "star": ('export * from "./lib/star";', declaring("star")),
    "deep": ('import "./lib/deep";', 'export { value } from "./deeper"; import "./deep";'),
    "required": ('test.describe("block", () => { require("./lib/required"); });', declaring("required")),
    "equals": ('import lib = require("./lib/equals"); lib.value;', declaring("equals")),
    "nested": (
        'import "./lib/nested";',
        f"""{PLAYWRIGHT}if (1 < 2) {{ {own("if")} }} {{ {own("block")} }} try {{ {own("try")} }} finally {{}}
        export const made = ["a", "b"].map((each) => test(each, async () => {{}}));
        export default test.describe("default", () => {{ {own()} }});
        export const later = () => {{ {own("never called")} }};""",
    ),
    "table": (
        'import "./lib/table"; import { rows } from "./lib/rows"; rows.map((row) => test(row, () => {}));',
        'import { rows } from "./rows"; rows.push("added");',
    ),
    # Sorted by code point, `Shared` would come first.
    "shared_1": ('import "./lib/shared_1";', declaring("once")),
    "Shared_2": ('import "./lib/shared_1";', ""),
}
SOURCES = {
    "hash": "#testing/base",
    "mapped": "#runner",
    "workspace": "@shop/testing/fixtures",
    "commonjs": "with-coverage",
    "bundled": "bundled-playwright",
}
EXTENDED = """import { test as base } from "@playwright/test";
export const test = base.extend({ who: "me" });"""
PACKAGES = {
    "package.json": json.dumps(
        {"imports": {"#testing/*": "./e2e/lib/*.ts", "#runner": "@playwright/test"}, "workspaces": ["libs/*"]}
    ),
    "e2e/lib/base.ts": EXTENDED,
    "libs/testing/package.json": json.dumps(
        {"name": "@shop/testing", "exports": {"./*": {"types": "./no.d.ts", "default": "./src/*.ts"}}}
    ),
    "libs/testing/src/fixtures.ts": EXTENDED,
    "e2e/node_modules/with-coverage/package.json": json.dumps(
        {"main": "lib/main", "peerDependencies": {"@playwright/test": "1"}}
    ),
    "e2e/node_modules/with-coverage/lib/main.js": """const base = require("@playwright/test");
exports.test = base.test.extend({ who: "me" });""",
    "e2e/node_modules/bundled-playwright/package.json": "{}",
    "e2e/node_modules/bundled-playwright/index.js": """const all = require("@playwright/test");
for (const key of Reflect.ownKeys(all)) Reflect.set(exports, key, all[key]);""",
}


def suite():
    files = {
        **PACKAGES,
        "e2e/lib/deeper.ts": declaring("deeper"),
        "e2e/lib/rows.ts": 'export const rows = ["first"];',
    }
    for name, (opening, library) in WAYS.items():
        files |= {f"e2e/{name}.spec.ts": f"{PLAYWRIGHT}{opening}\n{own()}", f"e2e/lib/{name}.ts": library}
    for name, source in SOURCES.items():
        files[f"e2e/{name}.spec.ts"] = f'import {{ test as it }} from "{source}";\n{own(name="it")}'
    return files


def blockers(report):
    return {
        (test["spec"].removeprefix("e2e/").removesuffix(".spec.ts"), test["title"]): [
            gap["code"] for gap in test["gaps"] if gap["blocking"]
        ]
        for test in report["tests"]
    }


def dom_plan(root, files):
    lay(root, files={"migrate.toml": 'profile = "chat-flow"\nglue.dom = "glue.ts"\n', "glue.ts": "", **files})
    return migrate(root, "e2e", "--dry-run", "--target=dom")


@pytest.mark.slow
def test_the_entries_are_playwrights_list(tmp_path):
    lay(tmp_path, files=suite())
    uninstalled = migrate(tmp_path, "e2e", "--dry-run")["tests"]
    (tmp_path / "e2e/node_modules/@shop").mkdir()
    (tmp_path / "e2e/node_modules/@shop/testing").symlink_to(tmp_path / "libs/testing")
    tests = migrate(tmp_path, "e2e", "--dry-run")["tests"]
    assert tests == uninstalled
    listed = playwright_tests(tmp_path)
    assert sorted((test["spec"], test["title"]) for test in tests) == sorted(listed)


def test_what_keeps_such_tests_from_the_dom_target(tmp_path):
    missing = f'import {{ test }} from "not-installed";\ntest.describe("a", () => {{ {own()} }});'
    found = blockers(dom_plan(tmp_path, suite() | {"e2e/missing.spec.ts": missing}))
    assert found["bare", "bare"] == found["deep", "deeper"] == ["imported-test"]
    assert found["bare", "own"] == found["Shared_2", "own"] == ["imports-tests"]
    assert found["commonjs", "own"] == ["installed-test"]
    assert found["bundled", "own"] == found["missing", "a > own"] == ["unread-test-source"]
    assert [found[name, "own"] for name in ("unused", "typed", "hash", "workspace")] == [[]] * 4


def test_an_imported_test_stays_and_its_neighbour_moves(tmp_path):
    report = migrate(lay(tmp_path, "prune-deletes-imported-tests"), "e2e/sideimport.spec.ts", "--dry-run")
    imported, plain = sorted(report["tests"], key=lambda test: test["title"])
    assert (imported["status"], imported["line"], plain["status"]) == ("blocked", 3, "migrated")
    assert [(gap["file"], gap["line"]) for gap in imported["gaps"]] == [("e2e/shared/common.ts", 2)]


def test_an_imported_hook_is_carried_to_the_node_target(tmp_path):
    report = migrate(lay(tmp_path, "imported-hook-dropped"), "e2e", "--dry-run")
    assert "e2e/hooks.ts" in [each["file"] for each in report["tests"][0]["assertions"]]
    assert any("expect(1).toBe(2)" in file["content"] for file in report["files"])


def test_a_dom_file_keeps_a_hook_that_came_with_a_staying_tests_import(tmp_path):
    spec = f"""{PLAYWRIGHT}import {{ value }} from "./lib/outer";
{own()}test("stays", async ({{ page }}) => {{ await page.mouse.move(value, 1); }});"""
    files = {
        "e2e/a.spec.ts": spec,
        "e2e/lib/outer.ts": 'import "../../src/hooks"; export const value = 1;',
        "src/hooks.ts": PLAYWRIGHT + HOOK,
    }
    report = dom_plan(tmp_path, files)
    assert [each["file"] for each in report["tests"][0]["assertions"]] == ["src/hooks.ts"]
    (content,) = (file["content"] for file in report["files"] if file["spec"])
    assert [line.rpartition("/")[2] for line in content.split("\n") if line.startswith('import "')] == [
        'outer";'
    ]


def test_an_imported_setting_counts(tmp_path):
    files = {
        "e2e/a.spec.ts": f'{PLAYWRIGHT}import "./off";\n{own()}',
        "e2e/off.ts": f"{PLAYWRIGHT}test.skip();",
    }
    assert [test["status"] for test in dom_plan(tmp_path, files)["tests"]] == ["skipped"]


@pytest.mark.parametrize(
    ("code", "gaps"),
    [
        ('// require("@playwright/test")\nconst note = "require(\'playwright\')";', []),
        ('const other = require( `x` ), real = require (\n"@playwright/test");', ["commonjs-helper"]),
    ],
)
def test_only_a_real_require_of_playwright_blocks(tmp_path, code, gaps):
    files = {
        "e2e/a.spec.ts": 'import { test } from "./base";\ntest("t", async ({ who }) => {});',
        "e2e/base.ts": f"{code}\n{EXTENDED}",
    }
    assert blockers(dom_plan(tmp_path, files)) == {("a", "t"): gaps}
