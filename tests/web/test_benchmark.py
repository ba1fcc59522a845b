"""benchmarks/engines.py counts from Playwright's JSON report. No time is asserted."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SCRIPT = Path(__file__).parents[2] / "benchmarks/engines.py"
WRITES_REPORT = "import os, sys; open(os.environ['PLAYWRIGHT_JSON_OUTPUT_NAME'], 'w').write(sys.argv[1])"


def benchmark(checkout, report):
    (checkout / "package.json").write_text("{}")
    command = [
        sys.executable,
        SCRIPT,
        checkout,
        "--",
        sys.executable,
        "-c",
        WRITES_REPORT,
        json.dumps(report),
    ]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=False)


def spec(status, *engines):
    notes = [{"type": "engine", "description": engine} for engine in engines]
    return {"tests": [{"status": status, "annotations": [{"type": "slow"}, *notes]}]}


def test_a_test_counts_for_the_engine_of_its_verdict(tmp_path):
    block = {"specs": [spec("unexpected", "emulator", "browser"), spec("skipped", "browser")]}
    file = {"specs": [spec("expected", "emulator"), spec("expected", "browser")], "suites": [block]}
    run = benchmark(tmp_path, {"suites": [file]})
    header, _, *rows = (line.strip("| ").split(" | ") for line in run.stdout.splitlines()[:4])
    assert [row[0] for row in rows] == ["plain", "exec"], run.stderr
    assert dict(zip(header[6:], map(int, rows[1][6:]), strict=True)) == {
        "Passed": 2,
        "Failed": 1,
        "Flaky": 0,
        "Skipped": 1,
        "Emulator": 1,
        "Browser": 2,
        "Fell back": 1,
    }


def test_a_run_without_tests_gives_no_time(tmp_path):
    run = benchmark(tmp_path, {"suites": [], "errors": [{"message": "The port is taken"}]})
    assert (run.returncode, run.stdout.splitlines()[2:]) == (1, [])
    assert "The port is taken" in run.stderr
