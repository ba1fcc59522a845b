"""What given runs do to the report, the lock and the exit code. No Playwright runs."""

from pathlib import Path

import pytest

from migrator.model import LockEntry, WebRun
from migrator.playwright.options import VerifyOptions
from migrator.playwright.run_results import Trace
from migrator.project.checkout import Project
from migrator.report.summary import exit_code
from migrator.web import lock
from migrator.web.events import Attempt, Listed
from migrator.web.plan import plan_in_place
from migrator.web.suite_runner import Run, SuiteRunner

PROOF = LockEntry("a.spec.ts", "test", "chromium", "1")


def passed(seconds=1.0, **fields):
    usual = {"status": "passed", "expected": "passed", "trace": Trace()}
    return Attempt("test", seconds=seconds, ended=seconds, **usual | fields)


def failed(**fields):
    return passed(status="failed", **fields)


@pytest.fixture
def verify(tmp_path, monkeypatch):
    """Takes the attempts in the browser, and one for each run on the emulator."""

    def planned(in_browser, on_emulator, *, is_locked):
        (spec := tmp_path.resolve() / "a.spec.ts").touch()
        test = Listed("test", str(spec), "test", 1, "chromium", "1", "test", False, True, False, True)
        left = list(on_emulator)

        def run(_suite, engine, _label, _only=None, **_):
            attempts = in_browser if engine == "browser" else [left.pop(0)]
            return Run({"test": test}, attempts={"test": attempts}, seconds=10)

        monkeypatch.setattr(SuiteRunner, "run", run)
        lock.write(tmp_path, lock.updated(tmp_path, WebRun((PROOF,) * is_locked)))
        plan = plan_in_place(Project.open(Path(tmp_path)), [str(spec)], ["playwright"], VerifyOptions())
        assert not left
        lock.write(tmp_path, plan.files)
        return plan

    return planned


# The runs and whether the test is in the lock; then its cause, whether it is in the lock, and the exit code.
CASES = {
    "proven": ([passed()], [passed()], False, None, True, 0),
    "clearly slower": ([passed()], [passed(3), passed(3)], False, "slower", False, 0),
    "slow only while warming up": ([passed()], [passed(3, is_cold=True)], False, None, True, 0),
    "slow once": ([passed()], [passed(9), passed(2)], False, None, True, 0),
    "a little slower, in the lock": ([passed()], [passed(3)], True, None, True, 0),
    "far slower, in the lock": ([passed()], [passed(9), passed(9)], True, "slower", False, 0),
    "a gap": ([passed()], [failed(lacks="page.pdf")], True, "needs-browser", False, 0),
    "fails on the emulator": ([passed()], [failed()], False, "fails-on-emulator", False, 0),
    "fails on the emulator, in the lock": ([passed()], [failed()], True, "fails-on-emulator", False, 1),
    "fails in the browser": ([failed()], [], False, "fails-in-browser", False, 1),
    "fails on both, in the lock": ([failed()], [failed()], True, "fails-in-browser", True, 1),
    "only the emulator passes it": ([failed()], [passed()], True, "fails-in-browser", False, 1),
    "flaky": ([failed(), passed()], [], False, "flaky", False, 0),
    "cut off": ([failed(cut_off=("shop.test",))], [], False, "cut-off", False, 0),
    "cut off, in the lock": ([failed(cut_off=("shop.test",))], [failed()], True, "cut-off", True, 0),
    "fails without a host that it can pass without": (
        [passed(cut_off=("ads.test",)), failed(cut_off=("ads.test",))],
        [],
        False,
        "fails-in-browser",
        False,
        1,
    ),
    "after a failed set-up": ([], [passed(status="skipped")], True, "not-run", True, 0),
    "its own browser": ([passed()], [passed(bypass="own-browser")], True, "own-browser", False, 0),
    "not traced": ([passed(trace=None)], [passed()], False, "unusable", False, 0),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verify, tmp_path, name):
    in_browser, on_emulator, is_locked, *expected = CASES[name]
    plan = verify(in_browser, on_emulator, is_locked=is_locked)
    cause = next((gap.code for gap in plan.tests[0].gaps), None)
    assert [cause, PROOF in lock.read(tmp_path), exit_code(plan)] == expected


def test_a_proof_has_the_approximations_of_all_its_runs(verify):
    runs = [passed(9, approximations=("sizes",)), passed(approximations=("canvas",))]
    [proof] = verify([passed()], runs, is_locked=False).web.proven
    assert proof.approximations == ("canvas", "sizes")


def test_the_time_with_us_is_less_what_the_proven_tests_save(verify):
    plan = verify([passed(4)], [passed(1)], is_locked=False)
    assert (plan.web.browser_seconds, plan.web.exec_seconds) == (10, 7)
