"""`--verify`: a run in Chromium, one on the emulator, and a second of each for the tests that disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from migrator.errors import InputError
from migrator.web import browser_reasons
from migrator.web.events import Attempt, Listed
from migrator.web.suite_runner import Run, SuiteRunner
from migrator.web.verdicts import Evidence, Verdict, with_serial_groups, without_lenders


@dataclass(frozen=True)
class VerificationRun:
    verdicts: Sequence[Verdict]
    browser: Run
    emulator: Run

    @property
    def attempts_with_us(self) -> list[Attempt]:
        """Each passing test's attempt, on the engine that `exec` gives it."""
        chosen = (each.in_browser[-1:] if each.cause else [each.on_emulator] for each in self.verdicts)
        return [attempt for attempts in chosen for attempt in attempts if attempt and attempt.passed]

    @property
    def seconds_with_us(self) -> float:
        """The browser run's time, less what the proven tests save each of its workers."""
        attempts = [each for runs in self.browser.attempts.values() for each in runs if each.seconds]
        proven = [(v.in_browser[-1], v.on_emulator) for v in self.verdicts if not v.cause and v.on_emulator]
        if not attempts or not proven:
            return self.browser.seconds
        span = max(each.ended for each in attempts) - min(each.ended - each.seconds for each in attempts)
        workers = max(1.0, sum(each.seconds for each in attempts) / span)
        return self.browser.seconds - sum(theirs.seconds - ours.seconds for theirs, ours in proven) / workers


def run_verification(suite: SuiteRunner, is_locked: Callable[[Listed], bool]) -> VerificationRun:
    browser = suite.run("browser", "In the browser")
    unlaunched = _launch_failures(browser)
    passes = (each for attempts in browser.attempts.values() for each in attempts if each.passed)
    spare = frozenset(host for each in passes for host in each.cut_off)
    evidence = [
        Evidence(
            suite,
            test,
            is_locked(test),
            browser.attempts.get(test.id, []),
            unlaunched.get(test.project),
            spare,
        )
        for test in browser.tests.values()
    ]

    def run_only(engine: str, label: str, chosen: Sequence[Evidence], *, patient: bool = True) -> Run:
        ids = [each.test.id for each in chosen]
        return suite.run(engine, label, ids, patient=patient) if ids else Run()

    hopeful = [each for each in evidence if each.is_worth_emulating]
    emulator = run_only("emulator", "On the emulator", hopeful, patient=False)
    for key in emulator.teardown_errors.keys() - browser.teardown_errors.keys():
        failed = {"status": "failed", "error": emulator.teardown_errors[key]}
        runs = emulator.attempts.get(key, [])
        runs[:] = [structs.replace(each, **failed) if each.passed else each for each in runs]
    evidence = [replace(each, on_emulator=_last(emulator, each)) for each in evidence]
    # A value may be random, a browser may be read too early, and a timing may be noise.
    found = {each.test.id: each.verdict().cause for each in evidence}
    differing = [each for each in evidence if found[each.test.id] is browser_reasons.DIFFERS]
    slow = [each for each in evidence if found[each.test.id] is browser_reasons.SLOWER]
    theirs = run_only("browser", "In the browser again", differing)
    ours = run_only("emulator", "On the emulator again", [*differing, *slow])
    verdicts = [each.with_second_runs(_last(theirs, each), _last(ours, each)).verdict() for each in evidence]
    return VerificationRun(with_serial_groups(without_lenders(verdicts)), browser, emulator)


def _launch_failures(run: Run) -> dict[str, Attempt]:
    """By project, an attempt whose browser did not start. Such a run says nothing about the tests."""
    # A set-up runs without being one of the tests.
    projects = {key: run.tests[key].project if key in run.tests else key for key in run.attempts}
    attempts = [(projects[key], each) for key, made in run.attempts.items() for each in made]
    failures = {project: each for project, each in attempts if each.launch_failed}
    if failures and not any(each.passed and project not in failures for project, each in attempts):
        [first, *_] = failures.values()
        raise InputError(f"Chromium does not start, so nothing can be proven: {first.error.message}")
    return failures


def _last(run: Run, evidence: Evidence) -> Attempt | None:
    """A command may run a test twice. Then a failure counts."""
    attempts = run.attempts.get(evidence.test.id, [])
    return min(reversed(attempts), key=lambda attempt: attempt.passed, default=None)
