"""The scorecard's figures, and Playwright's own list of tests."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from tiny_project import NODE_MODULES, TinyProject

from migrator.cli import main
from migrator.errors import InputError
from migrator.model import Assertion, BaselineResult, Plan, PlannedTest, Verification
from migrator.playwright.listing import NoListing, list_suite
from migrator.project.checkout import Project
from migrator.report.scorecard import expectation
from migrator.report.scorecard import figures as scorecard
from migrator.report.scorecard.rendering import render


def migrated(title, target, state, message="", baselines=()):
    results = tuple(BaselineResult("b.txt", baseline) for baseline in baselines)
    verify = state and Verification(state, 0.1, results, message)
    checks = (Assertion("a.spec.ts", 2, "exact"),)
    return PlannedTest("a.spec.ts", title, 1, "migrated", target, "a.test.ts", checks, verify=verify)


PLAN = Plan(
    (
        migrated("one", "node", "verified", baselines=["matches", "absent"]),
        migrated("two", "dom", "verified", baselines=["matches"]),
        migrated("stale", "node", "differs", "x", baselines=["differs"]),
        migrated("late", "dom", "failed", "Timeout 5000ms exceeded.\n  - waiting for getByText('Go')\n<div>"),
        migrated("later", "dom", "failed", "b c.ts:7: Timeout 900ms exceeded.\nLocator: getByText('Go')"),
        migrated("unknown", "dom", None),
        PlannedTest("a.spec.ts", "stays", 9, "browser-only", assertions=(Assertion("a.spec.ts", 9, "lost"),)),
    )
)
LISTED = {("a.spec.ts", test.title) for test in PLAN.tests[1:]} | {("b.spec.ts", "unread\x1b")}

TEXT = """\
Tests         7 (Playwright lists 7)
Status        6 migrated, 0 blocked, 1 browser-only, 0 skipped
Targets       2 node, 4 dom
Verification  2 verified, 2 failed, 0 flaky, 1 differs, 1 not run
Verified      1 node, 1 dom; 33.3% of the migrated tests
Baselines     2 matches, 1 differs, 1 absent
Assertions    6 exact, 0 projected, 1 lost

Causes of failure, each with one of its tests
     2  failed   Timeout Nms exceeded. getByText('Go')  [a.spec.ts: late]
     1  differs  Disagrees with a Playwright baseline  [a.spec.ts: stale]

Listed by Playwright alone
  b.spec.ts: unread\\x1b

Not listed by Playwright
  a.spec.ts: one
"""


def test_text():
    assert render(scorecard.score(PLAN, LISTED), "text") == TEXT


@pytest.mark.parametrize(
    ("original", "baseline", "cause"),
    [
        ("failed", "differs", "The original fails under Playwright"),
        ("skipped", "matches", "Playwright skips the original"),
        ("passed", "differs", "Disagrees with a Playwright baseline"),
        ("not-run", "absent", "Has no Playwright baseline"),
        ("passed", "matches", "Disagrees with the original's run"),
    ],
)
def test_each_kind_of_difference_is_a_cause_of_its_own(original, baseline, cause):
    test = migrated("one", "node", "differs", "any words", [baseline])
    test = replace(test, verify=replace(test.verify, original=original))
    assert [each.cause for each in scorecard.score(Plan((test,)), None).causes] == [cause]


def test_json_and_exit_code():
    card = scorecard.score(PLAN, None)
    figures = json.loads(render(card, "json"))["scorecard"]
    assert (figures["listing"], figures["verified_share"], scorecard.exit_code(card)) == (None, 0.3333, 1)
    assert figures["causes"][0]["tests"] == ["a.spec.ts: late", "a.spec.ts: later"]


def test_against_a_stored_expectation(tmp_path):
    file = tmp_path / "expected.json"
    expectation.save(file, expectation.outcomes(PLAN) | {"gone.spec.ts": {"é": "skipped"}})
    stored = expectation.load(file)
    same = scorecard.against(scorecard.score(PLAN, None), stored, is_whole=False)
    assert (same.changes, scorecard.exit_code(same)) == ([], 0)
    worse = Plan((migrated("one", "node", "flaky"), *PLAN.tests[1:]))
    card = scorecard.against(scorecard.score(worse, None), stored, is_whole=True)
    assert scorecard.exit_code(card) == 1
    assert render(card, "text").endswith(
        "Was: node: verified, proof none, 1 exact\nNow: node: flaky, proof none, 1 exact\n  a.spec.ts: one\n"
        "\nWas: skipped\nNow: absent\n  gone.spec.ts: é\n"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [('{"version": 2}', "version 2 is unknown"), ("{\n,", "e.json:2"), ('{"version": 1}', "`tests`")],
)
def test_a_bad_expectation_is_named(tmp_path, text, words):
    (tmp_path / "e.json").write_text(f"\ufeff{text}", encoding="utf-8")
    with pytest.raises(InputError, match=words):
        expectation.load(tmp_path / "e.json")


def test_an_empty_suite():
    card = scorecard.score(Plan(), set())
    assert (card.verified_share, scorecard.exit_code(card)) == (None, 0)
    assert "Verified      0 node, 0 dom\n" in render(card, "text")


@pytest.mark.slow
def test_playwright_lists_each_test_by_its_titles(tmp_path):
    project = TinyProject(tmp_path)
    with pytest.raises(NoListing, match="not installed"):
        list_suite(Project.open(tmp_path), {})
    (tmp_path / "node_modules/@playwright").symlink_to(NODE_MODULES / "@playwright", target_is_directory=True)
    config = {"testDir": "e2e", "projects": [{"name": "one"}, {"name": "two"}]}
    project.write("playwright.config.js", f'console.log("noise"); export default {json.dumps(config)};')
    project.write(
        "e2e/in/a.spec.js",
        """import { test } from "@playwright/test";
        test("é", () => {});
        test.describe("group", () => test.describe(() => {
          for (const n of [1, 2]) test(`n${n}`, () => {});
        }));
        """,
    )
    titles = ["é", "group > n1", "group > n2"]
    assert {(test.spec, test.title) for test in list_suite(Project.open(tmp_path), {}).tests} == {
        ("e2e/in/a.spec.js", title) for title in titles
    }
    project.write("e2e/b.spec.js", 'throw new Error("cannot load");')
    with pytest.raises(NoListing, match="cannot load"):
        list_suite(Project.open(tmp_path), {})


@pytest.mark.slow
@pytest.mark.parametrize("config", ['profile = "harness"', ""], ids=["harness", "web"])
def test_the_command_on_a_suite_that_stays_in_playwright(tmp_path, config):
    project = TinyProject(tmp_path)
    project.write("migrate.toml", config)
    (tmp_path / "node_modules/@playwright").symlink_to(NODE_MODULES / "@playwright", target_is_directory=True)
    project.write("playwright.config.js", 'export default { testDir: "e2e" };')
    for name in "ab":
        project.write(
            f"e2e/{name}.spec.js", 'import { test } from "@playwright/test"; test.skip("t", () => {});'
        )

    def figures(*args):
        result = CliRunner().invoke(main, ["scorecard", str(tmp_path), "--format", "json", *args])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["scorecard"]

    expect = ("--expect", str(tmp_path / "expected.json"))
    whole, part = figures(*expect, "--update"), figures("e2e/a.spec.js", "--dry-run", *expect)
    assert (len(whole["changes"]), part["changes"]) == (2, [])
    assert (whole["listing"], whole["status"]["skipped"]) == (
        {"playwright": 2, "missing": [], "extra": []},
        2,
    )
    assert (part["listing"]["playwright"], part["tests"]) == (1, 1)


def test_an_earlier_web_app_must_be_upgraded_first(tmp_path):
    (tmp_path / "migrate.toml").write_text('profile = "spa"')
    result = CliRunner().invoke(main, ["scorecard", str(tmp_path)])
    assert result.exit_code == 2 and "migrate init --install" in result.output
