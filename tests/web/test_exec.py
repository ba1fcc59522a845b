"""One run of suite/run on the newest Playwright. Its tests tagged @seam, which between them use every
private part of Playwright that we do, also run on the oldest."""

import re
import subprocess
from dataclasses import replace
from functools import cache
from zipfile import ZipFile

import pytest
from chromium import needs_chromium
from web_apps import PLAYWRIGHT, App, engines, is_listening

pytestmark = [pytest.mark.slow, needs_chromium]

EMULATOR, BROWSER, BOTH = ["emulator"], ["browser"], ["emulator", "browser"]
# The engine of each attempt and Playwright's outcome, in its order. Other worker options come last.
AT_BOTH_ENDS = {
    "acts and asserts": (EMULATOR, "expected"),
    "is new": (BROWSER, "expected"),
    "extends expect": (EMULATOR, "expected"),
    "fails only on the emulator": (BOTH, "expected"),
    "starts a group": (BOTH, "expected"),
    "sends a group back": (BOTH, "expected"),
    "ends a group": (BROWSER, "expected"),
    "writes by the page": (EMULATOR, "unexpected"),
    "loops for ever": (BOTH, "unexpected"),
    "launches a browser": (BROWSER, "expected"),
    "opens a worker's page": (BROWSER, "expected"),
    "is new and writes before it takes a worker's page": (BROWSER, "expected"),
    "passes while a trace is on": (EMULATOR, "expected"),
    "fails on both": (BOTH, "unexpected"),
}
AT_THE_NEWEST = {
    "configures and merges expect": (EMULATOR, "expected"),
    "merges tests": (EMULATOR, "expected"),
    "outlives the page's own errors": (EMULATOR, "expected"),
    "keeps our flags from what it starts": (EMULATOR, "expected"),
    "fails softly on the emulator": (BOTH, "expected"),
    "catches a gap": (BOTH, "expected"),
    "skips itself on the emulator": (BOTH, "expected"),
    "expects to fail on the emulator": (BOTH, "expected"),
    "is proven in a group": (BROWSER, "expected"),
    "is new in a group": (BROWSER, "expected"),
    "shares a page": (BROWSER, "expected"),
    "is new and shares a page": (BROWSER, "expected"),
    "fills a page of proven tests": (EMULATOR, "expected"),
    "reads a page of proven tests": (EMULATOR, "expected"),
    "writes by request": (EMULATOR, "unexpected"),
    "writes by fetch": (EMULATOR, "unexpected"),
    "writes by a WebSocket": (EMULATOR, "unexpected"),
    "writes and fails on both": ([*BOTH, "browser"], "unexpected"),
}
CASES = [("oldest", title) for title in AT_BOTH_ENDS] + [("newest", t) for t in AT_BOTH_ENDS | AT_THE_NEWEST]


@pytest.fixture(scope="module")
def run_at(tmp_path_factory):
    @cache
    def run(end):
        app = App(tmp_path_factory.mktemp(end), "suite", end)
        app.lock(entry for entry in app.listing() if "is new" not in entry.title)
        # One more than the real failures, which the attempts that fell back would exceed.
        filters = ["--grep=@seam", "--max-failures=4"] if end == "oldest" else ["--max-failures=8"]
        app.done = app.migrate("exec", "--", *PLAYWRIGHT, "run/", *filters)
        print(app.done.stdout, app.done.stderr)
        return app

    return run


@pytest.fixture(params=["oldest", "newest"])
def app(run_at, request):
    return run_at(request.param)


@pytest.fixture
def newest(run_at):
    return run_at("newest")


@pytest.mark.parametrize(("end", "title"), CASES)
def test_where_a_test_runs_and_how_it_ends(run_at, end, title):
    attempts, outcome = (AT_BOTH_ENDS | AT_THE_NEWEST)[title]
    test = run_at(end).results()[title]
    assert (run_at(end).attempts()[title], test["status"]) == (attempts, outcome)
    assert engines(test)[-1] == attempts[-1]
    # An attempt that fell back is in no report.
    assert [result["retry"] for result in test["results"]] == list(range(attempts.count("browser") or 1))


def test_a_fallback_keeps_the_order_and_leaves_only_an_annotation(app):
    assert [title for title in app.attempts() if title in AT_BOTH_ENDS] == list(AT_BOTH_ENDS)
    assert engines(app.results()["fails only on the emulator"]) == BOTH
    assert "printed on the browser" in app.done.stdout and "printed on the emulator" not in app.done.stdout


def test_a_failure_has_the_browsers_trace_and_screenshot(app):
    [result] = app.results()["fails on both"]["results"]
    files = {each["name"]: each["path"] for each in result["attachments"]}
    assert (app.root / files["screenshot"]).stat().st_size
    # Not with our script among its sources.
    assert 0 < max(each.file_size for each in ZipFile(files["trace"]).infolist()) < 500_000


def test_after_a_write_the_failure_says_how_to_use_the_browser(app):
    [result] = app.results()["writes by the page"]["results"]
    assert "migrate exec --engine browser" in result["errors"][-1]["message"]


def test_an_endless_loop_is_a_time_out_and_leaves_no_server(app):
    assert app.results()["loops for ever"]["results"][0]["status"] == "timedOut"
    assert not is_listening(app.other_port) and not is_listening(app.port)


def test_a_new_approximation_sends_a_test_to_the_browser(tmp_path):
    app = App(tmp_path, "suite")
    entries = (entry for entry in app.listing() if entry.spec == "measures.spec.js")
    app.lock(replace(entry, approximations=("sizes",) * ("as proven" in entry.title)) for entry in entries)
    done = app.migrate("exec", "--", *PLAYWRIGHT, "measures.spec.js")
    assert app.attempts() == {"measures as proven": EMULATOR, "measures": BOTH, "writes and measures": BOTH}
    assert done.returncode == 0, done.stdout
    assert done.stderr.count("fell back: the page now uses the approximation `sizes`") == 2


def test_every_test_has_an_engine(newest):
    results = newest.results()
    assert all(map(engines, results.values()))
    assert (engines(results["has no page"]), engines(results["has no page [firefox]"])) == (EMULATOR, BROWSER)
    assert (
        results["is always skipped"]["status"]
        == results["skips itself before it looks"]["status"]
        == "skipped"
    )


def test_the_exit_code_and_the_last_lines(newest):
    headline, *fallbacks = newest.done.stderr[newest.done.stderr.index("migrate: ") :].splitlines()
    assert newest.done.returncode == 1
    assert headline.startswith(
        "migrate: 14 tests on the emulator, 20 in the browser (11 fell back, 4 not proven, "
    )
    assert (
        "catches a gap [chromium] fell back: the test needs a browser (locator.boundingBox)" in fallbacks[2]
    )
    # The place alone, since an error's message may contain a secret.
    assert re.search(r"fell back: the test failed on the emulator at [\w/-]+\.spec\.\w+:\d+$", fallbacks[0])
    assert fallbacks[-1].strip().startswith("... and 1 more")


def test_the_plain_command_runs_the_same_tests_in_the_same_order(newest, tmp_path):
    plain = App(tmp_path, "suite")
    subprocess.run([*PLAYWRIGHT, "a-green"], cwd=plain.root, env=plain.env, check=True, timeout=900)
    theirs, ours = plain.results(), newest.results()
    assert list(plain.attempts()) == list(newest.attempts())[: len(plain.attempts())]
    assert {title: ours[title]["status"] for title in theirs} == {t: theirs[t]["status"] for t in theirs}
    assert {engine for each in plain.attempts().values() for engine in each} == {"browser"}


@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_what_judges_several_tests_outlasts_a_fallback(tmp_path, end):
    app = App(tmp_path, "suite", end)
    app.lock(app.listing())
    done = app.migrate("exec", "--", *PLAYWRIGHT, "shared-state/")
    outcomes = {title: (app.attempts()[title], test["status"]) for title, test in app.results().items()}
    assert outcomes == {
        "gives afterAll a cause": (BOTH, "expected"),
        "ends before afterAll": (BOTH, "unexpected"),
        "wraps newContext and goto": (EMULATOR, "expected"),
        "lacks its snapshot": (BOTH if end == "oldest" else EMULATOR, "unexpected"),
        "gives the worker's fixture a cause": (EMULATOR, "expected"),
        "ends that worker": (BOTH, "expected"),
    }
    assert "the worker saw a fault" in done.stdout


def test_the_emulator_alone_takes_every_test_and_has_no_fallback(tmp_path):
    app = App(tmp_path, "suite")
    app.env["CHROMIUM"] = "missing"
    done = app.migrate("exec", "--engine=emulator", "--", *PLAYWRIGHT, "b-fallback", "-x")
    assert (done.returncode, app.attempts()) == (1, {"fails only on the emulator": EMULATOR})
