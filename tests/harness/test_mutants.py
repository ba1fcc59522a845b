"""benchmarks/mutants.py tells a fault from a harmless change, on both targets."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def test_both_targets_kill_a_fault_and_spare_a_harmless_change(tmp_path):
    def mutants(*numbers):
        command = [sys.executable, ROOT / "benchmarks/mutants.py", ROOT / "harness", "--work", tmp_path]
        options = ["--spec=e2e-tests/tags.spec.ts", "--jobs=1", *(f"--only={each}" for each in numbers)]
        return subprocess.run([*command, *options], capture_output=True, encoding="utf-8", timeout=600)

    assert "The mutants are numbered from 0" in mutants(10**6).stderr
    sites = [site["excerpt"] for site in json.loads((tmp_path / "workspace.json").read_bytes())["sites"]]
    fault = next(number for number, code in enumerate(sites) if code.startswith("fs.renameSync("))
    harmless = sites.index('"pipe"')

    done = mutants(fault, harmless)

    assert done.returncode == 0, done.stdout + done.stderr
    rows = [line for line in done.stdout.splitlines() if line.startswith((f"| {fault} ", f"| {harmless} "))]
    assert [row.split(" | ")[-2:] for row in rows] == [["killed", "killed |"], ["alive", "alive |"]]
    assert "2 mutants, 5 tests on each target." in done.stdout
    assert "__mutant" not in (ROOT / "harness/src/main/git.ts").read_text(encoding="utf-8")
