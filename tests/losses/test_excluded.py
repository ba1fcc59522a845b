"""A test that Playwright's config leaves out is never run: it may be left out because it does harm."""

import pytest
from loss_cases import commit, lay, migrate

SPEC = """import fs from "node:fs";
import {{ test, expect }} from "./fixtures";
test("{title}", async ({{ shop }}) => {{
  fs.appendFileSync("{name}.log", ".");
  expect(await shop.total()).toBe(0);
}});
"""
SPECS = {
    "e2e/danger.spec.ts": SPEC.format(title="wipes @destructive", name="danger"),
    "e2e/safe.spec.ts": SPEC.format(title="reads", name="safe"),
}
ENV = "process.env.DANGER"


def config(settings):
    return {"playwright.config.ts": f'export default {{ testDir: "e2e", {settings} }};'}


def migrated(report):
    return [test["title"] for test in report["tests"] if test["status"] == "migrated"]


@pytest.mark.parametrize(
    "settings",
    [
        "grepInvert: /@destructive/",
        f"grepInvert: {ENV} ? undefined : /@destructive/",
        f"grep: {ENV} ? /./ : /reads/",
        f"...({ENV} ? {{}} : {{ grepInvert: [/@destructive/] }})",
        f'projects: [{{ name: "a", grepInvert: {ENV} ? undefined : /@destructive/ }}]',
        'testIgnore: "danger.*"',
        f'testIgnore: ["old/**", ...({ENV} ? [] : ["danger.*"])]',
        f'testMatch: {ENV} ? undefined : ["safe.*", "other.*"]',
        'projects: [{ name: "a", default: false }, { name: "b", testIgnore: "danger.*" }]',
        f'projects: [{{ name: "a", default: !!{ENV} }}, {{ name: "b", testIgnore: "danger.*" }}]',
    ],
)
def test_without_playwright_a_test_that_may_be_left_out_stays(tmp_path, settings):
    root = lay(tmp_path, files=SPECS | config(settings))
    (root / "node_modules").unlink()
    for paths in (["e2e"], SPECS):
        report = migrate(root, *paths, "--dry-run")
        assert migrated(report) == ["reads"]
        assert not any("danger" in file["content"] for file in report["files"])


def test_a_project_that_another_depends_on_runs_though_it_is_no_default(tmp_path):
    projects = """projects: [
      { name: "a", default: false, testMatch: "danger.*" },
      { name: "b", testMatch: "safe.*", dependencies: ["a"] },
    ]"""
    root = lay(tmp_path, files=SPECS | config(projects))
    (root / "node_modules").unlink()
    assert len(migrate(root, "e2e", "--dry-run")["tests"]) == 2


@pytest.mark.slow
def test_playwrights_list_decides_what_reading_cannot(tmp_path, monkeypatch):
    root = lay(tmp_path, files=SPECS | config('grepInvert: new RegExp(process.env.LEAVE_OUT ?? "wipes")'))
    monkeypatch.setenv("LEAVE_OUT", "none")
    assert migrated(migrate(root, "e2e")) == ["wipes @destructive", "reads"]

    monkeypatch.setenv("LEAVE_OUT", "**/danger.*")
    commit(root, config("testIgnore: process.env.LEAVE_OUT"))
    report = migrate(root, "e2e", "--verify", "--proof=off", "--jobs=1")
    assert [(test["title"], test["verify"]["state"]) for test in report["tests"]] == [("reads", "verified")]
    assert [file.name for file in root.glob("*.log")] == ["safe.log"]
    assert not any(root.glob("tests/**/danger*"))
