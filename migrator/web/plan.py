"""`migrate PATH...` in a web app: Playwright's tests, the lock and the verdicts of --verify, as a plan."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from migrator.errors import InputError
from migrator.model import Gap, LockEntry, OriginalState, Plan, PlannedTest, Problem, Verification, WebRun
from migrator.playwright.options import VerifyOptions
from migrator.project.checkout import Project
from migrator.project.masking.mask import MASKED, mask_for
from migrator.project.paths import real
from migrator.project.playwright_config_path import server_setting
from migrator.project.root import locations
from migrator.web import browser_reasons, lock
from migrator.web.command import command_of
from migrator.web.events import Listed
from migrator.web.suite_runner import Run, SuiteRunner
from migrator.web.time_sinks import time_sinks
from migrator.web.verdicts import Verdict, with_serial_groups, without_running
from migrator.web.verification import run_verification
from migrator.wording import grouped, shorten


def plan_in_place(
    project: Project,
    paths: Sequence[str],
    command: Sequence[str] = (),
    verify: VerifyOptions | None = None,
    shard: tuple[int, int] = (1, 1),
) -> Plan:
    """Writes nothing. The plan's only file is the updated lock."""
    root, locked = project.root, lock.read(project.root)
    places, errors = _places(root, paths, locked)
    if not places:
        return Plan(errors=errors)
    suite = SuiteRunner(root, command_of(project, command), places, locked, verify or VerifyOptions(), shard)
    try:
        plan = _verified(_Planner(suite)) if verify else _listed(_Planner(suite))
    except InputError as error:
        raise InputError(mask_for(root).text(error.message), error.file, error.line) from None
    assert plan.web
    notices = plan.notices
    for spec, problem in suite.broken.items():
        if any(map(Path(spec).is_relative_to, places)):
            errors += (problem,)
        else:
            notices += (f"{problem.file} does not load, so Playwright was run without it.",)
    if not (plan.tests or errors or plan.web.dropped) and shard[1] == 1:
        errors += (Problem(paths[0], 0, f"`{suite.command}` finds no test at this path"),)
    return replace(plan, files=lock.updated(root, plan.web), errors=errors, notices=notices)


def _places(
    root: Path, paths: Sequence[str], locked: set[LockEntry]
) -> tuple[list[Path], tuple[Problem, ...]]:
    """A deleted spec can be named for as long as the lock has it."""
    known = {
        place for entry in locked for spec in [real(root / entry.spec)] for place in (spec, *spec.parents)
    }
    found = {
        given: [real(place) for place in locations(root, given)] or list({real(Path(given))} & known)
        for given in paths
    }
    missing = (Problem(given, 0, "no such file or folder") for given, places in found.items() if not places)
    return [place for places in found.values() for place in places], tuple(missing)


class _Planner:
    def __init__(self, suite: SuiteRunner) -> None:
        self.suite = suite
        self.mask = mask_for(suite.root)
        self._proofs = {(entry.spec, entry.project, entry.fingerprint) for entry in suite.locked}
        self._by_title = grouped(suite.locked, lambda entry: (entry.spec, entry.project, entry.title))

    def is_locked(self, test: Listed) -> bool:
        return (self.suite.name_of(test.spec), test.project, test.fingerprint) in self._proofs

    def entry(self, test: Listed) -> LockEntry:
        title = " > ".join(self._shown(part, test.spec) for part in test.title.split(" > "))
        return LockEntry(self.suite.name_of(test.spec), title, test.project, test.fingerprint)

    def _shown(self, title: str, spec: str) -> str:
        """A title may be made from a secret. A title that is literally in the spec is never masked."""
        masked = MASKED.sub("***", self.mask.known_in(title))
        return title if masked == title or title.encode() in Path(spec).read_bytes() else masked

    def earlier(self, test: Listed) -> list[LockEntry]:
        """The test's entries in the lock, whatever their fingerprint."""
        entry = self.entry(test)
        return [
            *self._by_title.get((entry.spec, entry.project, entry.title), ()),
            *[entry] * self.is_locked(test),
        ]

    def gone(self, run: Run) -> list[LockEntry]:
        if run.errors:
            return []
        return [replace(entry, spec=self.suite.name_of(entry.spec)) for entry in run.gone]

    def tests(self, verdicts: Sequence[Verdict]) -> tuple[PlannedTest, ...]:
        """Merges the verdicts of each test's projects."""
        by_test = grouped(verdicts, lambda each: (each.test.spec, each.test.title, each.test.line))
        return tuple(map(self._test, by_test.values()))

    def _test(self, verdicts: list[Verdict]) -> PlannedTest:
        proven = [each for each in verdicts if not each.cause]
        # A project in which the test might be proven is more informative than one in which it never can be.
        others = sorted(
            (each for each in verdicts if each.cause),
            key=lambda each: (
                not each.is_finding,
                each.cause in (browser_reasons.OTHER_BROWSER, browser_reasons.SKIPPED),
            ),
        )
        first, entry = [*proven, *others][0], self.entry(verdicts[0].test)
        shown = [
            each
            for each in others
            if each is first or each.cause not in (browser_reasons.OTHER_BROWSER, browser_reasons.SKIPPED)
        ]
        return PlannedTest(
            entry.spec,
            entry.title,
            first.test.line,
            first.cause.status if first.cause else "migrated",
            None if first.cause else "dom",
            gaps=tuple(self._gap(each, not proven, len(shown) + len(proven) > 1) for each in shown),
            verify=self._verification(proven, others),
            fingerprint=first.test.fingerprint,
        )

    def _gap(self, verdict: Verdict, blocking: bool, names_project: bool) -> Gap:
        test, cause = verdict.test, verdict.cause
        assert cause
        detail = shorten(self.mask.text(verdict.detail), 200)
        message = ": ".join(filter(None, (f"[{test.project}]" * names_project, cause.reason, detail)))
        call = detail if cause is browser_reasons.NEEDS_BROWSER else ""
        spec = self.suite.name_of(test.spec)
        return Gap(cause.code, cause.kind, blocking, spec, test.line, message, cause.next_step, call=call)

    def _verification(self, proven: list[Verdict], others: list[Verdict]) -> Verification | None:
        ran = (
            proven
            or [each for each in others if each.in_browser and each.cause is not browser_reasons.SKIPPED][:1]
        )
        findings = [each for each in others if each.is_finding]
        if not (ran and ran[0].in_browser):
            return None
        first = [*findings, *ran][0]
        return Verification(
            first.cause.state if first.cause else "verified",
            round(sum(each.on_emulator.seconds for each in ran if each.on_emulator), 3),
            message=first.message or (first.cause.reason if first.cause else ""),
            proof="original" if proven else "none",
            original=_state_in_browser(first),
            original_seconds=round(sum(each.in_browser[-1].seconds for each in ran), 3),
            steps=sum(each.steps for each in proven),
            projects=tuple(each.test.project for each in proven),
            tolerated=bool(first.cause) and not findings,
        )


def _state_in_browser(verdict: Verdict) -> OriginalState:
    *earlier, last = verdict.in_browser
    if last.status == "skipped":
        return "skipped"
    if last.status != last.expected:
        return "failed"
    return "flaky" if any(each.status not in (each.expected, "skipped") for each in earlier) else "passed"


def _listed(planner: _Planner) -> Plan:
    def verdict(test: Listed) -> Verdict:
        cause = browser_reasons.CHANGED if planner.earlier(test) else browser_reasons.NOT_PROVEN
        return without_running(test) or Verdict(test, None if planner.is_locked(test) else cause)

    run = planner.suite.listed()
    verdicts = with_serial_groups([verdict(test) for test in run.tests.values()])
    return Plan(planner.tests(verdicts), web=WebRun(dropped=tuple(sorted(planner.gone(run)))))


def _verified(planner: _Planner) -> Plan:
    runs = run_verification(planner.suite, planner.is_locked)
    refuted = (each.test for each in runs.verdicts if each.cause and not each.is_open)
    dropped = {*planner.gone(runs.browser), *(entry for test in refuted for entry in planner.earlier(test))}
    proven = [each for each in runs.verdicts if not each.cause]
    changes = WebRun(
        tuple(sorted(replace(planner.entry(v.test), approximations=v.approximations) for v in proven)),
        tuple(sorted(dropped)),
        round(runs.browser.seconds, 1),
        round(runs.seconds_with_us, 1),
        tuple(time_sinks(runs.attempts_with_us, server_setting(planner.suite.root))),
    )
    notices = [
        f"Playwright reported an error outside any test: {error.message}" for error in runs.browser.errors
    ]
    if reason := runs.emulator.unusable:
        notices.append(f"No test ran on the emulator: {reason}.")
    if hosts := sorted({host for v in proven for host in v.in_browser[-1].cut_off}):
        notices.append(
            f"Requests to {', '.join(hosts)} were blocked on both engines during proven tests. "
            "`migrate exec` does not block them; pass --allow-network to prove the tests that way."
        )
    return Plan(planner.tests(runs.verdicts), notices=tuple(notices), web=changes)
