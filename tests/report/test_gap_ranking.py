import json
from dataclasses import replace

from sample_plans import SAMPLE, blocked, gap

from migrator.model import Plan
from migrator.report import render_gaps
from migrator.report.ranking import rank


def counts(*tests):
    return [(g.code, g.unlocks, g.blocks, g.touches) for g in rank(Plan(tests)).gaps]


def test_ranks_blocking_then_worked_around_then_by_design():
    assert counts(*SAMPLE.tests) == [
        ("upload", 1, 2, 2),
        ("oauth", 0, 1, 1),
        ("scaffold", 0, 0, 1),
        ("layout", 1, 1, 1),
    ]


def test_a_gap_that_alone_blocks_one_test_beats_one_that_shares_many():
    shared = [blocked(f"t{n}", gap("a"), gap("b")) for n in range(5)]
    assert counts(*shared, blocked("solo", gap("z")))[0] == ("z", 1, 1, 1)


def test_counts_tests_not_calls():
    twice = blocked("t", gap("a", line=5), gap("a", line=6), gap("b", blocking=False))
    assert counts(twice, replace(twice)) == [("a", 2, 2, 2), ("b", 0, 0, 2)]


def test_skipped_tests_gain_nothing():
    assert counts(blocked("t", gap("a"), status="skipped")) == []


def test_an_entry_shows_its_commonest_form_at_its_first_location():
    rare = replace(gap("a", line=1), message="Rare.", excerpt="rare()")
    report = rank(Plan((blocked("t", rare, gap("a", line=7), gap("a", line=9)),)))
    assert render_gaps(report, "text") == (
        "Gaps that block tests\n"
        "  1. [harness: a] alone blocks 1 test, touches 1\n"
        "     No `a` here.\n"
        "     Next: Add a.\n"
        "     Also: Rare.\n"
        "     At e2e/share.spec.ts:7, e2e/share.spec.ts:1, e2e/share.spec.ts:9\n"
        "     | await po.a();\n"
        "\n"
        "1 gap; 0 of 1 test can migrate today\n"
    )


def test_json_names_the_tests_to_be_unlocked():
    report = json.loads(render_gaps(rank(SAMPLE), "json"))
    assert report["schema"] == 1
    assert [(t["title"], t["unlocked"]) for t in report["gaps"][0]["tests"]] == [
        ("shares", True),
        ("shares twice", False),
    ]


def test_the_first_locations_come_from_different_files():
    gaps = gap("a", file="x", line=1), gap("a", file="x", line=2), gap("a", file="y", line=1)
    [entry] = rank(Plan((blocked("t", *gaps),))).gaps
    assert [(at.file, at.line) for at in entry.locations] == [("x", 1), ("y", 1), ("x", 2)]
