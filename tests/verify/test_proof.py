"""One small harness app under Chromium and the emulator, with every way in which the two can disagree."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium
from ports import free_port
from tiny_project import NODE_MODULES

pytestmark = [pytest.mark.slow, needs_chromium]

AT_FAULT = "The original is at fault"
VERIFIED = ["times, ids and ports", "retries", "sound in a loop"]
OTHERS = {
    "another text": ("differs", "двигатели.spec.js:27", "Playwright:    Total 12", "migrated test: Total 0"),
    "another value": ("differs", "двигатели.spec.js:31", "Playwright:    8", "migrated test: 7"),
    "another element": ("differs", "Playwright:    Tea Remove", "migrated test: Jam Remove"),
    "a skipped assertion": ("differs", "двигатели.spec.js:40", "toBeVisible()", "no such step"),
    "another line": ("differs", "двигатели.spec.js:46", "different steps"),
    "red": ("differs", AT_FAULT, "at e2e/originals.spec.js:6"),
    "flaky": ("flaky", AT_FAULT, "only on a retry"),
    "skipped": ("differs", AT_FAULT),
    "in order > fills": ("differs", "originals.spec.js:22"),
    "in order > needs the one before": ("failed", "Fails without an earlier test"),
    'broken $(it) "is" in a loop': ("failed", "Expected: true"),
    "does not load": ("failed", "not under vitest"),
}


class App:
    def __init__(self, root):
        self.root = root
        self.env = {"APP_PORT": str(free_port()), "BROWSER_FILE": CHROMIUM}

    def run(self, *command, code=0, **env):
        variables = {**os.environ, **self.env, **env}
        done = subprocess.run(command, cwd=self.root, env=variables, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def migrate(self, *args, **options):
        target = [] if args[0] == "prune" else ["--target=dom"]
        done = self.run(sys.executable, "-m", "migrator", *args, *target, "--format=json", **options)
        self.log = done.stderr
        return json.loads(done.stdout)

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "--message=Save")

    def workers(self):
        """How many workers Playwright has started."""
        return len((self.root / "workers.log").read_text())


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    root = shutil.copytree(Path(__file__).with_name("two_engines"), tmp_path_factory.mktemp("é") / "my app")
    app = App(shutil.copytree(Path(__file__).with_name("own_glue"), root, dirs_exist_ok=True))
    # Requests, page errors and listeners are compared only where the whole app is loaded.
    spec = root / "e2e/двигатели.spec.js"
    spec.write_bytes(spec.read_bytes().partition(b'test("another request"')[0])
    (app.root / "node_modules").mkdir()
    for package in NODE_MODULES.glob("[!.]*"):
        (app.root / "node_modules" / package.name).symlink_to(package, target_is_directory=True)
    (app.root / ".gitignore").write_text("node_modules\n*.log\n")
    app.run("git", "init")
    app.report = app.migrate("e2e", "--verify", code=1)
    app.first_log = app.log
    app.commit()
    return app


@pytest.fixture
def copy(verified, tmp_path):
    app = App(shutil.copytree(verified.root, tmp_path / "copy", symlinks=True))
    app.env = verified.env
    return app


def by_title(report):
    return {test["title"]: test for test in report["tests"]}


@pytest.mark.parametrize("title", VERIFIED)
def test_noise_is_no_difference(verified, title):
    test = by_title(verified.report)[title]
    verdict = test["verify"]
    assert (verdict["state"], verdict["proof"], verdict["original"]) == ("verified", "original", "passed"), (
        verdict
    )
    assert verdict["steps"] and not test["held_back"]


@pytest.mark.parametrize("title", OTHERS)
def test_a_disagreement_is_told_with_its_line_and_both_values(verified, title):
    state, *words = OTHERS[title]
    test = by_title(verified.report)[title]
    assert (test["verify"]["state"], test["verify"]["proof"], test["held_back"]) == (state, "none", True), (
        test["verify"]
    )
    assert [each for each in words if each not in test["verify"]["message"]] == [], test["verify"]["message"]


def test_playwright_leaves_nothing_behind(verified):
    assert not {"test-results", "playwright-report"} & {path.name for path in verified.root.iterdir()}


def test_a_log_gets_a_line_for_each_file(verified):
    lines = [line for line in verified.first_log.splitlines() if line.endswith(" s left")]
    assert sum(line.startswith("Running originals 3/3: e2e/") for line in lines) == 1
    assert sum(line.startswith("Recording") for line in lines) == 3


def test_a_fresh_clone_is_green_and_stable(copy):
    shutil.rmtree(copy.root / ".migrate")
    report = copy.migrate("e2e", "--check")
    assert {test["title"] for test in report["tests"] if test["held_back"]} == set(OTHERS)
    vitest = ["node", "node_modules/vitest/vitest.mjs", "run"]
    result = json.loads(copy.run(*vitest, "--reporter=json", "--maxWorkers=1", CI="1").stdout)
    assert (result["numPassedTests"], result["numPendingTests"]) == (len(VERIFIED), len(OTHERS))


def test_a_second_run_starts_nothing_and_changes_nothing(copy):
    workers = copy.workers()
    report = copy.migrate("e2e/двигатели.spec.js", "--verify", code=1)
    assert (copy.workers(), copy.log, copy.run("git", "status", "--short").stdout) == (workers, "", "")
    assert by_title(report)["retries"]["verify"]["proof"] == "original"


def test_proof_off_does_not_revive_a_red_original(copy):
    tests = copy.migrate("e2e/originals.spec.js", "--verify", "--proof=off", code=1)["tests"]
    assert {"red", "flaky"} <= {test["title"] for test in tests if test["held_back"]}


def test_prune_takes_only_what_is_proven(copy):
    pruned = copy.migrate("prune", "e2e/двигатели.spec.js", "--dry-run")["tests"]
    assert [test["title"] for test in pruned] == ["times, ids and ports", "retries"]


def test_a_later_run_tries_again_and_goes_on_without_a_browser(copy):
    (copy.root / "e2e/needs-playwright.js").write_text("")
    spec = copy.root / "e2e/unloadable.spec.js"
    spec.write_text(spec.read_text().replace("() => {}", "({ page }) => page.title()"))
    report = copy.migrate(
        str(spec), "--verify", "--proof=require", code=1, BROWSER_FILE=str(copy.root / "absent")
    )
    (test,) = report["tests"]
    assert (test["verify"]["state"], test["verify"]["proof"], test["held_back"]) == (
        "verified",
        "none",
        False,
    )
    assert sum("npx playwright install" in notice for notice in report["notices"]) == 1
    assert "held-back" not in (copy.root / test["output"]).read_text()

    copy.commit()
    report = copy.migrate("prune", str(spec), "--dry-run")
    assert report["tests"] == []
    assert any("--accept-unproven" in notice for notice in report["notices"])


def test_a_failure_starts_at_a_file_whose_name_is_in_another_script(copy):
    (copy.root / "e2e/сбой.spec.js").write_text(
        'import { expect, test } from "./shop.js";\n'
        'test("fails", ({ page }) => expect(page).toHaveTitle("none", { timeout: 1 }));\n'
    )
    [test] = copy.migrate("e2e/сбой.spec.js", "--verify", "--proof=off", code=1)["tests"]
    assert test["verify"]["message"].startswith(f"{test['output']}:")
