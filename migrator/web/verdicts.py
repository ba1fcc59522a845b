"""What the runs of one test in one project prove."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import convert, to_builtins

from migrator.model import PlannedTest
from migrator.playwright.environment import SCRIPTS
from migrator.playwright.run_results import Trace
from migrator.project.masking.mask import mask_for
from migrator.verify.page_comparison import Pages
from migrator.verify.step_comparison import Agreement, Comparison
from migrator.web import browser_reasons
from migrator.web.browser_reasons import Cause
from migrator.web.events import Attempt, Listed
from migrator.web.suite_runner import SuiteRunner
from migrator.wording import grouped

# Each limit is a factor on the browser's time, plus seconds. They differ so that noise cannot flip a test.
_TOO_SLOW_TO_ENTER = (1.5, 1.0)
_TOO_SLOW_TO_STAY = (2.5, 3.0)
# A worker's first test also compiles the emulator and the app, which later tests reuse.
_WARM_UP = 2
_PAGE_PROBLEM = re.compile(r"^(Errors in the page:|Failed requests:)\n\s*(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Verdict:
    test: Listed
    # None for a proven test.
    cause: Cause | None = None
    # A one-line summary, and the full text.
    detail: str = ""
    message: str = ""
    is_finding: bool = False
    # The runs are inconclusive, and do not refute an earlier proof.
    is_open: bool = False
    # The test's first runs on each engine.
    in_browser: Sequence[Attempt] = ()
    on_emulator: Attempt | None = None
    steps: int = 0
    approximations: tuple[str, ...] = ()


def without_running(test: Listed) -> Verdict | None:
    """For a test that cannot be proven, whatever its runs."""
    found = {browser_reasons.SKIPPED: test.is_skipped, browser_reasons.OTHER_BROWSER: not test.is_chromium}
    found[browser_reasons.UNREADABLE] = not test.fingerprint
    return next(
        (Verdict(test, cause, is_open=test.is_skipped) for cause, applies in found.items() if applies), None
    )


@dataclass(frozen=True)
class Evidence:
    suite: SuiteRunner
    test: Listed
    is_locked: bool
    # With Playwright's retries.
    in_browser: Sequence[Attempt]
    # An attempt in the same project whose browser did not start.
    launch_failure: Attempt | None = None
    # The refused hosts that other tests passed without.
    spare_hosts: frozenset[str] = frozenset()
    on_emulator: Attempt | None = None
    # The second runs of a test whose first ones disagreed.
    in_browser_again: Attempt | None = None
    on_emulator_again: Attempt | None = None

    def with_second_runs(self, in_browser: Attempt | None, on_emulator: Attempt | None) -> "Evidence":
        if not (in_browser or on_emulator):
            return self
        return replace(self, in_browser_again=in_browser, on_emulator_again=on_emulator)

    def verdict(self) -> Verdict:
        found = without_running(self.test) or self._of_browser() or self._of_emulator() or self._of_both()
        return replace(found, in_browser=self.in_browser, on_emulator=self.on_emulator)

    @property
    def is_worth_emulating(self) -> bool:
        """A locked test that now fails in the browser must not go on passing on the emulator."""
        can_be_proven = not (without_running(self.test) or self.launch_failure)
        return can_be_proven and (self.is_locked or not self._of_browser())

    def _of_browser(self) -> Verdict | None:
        test = self.test
        if self.launch_failure:
            return self._failure(
                browser_reasons.NO_BROWSER, self.launch_failure, is_finding=True, is_open=True
            )
        if not self.in_browser:
            return Verdict(test, browser_reasons.NOT_RUN, is_open=True)
        last = self.in_browser[-1]
        if last.status == "skipped":
            return Verdict(
                test,
                browser_reasons.SKIPPED if last.expected == "skipped" else browser_reasons.NOT_RUN,
                is_open=True,
            )
        if last.status != last.expected:
            agree = not (self.on_emulator and self.on_emulator.passed)
            hosts = ", ".join(last.cut_off)
            # A script that every page asks for, such as a tracker, must not excuse every failure.
            if agree and ({*last.cut_off} - self.spare_hosts or _named_hosts(last)):
                return self._failure(browser_reasons.CUT_OFF, last, detail=hosts, is_open=True)
            hint = hosts and f"Requests to {hosts} were blocked. To allow them, pass --allow-network."
            return self._failure(browser_reasons.FAILS, last, hint=hint, is_finding=True, is_open=agree)
        if not last.passed:
            return Verdict(test, browser_reasons.EXPECTED_FAILURE)
        if test.is_set_up and last.saves_state:
            return Verdict(test, browser_reasons.SAVES_STATE)
        failed = [each for each in self.in_browser if each.status not in ("passed", "skipped")]
        return self._failure(browser_reasons.FLAKY, failed[0]) if failed and not self.is_locked else None

    def _of_emulator(self) -> Verdict | None:
        test, first = self.test, self.on_emulator
        if first is None or (first.status == "skipped" and first.expected != "skipped"):
            return Verdict(test, browser_reasons.NOT_RUN, is_open=True)
        if first.bypass:
            return Verdict(
                test,
                browser_reasons.BYPASSES[first.bypass],
                is_open=first.bypass == browser_reasons.UNUSABLE.code,
            )
        if first.lacks:
            return self._failure(browser_reasons.NEEDS_BROWSER, first, detail=first.lacks)
        if not first.passed:
            theirs, ours = self._masked([[self.in_browser[-1].trace], [first.trace]])
            hint = self._pages(theirs, ours).first_difference() if theirs and ours else ""
            return self._failure(
                browser_reasons.FAILS_ON_EMULATOR, first, hint=hint, is_finding=self.is_locked
            )
        return None

    def _of_both(self) -> Verdict:
        test, found = self.test, self._agreement
        assert self.on_emulator
        if found is None:
            return Verdict(test, browser_reasons.UNUSABLE, "no steps could be traced", is_open=True)
        if found.difference:
            detail = found.difference.partition("\n")[0]
            return Verdict(test, browser_reasons.DIFFERS, detail, found.difference, is_finding=self.is_locked)
        browser = self.in_browser[-1]
        if named := _named_hosts(browser):
            return Verdict(
                test,
                browser_reasons.CUT_OFF,
                ", ".join(named),
                "The test may have checked only how the app handles the blocked request.",
                is_open=True,
            )
        runs = [run for run in (self.on_emulator, self.on_emulator_again) if run and run.passed]
        seconds = min(run.seconds / (_WARM_UP if run.is_cold else 1) for run in runs)
        factor, margin = _TOO_SLOW_TO_STAY if self.is_locked else _TOO_SLOW_TO_ENTER
        if seconds > factor * browser.seconds + margin:
            return Verdict(
                test,
                browser_reasons.SLOWER,
                message=f"{seconds:.1f} s on the emulator, against {browser.seconds:.1f} s in the browser.",
            )
        used = {name for run in runs for name in run.approximations}
        return Verdict(test, steps=found.steps, approximations=tuple(sorted(used)))

    @cached_property
    def _agreement(self) -> Agreement | None:
        sides = (self.in_browser[-1], self.in_browser_again), (self.on_emulator, self.on_emulator_again)
        theirs, ours = self._masked([[run.trace for run in side if run and run.passed] for side in sides])
        if not (theirs and ours):
            return None
        test = PlannedTest(
            self.suite.name_of(self.test.spec), self.test.title, self.test.line, "migrated", "dom"
        )
        found = Comparison(test, "", whole_app=True).of(theirs, ours)
        if found.difference:
            return found
        return replace(found, difference=self._pages(theirs, ours).difference(is_locked=self.is_locked))

    def _masked(self, sides: list[list[Trace | None]]) -> list[list[Trace]]:
        """Differences get printed, and a short password is recognised only by the step that types it."""
        traces = to_builtins([[trace for trace in side if trace] for side in sides])
        return convert(mask_for(self.suite.root).run(traces), list[list[Trace]])

    def _pages(self, theirs: list[Trace], ours: list[Trace]) -> Pages:
        return Pages(self.suite.name_of(self.test.spec), theirs, ours, mask_for(self.suite.root).text)

    def _failure(
        self,
        cause: Cause,
        attempt: Attempt,
        *,
        detail: str = "",
        hint: str = "",
        is_finding: bool = False,
        is_open: bool = False,
    ) -> Verdict:
        text = attempt.error.message or f"The test's status is {attempt.status}, not {attempt.expected}."
        own = (at for at in attempt.error.places if Path(at.file).parent != SCRIPTS)
        places = dict.fromkeys(f"at {self.suite.name_of(at.file)}:{at.line}" for at in own)
        message = "\n".join([text, *list(places)[:3], *filter(None, [hint])])
        # The emulator lists what went wrong in the page, which is often the cause.
        summary = "; ".join([text.partition("\n")[0], *map(" ".join, _PAGE_PROBLEM.findall(text))])
        return Verdict(self.test, cause, detail or summary, message, is_finding, is_open)


def _named_hosts(attempt: Attempt) -> list[str]:
    """The refused hosts that the attempt's steps or error name."""
    said = f"{attempt.trace and attempt.trace.steps!r} {attempt.error.message}"
    return sorted({*re.findall(r"[\w-]+(?:\.[\w-]+)*", said.lower())}.intersection(attempt.cut_off))


def without_lenders(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Unproves a test that leaves a page for a later one, which could not use that page in the browser."""
    groups = {each.test.id: each.test.group for each in verdicts}
    lent = ((each.on_emulator.lender, each.test) for each in verdicts if each.on_emulator)
    borrowers = {lender: test for lender, test in lent if groups.get(lender, test.group) != test.group}
    return [
        replace(each, cause=browser_reasons.LENDS_PAGE, detail=borrowers[each.test.id].title)
        if not each.cause and each.test.id in borrowers
        else each
        for each in verdicts
    ]


def with_serial_groups(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The tests of a group share a worker's state, so they are proven together or not at all."""
    left_out = (None, browser_reasons.SKIPPED, browser_reasons.NOT_RUN)
    unproven = {each.test.group: each for each in verdicts if each.cause not in left_out}
    # What one test of a group starts on a page may go on in the next.
    used = {
        group: tuple(sorted({name for each in members for name in each.approximations}))
        for group, members in grouped(verdicts, lambda each: each.test.group).items()
    }
    return [
        replace(each, cause=browser_reasons.SERIAL_GROUP, detail=other.test.title, is_open=other.is_open)
        if each.cause in (None, browser_reasons.NOT_RUN) and (other := unproven.get(each.test.group))
        else replace(each, approximations=used[each.test.group])
        for each in verdicts
    ]
