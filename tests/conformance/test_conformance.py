"""Runs the same cases in Chromium and on each host that ships. A case's title states its outcome."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from chromium import CHROMIUM, needs_chromium
from ports import free_port

pytestmark = pytest.mark.slow

HERE = Path(__file__).parents[2] / "runtime" / "conformance"
MODULES = HERE.parents[1] / "node_modules"
ON_THE_EMULATOR = (sys.executable, "-m", "migrator", "exec", "--engine", "emulator", "--")
# By folder, at least this many cases must have run.
COUNTS = {".": 370, "web": 48}


def report_of(script, *args, launcher=(), cwd=HERE, **env):
    """Runs a test runner; `{report}` and `{folder}` in its arguments are temporary paths."""
    if not (shutil.which("node") and (MODULES / script).exists()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Node and `npm ci`")
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        result = subprocess.run(
            [
                *launcher,
                "node",
                MODULES / script,
                *(arg.format(report=report, folder=folder) for arg in args),
            ],
            cwd=cwd,
            env={**os.environ, "TMPDIR": folder, "PLAYWRIGHT_JSON_OUTPUT_FILE": str(report), **env},
            capture_output=True,
            encoding="utf-8",
            timeout=900,
            check=False,
        )
        assert report.exists(), result.stdout + result.stderr
        return json.loads(report.read_text(encoding="utf-8"))


@cache
def vitest_outcomes(vitest, *options):
    """Maps (file, titles...) to (status, error text)."""
    report = report_of(f"{vitest}/vitest.mjs", "run", *options, "--reporter=json", "--outputFile={report}")
    assert [file["message"] for file in report["testResults"] if file["message"]] == []
    return {
        (Path(file["name"]).name, *case["ancestorTitles"], case["title"]): (
            case["status"],
            "\n".join(case["failureMessages"]),
        )
        for file in report["testResults"]
        for case in file["assertionResults"]
    }


def playwright_outcomes(folder, *filters, **how):
    arguments = ["test", *filters, "--reporter=json", "--output={folder}/results"]
    report = report_of("playwright/cli.js", *arguments, cwd=HERE / folder, PORT=str(free_port()), **how)
    assert report["errors"] == []
    outcomes = dict(outcomes_in(report))
    assert len(outcomes) >= (1 if filters else COUNTS[folder])
    return outcomes


def outcomes_in(suite, titles=()):
    statuses = {"expected": "passed", "unexpected": "failed", "skipped": "skipped", "flaky": "flaky"}
    for spec in suite.get("specs", []):
        [test] = spec["tests"]
        errors = [error["message"] for result in test["results"] for error in result["errors"]]
        yield (*titles, spec["title"]), (statuses[test["status"]], "\n".join(errors))
    for child in suite.get("suites", []):
        yield from outcomes_in(child, (*titles, child["title"]) if child["title"] else titles)


def surprises(outcomes, known=None):
    """`known` has the cases that this host fails, each with a part of its error."""
    found, unseen = [], dict(known or {})
    for key, (status, errors) in outcomes.items():
        name = " > ".join(key)
        if name in unseen:
            expected, text = "failed", unseen.pop(name)
        elif failure := re.match(r"fails(?: with (.*?))?: ", key[-1]):
            expected, text = "failed", failure[1] or ""
        else:
            expected, text = "skipped" if key[-1].startswith("skips: ") else "passed", ""
        if status != expected or text not in errors:
            found.append(f"{name}: {status}\n{errors}")
    return "\n\n".join([*found, *(f"{name}: no such case" for name in unseen)])


@needs_chromium
class TestInChromium:
    """A class gets a worker of its own, beside the emulator's."""

    @pytest.mark.parametrize("folder", COUNTS)
    def test_the_cases(self, folder):
        # One browser context, reset between cases, saves time. The loading cases need their own.
        reuse = {"PW_TEST_REUSE_CONTEXT": "1"} if folder == "." else {}
        outcomes = playwright_outcomes(folder, CHROMIUM=CHROMIUM, **reuse)
        # On a busy machine, a step may overtake an event of the last one. A wrong case fails again.
        if files := {key[0] for key, outcome in outcomes.items() if surprises({key: outcome})}:
            again = playwright_outcomes(folder, *files, CHROMIUM=CHROMIUM, **reuse)
            outcomes |= {key: outcome for key, outcome in again.items() if not surprises({key: outcome})}
        assert not surprises(outcomes)


@pytest.mark.parametrize("folder", COUNTS)
def test_under_exec(folder):
    expectations = tomllib.loads((HERE / "expectations.toml").read_text(encoding="utf-8"))
    # No browser can start, so each verdict is the emulator's.
    no_browser = str(HERE / "no-browser")
    outcomes = playwright_outcomes(folder, launcher=ON_THE_EMULATOR, CHROMIUM=no_browser, HAND_OVERS="1")
    assert not surprises(outcomes, expectations.get(folder))


def test_on_the_vitest_host():
    outcomes = vitest_outcomes("vitest", "--mode=cases")
    assert not surprises(outcomes)
    assert len(outcomes) >= COUNTS["."]


def test_what_only_the_runtime_does():
    outcomes = vitest_outcomes("vitest")
    assert outcomes
    assert not surprises(outcomes)


def test_failures_point_at_the_test():
    for key, (status, errors) in vitest_outcomes("vitest").items():
        if status == "failed" and "the glue lacks" not in key[-1]:
            assert key[0] in re.findall(r"^ +at .*", errors, re.MULTILINE)[0], errors


@pytest.mark.release
def test_node_matchers_on_vitest_3():
    outcomes = vitest_outcomes("vitest3", "matchers", "-t", "^(?!the DOM target)")
    ran = {key: outcome for key, outcome in outcomes.items() if not key[-1].startswith("the DOM target")}
    assert len(ran) == len(outcomes) - 1 > 0
    assert not surprises(ran)
