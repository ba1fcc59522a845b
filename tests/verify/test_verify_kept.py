"""What happens to results and snapshots as the checkout changes."""

import json
import shutil
from dataclasses import replace

import pytest
from tiny_project import TinyProject

from migrator.codemod.profiles.base import Profile
from migrator.codemod.vitest import cached_verdicts
from migrator.codemod.vitest.store import Store
from migrator.project.checkout import Project
from migrator.report import render

GREETS = 'it("greets", () => expect(greeting).toMatchSnapshot());'
SHOUTS = 'it("greets", () => expect(greeting.toUpperCase()).toMatchSnapshot());'
RELEASED = 'it("released", () => expect("mine").toMatchSnapshot());'
READS_BASELINE = """
it("dom", ({ task }) => {
  task.meta.baselines = [{ path: "e2e/a.spec.ts-snapshots/x.yml", state: "matches" }];
});
"""
BASELINE = "e2e/greets.spec.ts_1.txt"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = TinyProject(tmp_path_factory.mktemp("verified"))
    project.output("a", GREETS + RELEASED + READS_BASELINE, "greets", "released", "dom", baselines=["greets"])
    project.write(BASELINE, "hello")
    project.write("e2e/a.spec.ts-snapshots/x.yml", "- button")
    project.write("support/glue.ts", "export {};\n// migrate:1 {}\n")
    project.write("out/c.migrated.js", '1\n// migrate:1 {"spec":"e2e/c.spec.ts"}\n')
    project.write("e2e/helper.ts", "export {};")
    assert set(project.states().values()) == {"verified"}
    return project


@pytest.fixture
def project(original, tmp_path):
    """Verified once, and since then pruned of the test "released"."""
    project = TinyProject(tmp_path, vitest=None)
    shutil.copytree(original.root, tmp_path, symlinks=True, dirs_exist_ok=True)
    project.tests = [test for test in original.tests if test.title != "released"]
    return project


def test_a_second_run_starts_no_vitest_and_changes_nothing(project):
    before = project.snapshots("a")
    project.commit()
    assert project.states() == {"greets": "verified", "dom": "verified"}
    assert (project.loads("a"), project.snapshots("a"), project.git("status", "--short")) == (2, before, "")
    assert ".migrate/" not in project.git("ls-files")
    assert all(test.verify.kept for test in project.result.tests)
    assert "Cached results: 2 from an earlier run" in render(project.result, "text")
    assert not project.verify(fresh=True)["greets"].kept


def test_a_snapshot_that_holds_a_secret_is_kept_masked_and_written_whole(project):
    project.write(".env", "GREETING_PASSWORD=hello")
    assert project.states()["greets"] == "verified"
    assert not any("hello" in file.read_text() for file in project.root.glob(".migrate/verify/*/*.json"))
    (project.root / "out/__snapshots__/a.test.js.snap").unlink()
    assert project.verify()["greets"].kept
    assert '"hello"' in project.snapshots("a")


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("app.js", "export const greeting = 'hello';", None),
        ("src/new.js", "1", None),
        (".env.local", "VITE_A=1", None),
        ("out/c.migrated.js", '2\n// migrate:1 {"spec":"e2e/c.spec.ts"}\n', "verified"),
        ("e2e/fixtures/app/a.test.ts", "1", None),
        ("support/glue.ts", "export {}; // edited\n// migrate:1 {}\n", None),
        ("e2e/a.spec.ts-snapshots/x.yml", "- link", None),
        ("out/__snapshots__/a.test.js.snap", "", None),
        (BASELINE, "goodbye", "differs"),
        ("e2e/b.spec.ts", "1", "verified"),
        ("e2e/b.spec.ts-snapshots/x.txt", "1", "verified"),
        ("out/b.test.js", "1\n// migrate:1 {}\n", "verified"),
        ("support/more.ts", "1\n// migrate:1 {}\n", "verified"),
        ("build/bundle.js", "1", "verified"),
        ("report.json", '{\n  "schema": 1,\n  "tests": []}', "verified"),
    ],
)
def test_what_a_kept_result_depends_on(project, in_git, path, text, expected):
    if in_git:
        project.git("init")
    project.write(path, text)
    assert project.kept()["greets"] == expected


def test_a_new_stamp_keeps_the_result_and_a_new_body_does_not(project):
    text = project.read("out/a.test.js")
    project.write("out/a.test.js", text.replace("migrate:1 {}", 'migrate:1 {"released":[]}'))
    assert project.kept()["greets"] == "verified"
    project.write("out/a.test.js", "// edited\n" + text)
    assert project.kept()["greets"] is None


def test_a_linked_workspace_package_is_part_of_the_app(project, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    (library / "package.json").write_text("{}")
    (project.root / "node_modules/library").symlink_to(library, target_is_directory=True)
    project.write("package.json", '{"type": "module", "dependencies": {"library": "*"}}')
    project.verify()
    assert project.kept()["greets"] == "verified"
    (library / "index.js").write_text("1")
    assert project.kept()["greets"] is None


def test_results_survive_a_change_that_is_declared_harmless(project):
    with cached_verdicts.preserved(Project.open(project.root)):
        (project.root / "e2e/helper.ts").unlink()
    assert project.kept()["greets"] == "verified"


@pytest.mark.parametrize("damage", [lambda text: text[:40], lambda text: text.replace(":2,", ":3,", 1)])
def test_a_damaged_or_newer_record_is_ignored(project, damage):
    for file in project.root.glob(".migrate/verify/*/run-*.json"):
        file.write_text(damage(file.read_text()))
    assert project.kept()["greets"] is None


@pytest.mark.parametrize(("has_baseline", "state"), [(True, "differs"), (False, "failed")])
@pytest.mark.parametrize("fresh_clone", [False, True])
def test_a_regression_is_caught_and_leaves_the_good_snapshot(project, has_baseline, state, fresh_clone):
    good = project.snapshots("a")
    if not has_baseline:
        project.tests = [replace(test, baselines=()) for test in project.tests]
    if fresh_clone:
        project.commit()
        shutil.rmtree(project.root / ".migrate")
    project.write("app.js", 'export const greeting = "broken";')
    verdict = project.verify()["greets"]
    assert verdict.state == state
    assert "-hello\n+broken" in verdict.message + "".join(baseline.diff for baseline in verdict.baselines)
    assert project.snapshots("a") == good
    assert project.states()["greets"] == state


@pytest.mark.parametrize("known_from", ["our records", "git", "the plan"])
def test_a_changed_test_file_gets_fresh_snapshots(project, known_from):
    if known_from == "git":
        project.commit()
    if known_from != "our records":
        shutil.rmtree(project.root / ".migrate")
    project.output("a", SHOUTS + RELEASED + READS_BASELINE)
    project.write(BASELINE, "HELLO")
    if known_from == "the plan":
        project.mark("a", "update")
    assert project.states()["greets"] == "verified"
    assert project.snapshots("a").endswith('`"HELLO"`;\n\nexports[`released 1`] = `"mine"`;\n')
    assert "recorded again" in project.result.notices[0]


def test_snapshots_of_tests_that_left_the_file_go(project):
    project.output("a", GREETS + READS_BASELINE)
    project.verify()
    assert "released" not in project.snapshots("a")


@pytest.mark.parametrize("key", ["gone 1", "greets 2", "released 2"])
def test_an_obsolete_snapshot_goes_since_ci_would_fail_on_it(project, key):
    good = project.snapshots("a")
    project.write("out/__snapshots__/a.test.js.snap", f"{good}\nexports[`{key}`] = `1`;\n")
    assert project.kept()["greets"] is None
    assert project.states()["greets"] == "verified"
    assert project.snapshots("a") == good
    assert repr(key) in project.result.notices[0]


def test_a_baseline_may_be_absent_where_playwright_ignores_snapshots(project):
    project.write("playwright.config.js", "export default { ignoreSnapshots: true };")
    (project.root / BASELINE).unlink()
    verdict = project.verify()["greets"]
    assert (verdict.state, verdict.proof) == ("verified", "none")


def test_a_snapshot_that_disagrees_with_its_baseline_is_withdrawn(project):
    project.write(BASELINE, "goodbye")
    assert project.states()["greets"] == "differs"
    assert project.snapshots("a").endswith('html\n\nexports[`released 1`] = `"mine"`;\n')


def test_a_snapshot_file_with_a_merge_conflict_is_named_and_left(project):
    text = project.snapshots("a") + "<<<<<<< HEAD\n"
    project.write("out/__snapshots__/a.test.js.snap", text)
    assert project.states()["greets"] == "failed"
    assert [error.file for error in project.result.errors] == ["out/__snapshots__/a.test.js.snap"]
    assert project.snapshots("a") == text


def test_a_file_that_is_not_the_planned_one_proves_nothing(project):
    project.output("a", SHOUTS)
    project.mark("a", "refused")
    project.output("a", GREETS + RELEASED + READS_BASELINE)
    assert (project.kept()["greets"], project.states()["greets"]) == (None, "failed")


def test_the_profile_reduces_both_sides(project, monkeypatch):
    class Caseless(Profile):
        def comparable(self, comparison, baseline, snapshot):
            return baseline.lower(), snapshot.lower()

    project.profile = Caseless
    project.write(BASELINE, "Hello")
    assert project.kept()["greets"] == "verified"


def test_a_failure_is_kept_and_a_time_out_is_not(tmp_path):
    project = TinyProject(tmp_path)
    project.output("wrong", 'it("wrong", () => expect(1).toBe(2));', "wrong")
    project.output("slow", 'it("slow", () => new Promise(() => {}), 10);', "slow")
    assert project.states() == project.states() == {"wrong": "failed", "slow": "failed"}
    assert (project.loads("wrong"), project.loads("slow")) == (1, 2)
    assert project.kept() == {"wrong": "failed", "slow": None}
    project.verify(fresh=True)
    assert project.loads("wrong") == 2


def test_a_dom_result_depends_on_its_specs_baselines_even_if_unreported(tmp_path):
    project = TinyProject(tmp_path)
    baseline = "e2e/snapshots/a.spec.ts_1.yml"
    project.write(baseline, "stale")
    project.output("a", f'it("a", () => expect(fs.readFileSync("{baseline}", "utf8")).toBe("new"));', "a")
    project.tests = [replace(project.tests[0], target="dom")]
    assert project.states() == project.kept() == {"a": "failed"}
    project.write(baseline, "new")
    assert project.kept() == {"a": None}


def test_results_are_not_kept_when_the_app_changes_under_them(tmp_path):
    project = TinyProject(tmp_path)
    project.output("a", 'it("edits", () => fs.appendFileSync("app.js", ";"));', "edits")
    app = project.read("app.js")
    project.verify()
    project.write("app.js", app)
    assert project.kept() == {"edits": None}
    assert "changed while the tests ran" in project.result.notices[0]


def test_the_profiles_variables_and_the_configs_snapshot_folder_are_used(tmp_path, monkeypatch):
    class Supplying(Profile):
        def verify_env(self):
            return {"SUPPLIED": "by the profile", "CHOSEN": "by the profile"}

    monkeypatch.setenv("CHOSEN", "by the user")
    project = TinyProject(tmp_path)
    project.profile = Supplying
    project.write(
        "vitest.config.js", "export default { test: { resolveSnapshotPath: (p, ext) => p + ext } };"
    )
    body = 'it("a", () => expect(`${process.env.SUPPLIED}, ${process.env.CHOSEN}`).toMatchSnapshot());'
    project.output("a", body, "a")
    assert project.states() == {"a": "verified"}
    assert json.dumps("by the profile, by the user") in project.read("out/a.test.js.snap")


def test_the_variables_that_any_code_names_are_watched(tmp_path, monkeypatch):
    (tmp_path / "e2e").mkdir()
    (tmp_path / "e2e/a.spec.ts").write_text("const { START, PWD } = process.env;")
    (tmp_path / "server.py").write_text('os.environ.get("PROMO")')
    (tmp_path / "package.json").write_text('{"scripts": {"dev": "serve $SHOP_PORT"}}')
    for name in ("START", "PROMO", "SHOP_PORT", "UNRELATED", "PWD"):
        monkeypatch.setenv(name, "1")

    assert Store(tmp_path).variables == [("PROMO", "1"), ("SHOP_PORT", "1"), ("START", "1")]
