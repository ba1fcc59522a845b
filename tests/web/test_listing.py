"""`migrate PATH...` without --verify: Playwright's list against the lock."""

import json

import pytest
from web_apps import PLAYWRIGHT, App

from migrator.web import lock

pytestmark = pytest.mark.slow

HEAD = 'import { test } from "@playwright/test";\n'
SPECS = {
    "package.json": '{"type": "module"}',
    "playwright.config.js": "export default {};\n",
    "a.spec.js": HEAD + 'test("kept", () => {});\ntest("edited", () => 1);\ntest("deleted", () => {});\n',
    "b.spec.js": HEAD + "for (const n of [1, 2]) test(`row ${n}`, () => {});\n",
    "c.spec.js": HEAD + 'test("in a deleted spec", () => {});\n',
    "d.spec.js": HEAD + 'test("in a spec with a typo", () => {});\n',
    "e.spec.js": HEAD + 'test("in a spec with a bad import", () => {});\n',
}
EDITED = {
    "a.spec.js": HEAD + 'test("kept", () => {});\ntest("edited", () => 2);\ntest("new", () => {});\n',
    "b.spec.js": SPECS["b.spec.js"].replace("1, 2", "1"),
}


@pytest.fixture(scope="module")
def proven(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("proven"))
    app.write(SPECS)
    return app.listing()


@pytest.fixture
def app(tmp_path, proven):
    app = App(tmp_path)
    app.write(SPECS | EDITED)
    (app.root / "c.spec.js").unlink()
    app.lock(proven)
    return app


def gone(app, proven):
    return {entry.title for entry in {*proven} - lock.read(app.root)}


def test_gone_tests_are_dropped_and_the_others_have_a_cause(app, proven):
    done = app.migrate(".", "--format=json")
    found = {
        test["title"]: [gap["code"] for gap in test["gaps"]] for test in json.loads(done.stdout)["tests"]
    }
    assert (found["kept"], found["edited"], found["new"]) == ([], ["changed"], ["not-proven"])
    assert (done.returncode, gone(app, proven)) == (0, {"deleted", "row 2", "in a deleted spec"})


def test_check_writes_nothing_and_looks_only_under_its_paths(app, proven):
    done = app.migrate("c.spec.js", "--check", "--dry-run")
    removed = [line for line in done.stdout.splitlines() if line.startswith("-{")]
    assert (done.returncode, len(removed), gone(app, proven)) == (1, 1, set())
    assert "in a deleted spec" in removed[0]


@pytest.mark.parametrize("option", ["--grep=kept", "--shard=2/2"])
def test_a_filter_makes_no_test_gone(app, proven, option):
    assert app.migrate(".", "--", *PLAYWRIGHT, option).returncode == 0
    assert gone(app, proven) == {"deleted", "in a deleted spec"}


def test_only_makes_no_test_gone(app, proven):
    app.write({"b.spec.js": SPECS["b.spec.js"] + 'test.only("alone", ({}, info) => info.skip());\n'})
    assert app.migrate("b.spec.js", "--verify").returncode == 0
    assert gone(app, proven) == set()


def test_a_broken_spec_keeps_its_proofs_and_stops_no_other(app, proven):
    app.write({"d.spec.js": HEAD + "\ntest(;\n", "e.spec.js": HEAD + 'import "./missing.js";\n'})
    done = app.migrate(".", "--format=json")
    report = json.loads(done.stdout)
    assert [(error["file"], error["line"]) for error in report["errors"]] == [
        ("d.spec.js", 3),
        ("e.spec.js", 0),
    ]
    assert [test["title"] for test in report["tests"]] == ["kept", "edited", "new", "row 1"]
    assert (done.returncode, gone(app, proven)) == (2, {"deleted", "row 2", "in a deleted spec"})


def test_a_secret_in_a_title_is_masked_unless_the_spec_has_it(app):
    tests = 'test(`as ${process.env.API_TOKEN}`, () => {});\ntest("an administrator signs in", () => {});\n'
    app.write({"f.spec.js": HEAD + tests})
    app.env |= {"API_TOKEN": "t0ken-of-the-day", "APP_PASSWORD": "administrator"}
    titles = [test["title"] for test in json.loads(app.migrate("f.spec.js", "--format=json").stdout)["tests"]]
    assert titles == ["as ***", "an administrator signs in"]


def test_exec_from_the_top_of_a_monorepo_finds_each_lock(app, proven):
    top = app.root.parent
    (top / "package.json").write_text("{}")
    (top / "database").mkdir()
    (top / "database" / lock.NAME).write_text("another tool's file")
    script = f"cd 'my app' && {' '.join(PLAYWRIGHT)} a.spec && exit 7"
    done = app.migrate("exec", "--", "sh", "-c", script, cwd=top)
    assert done.returncode == 7, done.stdout + done.stderr
    assert "1 test on the emulator, 2 in the browser (1 changed since the proof, 1 not proven)" in done.stderr


@pytest.mark.parametrize("end", ["oldest", "1.40"])
def test_a_playwright_that_starts_again_for_es_modules(tmp_path, proven, end):
    app = App(tmp_path, end=end)
    app.write(SPECS)
    app.lock(proven)
    done = app.migrate("exec", "--", *PLAYWRIGHT, "a.spec")
    assert done.returncode == 0 and "3 tests on the emulator, 0 in the browser" in done.stderr


def test_the_default_command_has_the_projects_programs_on_its_path(app):
    app.write({"playwright.config.js": "console.log(process.env.PATH);\nexport default {};"})
    assert app.migrate("exec").stdout.startswith(str(app.root / "node_modules/.bin"))


def test_a_command_that_starts_no_playwright_says_so(app):
    assert "did not start `playwright test`" in app.migrate("exec", "--", "node", "-e", "0").stderr
    done = app.migrate(".", "--verify", "--", "node", "-e", "0")
    assert done.returncode == 2 and "did not start `playwright test`" in done.stderr
    assert app.migrate("exec", "--", "no-such-program").returncode == 2
