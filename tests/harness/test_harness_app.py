"""Runs harness/ for real: its own checks, a verified migration of its suite, and a few seeded bugs."""

import json
import os
import shutil
import subprocess
import sysconfig
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HARNESS = Path(__file__).parents[2] / "harness"
MIGRATE = shutil.which("migrate", path=sysconfig.get_path("scripts")) or "migrate"
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


def require(present, reason):
    if present:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def installed():
    require((HARNESS / "node_modules").is_dir(), "harness/ is not installed: run `npm ci` there")


@pytest.fixture
def chromium():
    names = [os.environ["CHROMIUM_PATH"]] if os.environ.get("CHROMIUM_PATH") else BROWSERS
    require(any(map(shutil.which, names)), "no Chromium: put it on PATH or set CHROMIUM_PATH")


def run(command, cwd=HARNESS, code=0, **env):
    # The tests use the fake model and a managed target, whatever the shell has set.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHAT_")}
    env = {**inherited, "MIGRATE": MIGRATE, "NO_COLOR": "1", **env}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def npm(script, *args, **options):
    return run([shutil.which("npm"), "run", "--silent", script, "--", *args], **options)


@pytest.mark.release
def test_the_harness_and_the_model_tiers_pass():
    report = json.loads(npm("test", "--reporter=json").stdout)

    assert report["numPassedTests"] >= 40
    assert report["numPendingTests"] == 1, "only the real-model test may skip"


@pytest.mark.release
def test_the_tests_that_stay_in_playwright_pass(chromium):
    stats = json.loads(npm("e2e", "rendering", "--reporter=json", "--update-snapshots=none").stdout)["stats"]

    assert stats["expected"] == 2
    assert stats["skipped"] == stats["flaky"] == 0


def test_every_other_test_is_proven_against_its_original(tmp_path, chromium):
    copy = tmp_path / "harness copy"
    shutil.copytree(HARNESS, copy, ignore=shutil.ignore_patterns("node_modules", "test-results", ".migrate"))
    (copy / "node_modules").symlink_to(HARNESS / "node_modules", target_is_directory=True)

    tests = json.loads(run([MIGRATE, "e2e-tests", "--verify", "--format", "json"], cwd=copy).stdout)["tests"]

    assert Counter((test["status"], test["target"]) for test in tests) == {
        ("migrated", "node"): 20,
        ("migrated", "dom"): 11,
        ("browser-only", None): 2,
    }
    results = [test["verify"] for test in tests if test["status"] == "migrated"]
    assert {(result["state"], result["proof"]) for result in results} == {("verified", "original")}
    assert sum(result["steps"] for result in results) >= 150
    matched = {
        item["path"] for result in results for item in result["baselines"] if item["state"] == "matches"
    }
    assert matched == {
        f"e2e-tests/snapshots/{file.name}" for file in (copy / "e2e-tests/snapshots").iterdir()
    }


@pytest.mark.release
def test_seeded_bugs_are_caught_by_both_suites(chromium):
    bugs = ["approval-is-not-awaited", "rejection-is-not-shown", "switch-cannot-be-turned-off"]
    specs = ["--spec", "e2e-tests/approval.spec.ts", "--spec", "e2e-tests/pages.spec.ts"]

    output = npm("detect", *bugs, *specs).stdout

    assert "| `approval-is-not-awaited` | flow | 3 | 3 | 0 | 0 | 0 |" in output
    assert "| `rejection-is-not-shown` | ui | 1 | 0 | 1 | 0 | 0 |" in output
    assert "| `switch-cannot-be-turned-off` | ui | 1 | 1 | 0 | 0 | 0 |" in output


@pytest.mark.release
def test_the_demo_shows_a_proven_migration(tmp_path, chromium):
    result = npm("demo", TMPDIR=str(tmp_path), TEMP=str(tmp_path))
    output = result.stdout

    assert "await setupChatFlowHarness(" in output
    assert "4 verified" in output
    assert "4 against the original" in output
    assert "2 tests on the emulator, 1 in the browser" in result.stderr
