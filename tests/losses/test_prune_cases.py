"""Prune, checked against the real Playwright's list."""

from dataclasses import replace

import pytest
from loss_cases import CASES, commit, git, lay, migrate

from migrator.codemod.prune import edits, list_check
from migrator.codemod.vitest import cached_verdicts
from migrator.model import Verification
from migrator.playwright.listed_tests import ListedProject
from migrator.project.checkout import Project

pytestmark = pytest.mark.slow

HEAD = 'import { test, expect } from "./fixtures";\n'
GOES = 'test("goes", async ({ shop }) => { await shop.add(2); expect(await shop.total()).toBe(2); });\n'
STAYS = 'test("stays", async ({ shop }) => { await shop.unmapped(); expect(1).toBe(1); });\n'


@pytest.fixture
def migrated(tmp_path, monkeypatch):
    """Migrates a case, and takes every test for verified: prune alone has to keep them safe."""

    def all_verified(_, plan):
        verdict = Verification("verified", 0.1, proof="original")
        return replace(plan, tests=tuple(replace(test, verify=verdict) for test in plan.tests))

    def build(*cases, files=None):
        root = lay(tmp_path, *cases, files=files)
        migrate(root, "e2e")
        return commit(root)

    monkeypatch.setattr(cached_verdicts, "current", all_verified)
    return build


@pytest.fixture
def listings(monkeypatch):
    """The titles, by spec, of each list that prune takes."""
    taken, real = [], list_check.list_suite

    def noting(*arguments, **options):
        listing = real(*arguments, **options)
        taken.append({(test.spec.removeprefix("e2e/"), test.title) for test in listing.tests})
        return listing

    monkeypatch.setattr(list_check, "list_suite", noting)
    return taken


def test_specs_still_load_and_imported_tests_stay(migrated, listings):
    root = migrated("prune-breaks-spec", "prune-deletes-imported-tests")
    rehearsal = migrate(root, "prune", "e2e", "--dry-run")
    assert git(root, "status", "--porcelain", "--ignored") == "!! node_modules\n"
    assert migrate(root, "prune", "e2e")["tests"] == rehearsal["tests"]
    left = {
        "asi.spec.ts": ["stays", "loop 1", "loop 2"],
        "oneline.spec.ts": ["b"],
        "sideimport.spec.ts": ["from side-effect import"],
        "usefix.spec.ts": ["declared in helper", "stays"],
    }
    assert listings[1] == listings[3] == {(spec, title) for spec in left for title in left[spec]}
    assert 'else test("d"' in (root / "e2e/oneline.spec.ts").read_text()
    assert "./shared/c2" in (root / "e2e/namedimport.spec.ts").read_text()
    assert sorted(file.name for file in (root / "e2e/shared").iterdir()) == ["c2.ts", "c2b.ts", "common.ts"]


def test_a_set_up_test_and_one_with_other_options_stay(migrated):
    root = migrated("second-project-and-setup-pruned")
    report = migrate(root, "prune", "e2e")
    assert (report["tests"], git(root, "status", "--porcelain")) == ([], "")
    assert 'not verified with the options of project "two" (count ' in " ".join(report["notices"])
    report = migrate(root, "prune", "e2e", "--drop-project", "two")
    assert [test["spec"] for test in report["tests"]] == ["e2e/a.spec.ts"]
    assert 'project "one" (chromium) 1 test, project "two" (chromium) 1 test' in " ".join(report["notices"])
    assert (root / "e2e/seed.setup.ts").exists()


def test_a_project_that_runs_only_when_named_keeps_a_test_too(migrated):
    projects = '[{ name: "desk" }, { name: "phone", default: false, use: { isMobile: true } }]'
    config = f'export default {{ testDir: "e2e", projects: {projects} }};'
    root = migrated(files={"playwright.config.ts": config, "e2e/a.spec.ts": HEAD + GOES})
    (root / "node_modules").unlink()
    (root / "node_modules").symlink_to(CASES.parents[1] / "runtime/ends/newest/node_modules")
    report = migrate(root, "prune", "e2e", "--dry-run")
    assert report["tests"] == []
    assert 'options of project "phone"' in " ".join(report["notices"])


def test_browsers_do_not_block_and_a_phone_does(migrated):
    config = """import { devices } from "@playwright/test";
    export default { testDir: "e2e", projects: [
      { name: "chrome", use: devices["Desktop Chrome"], teardown: "last" },
      { name: "safari", use: devices["Desktop Safari"] },
      { name: "firefox", use: { browserName: "firefox" } },
      { name: "phone", use: devices["Pixel 5"], testMatch: "small.spec.ts" },
      { name: "last", testMatch: "last.spec.ts" },
      { name: "seed", testMatch: "seed.ts" },
      { name: "odd", testMatch: "odd.spec.ts", use: { userAgent: "Bot" }, dependencies: ["seed"], timeout: 9,
        expect: { timeout: 9 }, repeatEach: 2, snapshotPathTemplate: "odd/{arg}{ext}" },
    ] };"""
    specs = {f"e2e/{name}.spec.ts": HEAD + GOES for name in ("a", "small", "last", "odd")}
    fixtures = (CASES / "base/e2e/fixtures.ts").read_text()
    specs["e2e/named.ts"] = fixtures.replace("use) => {", "use, info) => { info.project.name;")
    specs["e2e/named.spec.ts"] = HEAD.replace("fixtures", "named") + GOES
    report = migrate(migrated(files={"playwright.config.ts": config, **specs}), "prune", "e2e", "--dry-run")
    said = " ".join(report["notices"])
    assert [test["spec"] for test in report["tests"]] == ["e2e/a.spec.ts"]
    assert 'project "safari" (webkit) 1 test, project "firefox" (firefox) 1 test' in said
    assert 'project "phone" (hasTouch, isMobile, userAgent, viewport ' in said
    assert '"odd" (dependencies, expect, repeatEach, snapshotPathTemplate, timeout, userAgent ' in said
    assert 'the test reads `testInfo.project`, so it may differ in project "safari"' in said
    assert 'project "last" is the set-up or teardown of project "chrome"' in said


def test_an_option_that_one_project_leaves_out_differs():
    assert ListedProject("a", options={"locale": "'de'"}).differences(ListedProject("b")) == ["locale"]


@pytest.mark.parametrize(
    ("options", "wrong", "faults"),
    [
        ([], HEAD + GOES, ['"goes" would still, or newly, be listed', '"stays" would be lost']),
        (["--dry-run"], HEAD + STAYS, ['"stays" would lose its beforeEach of a.spec.ts']),
    ],
)
def test_a_wrong_edit_is_taken_back(migrated, monkeypatch, options, wrong, faults):
    hook = "test.beforeEach(() => {});\n"
    root = migrated(files={"e2e/a.spec.ts": HEAD + hook + GOES + STAYS, "e2e/b.spec.ts": HEAD + GOES})
    real = edits.without_tests

    def faulty(project: Project, spec, *arguments, **more):
        removal = real(project, spec, *arguments, **more)
        return replace(removal, text=wrong) if removal.text else removal

    monkeypatch.setattr(edits, "without_tests", faulty)
    report = migrate(root, "prune", "e2e", *options, code=2)
    assert [error["message"] for error in report["errors"]] == faults
    assert (report["tests"], report["files"], git(root, "status", "--porcelain")) == ([], [], "")


def test_a_suite_that_playwright_cannot_list_is_not_pruned(migrated):
    root = migrated(files={"e2e/a.spec.ts": HEAD + GOES})
    commit(root, {"e2e/other.spec.ts": 'throw new Error("no database");\n'})
    (error,) = migrate(root, "prune", "e2e/a.spec.ts", code=2)["errors"]
    assert "e2e/other.spec.ts:1: Error: no database" in error["message"]
    assert git(root, "status", "--porcelain") == ""


def test_a_verification_ends_when_an_imported_file_changes(tmp_path, monkeypatch):
    price = "export const price = 2;\n"
    files = {
        ".gitignore": "node_modules\ntest-results\nbuilt\n",
        "built/two.ts": price,
        "e2e/one.e2e.ts": price,
    }
    imports = {"a": "./one.e2e", "b": "../built/two"}
    for name, module in imports.items():
        files[f"e2e/{name}.spec.ts"] = f'{HEAD}import {{ price }} from "{module}";\n' + GOES.replace(
            "2", "price"
        )
    root = lay(tmp_path, files=files)
    migrate(root, "e2e", "--verify")
    monkeypatch.setattr(list_check.ListCheck, "objections", lambda *_, **__: [])
    assert len(migrate(commit(root), "prune", "e2e", "--dry-run")["tests"]) == 2
    commit(root, dict.fromkeys(["built/two.ts", "e2e/one.e2e.ts"], price + "throw new Error();\n"))
    assert migrate(root, "prune", "e2e")["tests"] == []
