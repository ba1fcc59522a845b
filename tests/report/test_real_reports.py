"""The commands on the suite in harness/, with the real planner, and on copies of the released projects."""

import json
import runpy
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner
from published_schema import SCHEMA_FILE, assert_valid

from migrator.cli import main

FROZEN = Path(__file__).parents[1] / "compat/frozen"
SPECS = str(Path(__file__).parents[2] / "harness" / "e2e-tests")


def migrate(*args):
    result = CliRunner().invoke(main, args)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_real_shards_merge_into_one_run(tmp_path):
    run = [SPECS, "--dry-run", "--no-format", "--format", "json"]
    for part in (1, 2, 3):
        (tmp_path / f"{part}.json").write_text(migrate(*run, "--shard", f"{part}/3"), encoding="utf-8")
    assert json.loads(migrate("report", str(tmp_path), "--format", "json")) == assert_valid(
        json.loads(migrate(*run))
    )
    assert assert_valid(json.loads((tmp_path / "2.json").read_text()))["shards"] == [{"part": 2, "parts": 3}]


def test_the_published_schema_is_current():
    assert SCHEMA_FILE.read_text(encoding="utf-8") == migrate("report", "--schema"), (
        "run: migrate report --schema > docs/report.schema.json"
    )


@pytest.mark.parametrize("name", ["shop", "spa"])
def test_the_schema_accepts_a_released_report_but_not_a_wrong_one(name):
    report = assert_valid(json.loads((FROZEN / name / "report.json").read_text(encoding="utf-8")))
    report["tests"][0]["status"] = "proven"
    with pytest.raises(jsonschema.ValidationError):
        assert_valid(report)


def test_gaps_names_what_the_node_target_lacks():
    report = json.loads(migrate("gaps", SPECS, "--target", "node", "--format", "json"))
    assert report["gaps"][0]["code"] == "needs-dom"
    assert {"rule", "harness", "browser"} <= {gap["kind"] for gap in report["gaps"]}
    assert all(gap["next_step"] and gap["locations"] for gap in report["gaps"])


@pytest.mark.release
def test_reports_of_verify_prune_and_init_fit_the_schema(tmp_path):
    checkout = runpy.run_path(str(FROZEN.with_name("compat_support.py")))["Checkout"]
    shop = checkout.thaw("shop", tmp_path)
    given = [str(shop.root / "e2e/cart.spec.ts"), "--allow-rule-modules", "--format", "json"]
    assert assert_valid(json.loads(migrate(*given, "--verify")))["totals"]["verify"]["verified"]
    shop.commit()
    assert assert_valid(json.loads(migrate("prune", *given, "--accept-projected", "--accept-unproven")))[
        "tests"
    ]
    assert assert_valid(json.loads(migrate("init", "--root", str(shop.root), "--format", "json")))["files"]
