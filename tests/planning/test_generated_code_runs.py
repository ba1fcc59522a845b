"""Constructs that harness/'s own suite lacks, migrated there, type-checked and run."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HARNESS = Path(__file__).parents[2] / "harness"
CASES = Path(__file__).parent / "constructs"


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    root = tmp_path_factory.mktemp("constructs") / "app"
    shutil.copytree(HARNESS, root, ignore=shutil.ignore_patterns("node_modules", "test-results", ".migrate"))
    (root / "node_modules").symlink_to(HARNESS / "node_modules", target_is_directory=True)
    shutil.copytree(CASES, root / "e2e-tests", dirs_exist_ok=True)
    command = ["e2e-tests/constructs.spec.ts", "--target=node", "--verify", "--proof=off", "--format=json"]
    done = subprocess.run(
        [sys.executable, "-m", "migrator", *command], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    return root, json.loads(done.stdout)["tests"]


def test_what_holds_verifies_and_what_does_not_fails(migrated):
    _, tests = migrated

    outcomes = {test["title"]: (test["verify"] or {}).get("state") for test in tests}

    assert len(outcomes) == 12
    assert outcomes == {title: "failed" if "must fail" in title else "verified" for title in outcomes}


def test_the_output_and_its_support_code_type_check(migrated):
    root, _ = migrated
    # It imports the page runtime, whose support file the node target does not write.
    (root / "src/testing/migrate_dom_glue.ts").unlink()

    done = subprocess.run(
        ["node", "node_modules/typescript/bin/tsc"], cwd=root, capture_output=True, text=True
    )

    assert (done.returncode, done.stdout) == (0, "")
