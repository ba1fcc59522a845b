"""Runs the same cases in Chromium and on the page runtime. Each title states the outcome for both."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from chromium import CHROMIUM, needs_chromium

HERE = Path(__file__).parents[2] / "runtime" / "conformance"
MODULES = HERE.parents[1] / "node_modules"
RUNTIMES = [("vitest3", "happy-dom17"), ("vitest", "happy-dom"), ("vitest", "jsdom")]


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def report_of(script, *args, **env):
    """Runs a test runner; `{report}` and `{folder}` in its arguments are temporary paths."""
    require(shutil.which("node") and (MODULES / script).exists(), "Node and `npm ci`")
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        result = subprocess.run(
            ["node", MODULES / script, *(arg.format(report=report, folder=folder) for arg in args)],
            cwd=HERE,
            env={**os.environ, "TMPDIR": folder, "PLAYWRIGHT_JSON_OUTPUT_FILE": str(report), **env},
            capture_output=True,
            encoding="utf-8",
            timeout=900,
            check=False,
        )
        assert report.exists(), result.stdout + result.stderr
        return json.loads(report.read_text(encoding="utf-8"))


@cache
def vitest_outcomes(vitest, dom="", *filters):
    """Maps (file, titles...) to (status, error text)."""
    arguments = ["run", *filters, "--reporter=json", "--outputFile={report}"]
    report = report_of(f"{vitest}/vitest.mjs", *arguments, CONFORMANCE_DOM=dom)
    assert [file["message"] for file in report["testResults"] if file["message"]] == []
    return {
        (Path(file["name"]).name, *case["ancestorTitles"], case["title"]): (
            case["status"],
            "\n".join(case["failureMessages"]),
        )
        for file in report["testResults"]
        for case in file["assertionResults"]
    }


def playwright_outcomes(suite, titles=()):
    statuses = {"expected": "passed", "unexpected": "failed", "skipped": "skipped"}
    for spec in suite.get("specs", []):
        [test] = spec["tests"]
        errors = [error["message"] for result in test["results"] for error in result["errors"]]
        yield (*titles, spec["title"]), (statuses[test["status"]], "\n".join(errors))
    for child in suite.get("suites", []):
        yield from playwright_outcomes(child, (*titles, child["title"]) if child["title"] else titles)


def surprises(outcomes):
    found = []
    for key, (status, errors) in outcomes.items():
        failure = re.match(r"fails(?: with (.*?))?: ", key[-1])
        expected = "failed" if failure else "skipped" if key[-1].startswith("skips: ") else "passed"
        if status != expected or (failure and (failure[1] or "") not in errors):
            found.append(f"{' > '.join(key)}: {status}\n{errors}")
    return "\n\n".join(found)


def statuses(outcomes):
    return {key: status for key, (status, _) in outcomes.items()}


@pytest.mark.parametrize(("vitest", "dom"), RUNTIMES)
def test_runtime_gives_the_stated_outcomes(vitest, dom):
    outcomes = vitest_outcomes(vitest, dom)
    assert not surprises(outcomes)
    assert len(outcomes) >= 150


@needs_chromium
def test_chromium_gives_the_same_outcomes():
    arguments = ["test", "--reporter=json", "--output={folder}/results"]
    # One browser context, reset between cases, saves time.
    report = report_of("playwright/cli.js", *arguments, CHROMIUM=CHROMIUM, PW_TEST_REUSE_CONTEXT="1")
    outcomes = dict(playwright_outcomes(report))
    assert not surprises(outcomes)
    for runtime in RUNTIMES:
        assert statuses(vitest_outcomes(*runtime)) == statuses(outcomes)


def test_what_only_the_runtime_does():
    outcomes = vitest_outcomes("vitest")
    assert outcomes
    assert not surprises(outcomes)


def test_failures_point_at_the_test():
    for key, (status, errors) in vitest_outcomes("vitest").items():
        if status == "failed" and "the glue lacks" not in key[-1]:
            assert key[0] in re.findall(r"^ +at .*", errors, re.MULTILINE)[0], errors


def test_node_matchers_on_vitest_3():
    outcomes = vitest_outcomes("vitest3", "", "matchers", "-t", "^(?!the DOM target)")
    ran = {key: outcome for key, outcome in outcomes.items() if not key[-1].startswith("the DOM target")}
    assert len(ran) == len(outcomes) - 1 > 0
    assert not surprises(ran)
