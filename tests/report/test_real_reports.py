"""The commands on the suite in harness/, with the real planner. Nothing is written."""

import json
from pathlib import Path

from click.testing import CliRunner

from migrator.cli import main

SPECS = str(Path(__file__).parents[2] / "harness" / "e2e-tests")


def migrate(*args):
    result = CliRunner().invoke(main, args)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_real_shards_merge_into_one_run(tmp_path):
    run = [SPECS, "--dry-run", "--no-format", "--format", "json"]
    for part in (1, 2, 3):
        (tmp_path / f"{part}.json").write_text(migrate(*run, "--shard", f"{part}/3"), encoding="utf-8")
    assert json.loads(migrate("report", str(tmp_path), "--format", "json")) == json.loads(migrate(*run))


def test_gaps_names_what_the_node_target_lacks():
    report = json.loads(migrate("gaps", SPECS, "--target", "node", "--format", "json"))
    assert report["gaps"][0]["code"] == "needs-dom"
    assert {"rule", "harness", "browser"} <= {gap["kind"] for gap in report["gaps"]}
    assert all(gap["next_step"] and gap["locations"] for gap in report["gaps"])
