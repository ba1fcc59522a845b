"""On the node target, what fails under real Playwright is never verified as exact."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from loss_cases import CASES, lay, migrate

from migrator.codemod.planning.spec_trimming import without_tests
from migrator.project.checkout import Project

pytestmark = pytest.mark.slow

HEAD = 'import { test, expect } from "./fixtures";\n'
CONFIG = 'export default { testDir: "e2e", snapshotPathTemplate: "e2e/snapshots/{arg}{ext}" };'
SUM = "await shop.add(2); expect(await shop.total()).toBe(2);"
NAP = "await new Promise((resolve) => setTimeout(resolve, 600)); expect(1).toBe(1);"


def one(body, before="", title="t"):
    return f'{HEAD}{before}\ntest("{title}", async ({{ shop }}) => {{ {body} }});\n'


TILL = """import { test as base, expect } from "./fixtures";
import assert from "node:assert";
function refuse() { throw new Error("no"); }
const guard = () => refuse;
class Till {
  async thrown(price) { if (price > 1) throw new Error("too dear"); }
  async helped() { refuse(); }
  async asserted() { assert.ok(false); }
  async rejected() { await new Promise((resolve, reject) => reject(new Error("no"))); }
  async twice() { expect(1).toBe(1); expect(1).toBe(2); }
  async listed() { expect(1).toBe(1); expect(1).toBe(3); }
  get drawer() { if (process.pid) throw new Error("shut"); return this; }
  async open() {}
  @guard async wrapped() {}
}
export const test = base.extend({ till: async ({}, use) => { await use(new Till()); } });
"""
CALLS = """
"till.thrown" = "harness.add($1)"
"till.helped" = "harness.total()"
"till.asserted" = "harness.total()"
"till.rejected" = "harness.total()"
"till.wrapped" = "harness.total()"
"till.open" = "harness.total()"
"till.twice" = { to = "expect(1).toBe(1)", assertion = "exact" }
"till.listed" = { to = "expect(1).toBe(1); expect(2).toBe(2)", assertion = "exact", accounts_for = [] }
"""


def till(call):
    return f'import {{ test }} from "./till";\ntest("t", async ({{ till }}) => {{ await till.{call}; }});\n'


# Each fails under Playwright. The value is what must become of it.
RED = {
    "thrown": (till("thrown(2)"), "undeclared-assertion"),
    "helped": (till("helped()"), "undeclared-assertion"),
    "asserted": (till("asserted()"), "undeclared-assertion"),
    "rejected": (till("rejected()"), "undeclared-assertion"),
    "twice": (till("twice()"), "projected"),
    "listed": (till("listed()"), "unaccounted-check"),
    "decorated": (till("wrapped()"), "projected"),
    "not-awaited": (one("expect(shop.total()).toBe(0);"), "failed"),
    "var-loop": (f"{HEAD}for (var i = 0; i < 1; i++) test('t', () => expect(i).toBe(0));", "not-constant"),
    "getter": (till("drawer.open()"), "unaccounted-check"),
    "block-limit": (one(NAP, "test.describe.configure({ timeout: 100 });"), "failed"),
    "computed-limit": (one(f"test.setTimeout(LIMIT * 2); {NAP}", 'const LIMIT = Number("50");'), "failed"),
    "hook-limit": (one(NAP, "test.beforeEach(({}, info) => { info.setTimeout(100); });"), "failed"),
    "number-snapshot": (one('expect(2).toMatchSnapshot("two.txt");'), "failed"),
    "bare-import": (one("expect(process.env.BARE).toBeUndefined();", 'import "./sets-env";'), "failed"),
    "unnamed-call": (
        one(
            "expect(process.env.CALLED).toBeUndefined();",
            'const _ = Object.assign(process.env, { CALLED: "1" });',
        ),
        "failed",
    ),
    "shared": (
        f"""{HEAD}test.describe("d", () => {{
  const seen = [];
  const note = (list) => list.push(1);
  test("first", async () => {{ note(seen); expect(1).toBe(1); }});
  test("t", async () => {{ expect(seen).toHaveLength(0); }});
}});
""",
        "shared-state",
    ),
}
# Each passes under Playwright, and must verify.
GREEN = {
    "own-harness": one(f"const harness = 2; const box = {{ harness }}; expect(box.harness).toBe(2); {SUM}"),
    "own-names": one(
        "await expect(() => expect(vi + it + poll + toPass).toBe(10)).toPass(); "
        f"await expect.poll(() => startShop()).toBe(5); {SUM}",
        "const vi = 1, it = 2, poll = 3, toPass = 4;\nfunction startShop() { return 5; }",
    ),
    "fresh-each-time": f"""{HEAD}let count;
test.beforeEach(() => {{ count = 0; }});
test("first", async () => {{ expect(++count).toBe(1); }});
test("t", async () => {{ expect(++count).toBe(1); }});
""",
    "slow": one(f"test.setTimeout(10_000); test.slow(); {SUM}", "test.describe.configure({ retries: 2 });"),
    "promised": one("await expect(shop.total()).resolves.toBe(0);"),
    "skipping-loop": one(SUM, "for (const n of [1, 2]) { if (n < 2) continue;") + "}",
    "awaited": (CASES / "false-not-awaited/e2e/snap.spec.ts").read_text(),
}
SHARED_CASES = {
    "autofix2": "custom-fixture",
    "sidehook": "failed",
    "a": "failed",
    **dict.fromkeys(["contain", "pollthrow", "rejects", "setlen", "throwempty"], "failed"),
    **dict.fromkeys(["destructure", "member"], "failed"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    specs = {name: text for name, (text, _) in RED.items()} | GREEN
    files = {f"e2e/{name}.spec.ts": text for name, text in specs.items()} | {
        "e2e/till.ts": TILL,
        "e2e/sets-env.ts": 'process.env.BARE = "1";\n',
        "e2e/snapshots/two.txt": "2",
        "e2e/snapshots/t.txt": "2",
        "migrate.toml": (CASES / "base/migrate.toml").read_text() + CALLS,
        "playwright.config.ts": CONFIG,
    }
    cases = ["auto-fixture-dropped", "imported-hook-dropped", "laxer-matchers", "throwing-locals-dropped"]
    return lay(tmp_path_factory.mktemp("dropped"), *cases, "timeout-and-tags-dropped", files=files)


@pytest.fixture(scope="module")
def report(root):
    return migrate(root, "e2e", "--verify", "--proof=off", code=1)


def entry(report, name):
    return [test for test in report["tests"] if test["spec"] == f"e2e/{name}.spec.ts"][-1]


def fate(test):
    if test["status"] != "migrated":
        return next(gap["code"] for gap in test["gaps"] if gap["blocking"])
    is_projected = any(each["fidelity"] == "projected" for each in test["assertions"])
    return "projected" if is_projected else test["verify"]["state"]


def test_playwright_fails_the_red_ones_and_no_others(root):
    command = ["node", "node_modules/@playwright/test/cli.js", "test", "--reporter=json", "-u", "none"]
    suites = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)["suites"]

    def passes(suite):
        return all(spec["ok"] for spec in suite["specs"]) and all(map(passes, suite.get("suites", ())))

    assert {suite["file"].removesuffix(".spec.ts") for suite in suites if passes(suite)} == set(GREEN)


def test_no_red_test_is_verified_as_exact(report):
    expected = {name: outcome for name, (_, outcome) in RED.items()} | SHARED_CASES
    assert {name: fate(entry(report, name)) for name in expected} == expected
    assert fate(entry(report, "nosnap")) != "verified"


def test_each_green_test_is_verified(report):
    assert {name: fate(entry(report, name)) for name in GREEN} == dict.fromkeys(GREEN, "verified")


def test_what_vitest_has_no_place_for_is_kept_or_reported(root, report):
    output = (root / entry(report, "a")["output"]).read_text()
    assert '{ tag: "@quick", annotation: { type: "issue", description: "12" } }' in output
    assert "// Keep the limit tight." in output
    assert [gap["code"] for gap in entry(report, "slow")["gaps"]] == ["retries-not-kept"]


def test_only_is_reported(tmp_path):
    root = lay(tmp_path, files={"e2e/a.spec.ts": one(SUM).replace("test(", "test.only(")})
    [test] = migrate(root, "e2e", "--dry-run")["tests"]
    assert (test["status"], [gap["code"] for gap in test["gaps"]]) == ("migrated", ["only-not-kept"])


def test_a_baseline_is_found_by_every_token_of_its_template(tmp_path):
    root = lay(tmp_path, "baseline-not-found-verifies")
    [test] = migrate(root, "e2e", "--verify", "--proof=off", code=1)["tests"]
    assert test["verify"]["state"] == "differs"
    assert [each["state"] for each in test["verify"]["baselines"]] == ["differs"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("// Only a comment.", "exact"),
        ('if (!prompt) throw new Error("empty");', "unaccounted-check"),
        ('await this.page.getByText("Sent").waitFor();', "projected"),
    ],
)
def test_a_built_in_rule_knows_the_method_that_it_replaces(tmp_path, added, expected):
    ignored = shutil.ignore_patterns("node_modules", "migrated", "__tests__", ".migrate")
    root = Path(shutil.copytree(Path(__file__).parents[2] / "harness", tmp_path / "app", ignore=ignored))
    actions = root / "e2e-tests/helpers/page-objects/components/ChatActions.ts"
    fill = "await this.getChatInput().fill(prompt);"
    actions.write_text(actions.read_text().replace(fill, f"{added}\n{fill}"))
    test = migrate(root, "e2e-tests/chat.spec.ts", "--dry-run", "--no-format", "--target", "node")["tests"][0]
    notes = [each["note"] for each in test["assertions"] if "sendPrompt" in each["note"]]
    assert (fate(test) if test["status"] != "migrated" else "projected" if notes else "exact") == expected


CHANGES = [
    ("const u = [{ n: 0 }];", "for (const each of u) each.n++;", "u[0].n"),
    ("const u = [{ n: 0 }];", "u.forEach((each) => { each.n = 1; });", "u[0].n"),
    ("const u = [{ n: 0 }];", "u.find(Boolean)!.n = 1;", "u[0].n"),
    ("const u = { l: [] }; const get = () => u.l;", "get().push(1);", "u.l.length"),
    ("const u = { l: [] };", "const copy = { ...u }; copy.l.push(1);", "u.l.length"),
    ("const u = [{ n: 0 }];", "[...u].sort()[0].n = 1;", "u[0].n"),
    ("const u = new Date(0);", "u.setUTCFullYear(2000);", "u.getTime()"),
    ("const u = new URLSearchParams();", 'u.append("a", "1");', "u.size"),
    ("const u = /a/g;", 'u.exec("aa");', "u.lastIndex"),
    ("class U { static n = 0; static bump() { this.n++; } }", "U.bump();", "U.n"),
    ("", 'Object.assign(process.env, { U: "1" });', "process.env.U"),
    ('test.beforeAll(() => { process.env.U = ""; });', 'process.env.U += "1";', "process.env.U"),
    ('import fs from "node:fs";', 'fs.mkdirSync("u");', 'fs.existsSync("u/x")'),
]


def test_state_that_one_test_changes_for_another_is_a_gap(tmp_path):
    def spec(before, change, read):
        return one(
            f"expect({read}).toBe(1);",
            f'{before}\ntest("first", async () => {{ {change} expect(1).toBe(1); }});',
        )

    files = {f"e2e/{number}.spec.ts": spec(*row) for number, row in enumerate(CHANGES)}
    files["e2e/reads.spec.ts"] = spec("const u = [{ n: 1 }];", "u.map(String); [...u].sort();", "u[0].n")
    report = migrate(lay(tmp_path, files=files), "e2e", "--dry-run")
    assert [fate(entry(report, number)) for number in range(len(CHANGES))] == ["shared-state"] * len(CHANGES)
    assert entry(report, "reads")["status"] == "migrated"


@pytest.mark.parametrize(
    "loop",
    [
        "for (const row of rows.filter((each) => each.on)) TEST",
        "for (const row of rows) { if (row.on) TEST }",
        "for (const row of rows) { if (!row.on) continue; TEST }",
        "rows.forEach((row) => { if (!row.on) return; TEST });",
    ],
)
def test_a_loop_with_cases_switched_off_is_not_pruned(tmp_path, loop):
    declared = loop.replace("TEST", 'test("t", async () => { expect(row.on).toBe(true); });')
    root = lay(
        tmp_path,
        files={"e2e/a.spec.ts": f"{HEAD}const rows = [{{ on: true }}, {{ on: false }}];\n{declared}\n"},
    )
    removal = without_tests(Project.open(root), "e2e/a.spec.ts", {"t"})
    assert removal.removed == set()
    assert "filters out some cases" in removal.kept["t"]
