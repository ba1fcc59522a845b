"""What every format says of proof, layout and time, and the next command."""

import json
from dataclasses import replace

import pytest
from published_schema import assert_valid
from sample_plans import NOTES, SAMPLE, blocked, gap

from migrator.model import Assertion, LayoutAction, OutputFile, Plan, PlannedTest, Verification
from migrator.report import FORMATS, render
from migrator.report.json_report import as_plan, parse

READABLE = [each for each in FORMATS if each != "json"]
PLANNED = PlannedTest(NOTES, "saves", 4, "migrated", "dom", "out/notes.migrated.ts")


def verified(proof, **fields):
    return replace(PLANNED, title=proof, verify=Verification("verified", 0.5, proof=proof, **fields))


@pytest.mark.parametrize("format", READABLE)
def test_shows_the_proof_and_both_times(format):
    tests = (
        verified("original", original="passed", original_seconds=4),
        verified("baselines"),
        verified("none"),
    )
    shown = render(Plan((*tests, SAMPLE.tests[1])), format)
    assert "Proof: 1 against the original, 1 by baselines alone, 1 none (only passed twice)" in shown
    assert "4.0 s original, 0.5 s migrated (1 test" in shown


@pytest.mark.parametrize("format", READABLE)
def test_a_released_report_has_no_proof(format):
    old = json.loads(render(Plan((verified("original"),)), "json"))
    old["tests"][0]["verify"] = {"state": "verified", "seconds": 1}
    shown = render(as_plan(parse(json.dumps(old))), format)
    assert "Proof: 1 none (only passed twice)" in shown
    assert "agrees with" not in shown and "against the original" not in shown


@pytest.mark.parametrize("format", READABLE)
def test_blames_a_red_original(format):
    test = replace(PLANNED, verify=Verification("differs", 1, original="failed"), held_back=True)
    said = "has an original that is at fault (failed under Playwright); it stays with Playwright"
    assert said in render(Plan((test,)), format)


def test_layout_is_apart_from_plain_exact_and_explained_once():
    checks = (Assertion(NOTES, 5, "exact"), Assertion(NOTES, 6, "exact", "No size.", layout=True))
    test = replace(PLANNED, assertions=checks, layout_actions=(LayoutAction(NOTES, 4, "Covered."),))
    plan = Plan((test, replace(test, title="again")))
    for format in READABLE:
        shown = render(plan, format)
        assert shown.count("2 assertions and 2 actions would miss") == 1
        assert ("<b>2</b> layout-dependent" if format == "html" else "2 exact, 2 layout-dependent") in shown
    totals = assert_valid(json.loads(render(plan, "json")))["totals"]
    assert (totals["fidelity"]["exact"], totals["layout"]) == (4, {"assertions": 2, "actions": 2})
    assert "Layout" not in render(SAMPLE, "text")


@pytest.mark.parametrize(
    ("plan", "command"),
    [
        (Plan((PLANNED,), options=("--target=dom",)), f"migrate {NOTES} --verify --target=dom"),
        (
            Plan((replace(verified("original"), prunable=True),), options=("--exact",)),
            f"migrate prune {NOTES}",
        ),
        (Plan((verified("original"),)), None),
        (Plan((verified("none"), replace(SAMPLE.tests[1], spec="-a b.ts"))), "migrate './-a b.ts' --verify"),
        (Plan(tuple(replace(PLANNED, spec=f"e2e/{n}/a.ts") for n in range(4))), "migrate e2e --verify"),
        (Plan((blocked("shares", gap("upload")),)), "migrate gaps e2e/share.spec.ts"),
        (Plan((verified("none"),), (OutputFile(NOTES, "", action="delete"),)), None),
        (Plan(), None),
    ],
)
def test_the_next_command(plan, command):
    last = render(plan, "text").splitlines()[-1]
    assert last == f"Next: {command}" if command else not last.startswith("Next")
