"""What the runs of one test in one project prove."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import convert, to_builtins

from migrator.model import PlannedTest
from migrator.playwright.environment import SCRIPTS
from migrator.playwright.outcomes import Trace
from migrator.project.masking.mask import mask_for
from migrator.verify.comparison import Agreement, Comparison
from migrator.web import causes
from migrator.web.causes import Cause
from migrator.web.events import Attempt, Listed
from migrator.web.suite import Suite

# Times the browser's seconds, plus seconds. The gap between the two keeps noise from moving a test.
_TOO_SLOW_TO_ENTER = (1.5, 1.0)
_TOO_SLOW_TO_STAY = (2.5, 3.0)


@dataclass(frozen=True)
class Verdict:
    test: Listed
    # None for a proven test.
    cause: Cause | None = None
    # One line, and all that is known.
    detail: str = ""
    message: str = ""
    is_finding: bool = False
    # The runs say nothing against an earlier proof.
    is_open: bool = False
    # Its first runs on each engine.
    in_browser: Sequence[Attempt] = ()
    on_emulator: Attempt | None = None
    steps: int = 0


def without_running(test: Listed) -> Verdict | None:
    """For a test that cannot be proven, whatever its runs."""
    found = {causes.SKIPPED: test.is_skipped, causes.OTHER_BROWSER: not test.is_chromium}
    found[causes.UNREADABLE] = not test.fingerprint
    return next(
        (Verdict(test, cause, is_open=test.is_skipped) for cause, holds in found.items() if holds), None
    )


@dataclass(frozen=True)
class Evidence:
    suite: Suite
    test: Listed
    is_locked: bool
    # With Playwright's retries.
    in_browser: Sequence[Attempt]
    # An attempt of its project whose browser did not start.
    launch_failure: Attempt | None = None
    on_emulator: Attempt | None = None
    # The second runs of a test whose first ones disagreed.
    in_browser_again: Attempt | None = None
    on_emulator_again: Attempt | None = None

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
            return self._failure(causes.NO_BROWSER, self.launch_failure, is_finding=True, is_open=True)
        if not self.in_browser:
            return Verdict(test, causes.NOT_RUN, is_open=True)
        last = self.in_browser[-1]
        if last.status == "skipped":
            return Verdict(
                test, causes.SKIPPED if last.expected == "skipped" else causes.NOT_RUN, is_open=True
            )
        if last.status != last.expected:
            agree = not (self.on_emulator and self.on_emulator.passed)
            if last.cut_off and agree:
                return self._failure(causes.CUT_OFF, last, detail=", ".join(last.cut_off), is_open=True)
            return self._failure(causes.FAILS, last, is_finding=True, is_open=agree)
        if not last.passed:
            return Verdict(test, causes.EXPECTED_FAILURE)
        if test.is_set_up and last.saves_state:
            return Verdict(test, causes.SAVES_STATE)
        failed = [each for each in self.in_browser if each.status not in ("passed", "skipped")]
        return self._failure(causes.FLAKY, failed[0]) if failed and not self.is_locked else None

    def _of_emulator(self) -> Verdict | None:
        test, first = self.test, self.on_emulator
        if first is None or (first.status == "skipped" and first.expected != "skipped"):
            return Verdict(test, causes.NOT_RUN, is_open=True)
        if first.bypass:
            return Verdict(test, causes.BYPASSES[first.bypass], is_open=first.bypass == causes.UNUSABLE.code)
        if first.lacks:
            return self._failure(causes.NEEDS_BROWSER, first, detail=first.lacks)
        if not first.passed:
            return self._failure(causes.FAILS_ON_EMULATOR, first, is_finding=self.is_locked)
        return None

    def _of_both(self) -> Verdict:
        test, found = self.test, self._agreement
        assert self.on_emulator
        if found is None:
            return Verdict(test, causes.UNUSABLE, "its steps could not be traced", is_open=True)
        if found.difference:
            detail = found.difference.partition("\n")[0]
            return Verdict(test, causes.DIFFERS, detail, found.difference, is_finding=self.is_locked)
        browser = self.in_browser[-1]
        words = set(re.findall(r"[\w-]+(?:\.[\w-]+)*", repr(browser.trace and browser.trace.steps).lower()))
        if named := sorted(words.intersection(browser.cut_off)):
            return Verdict(
                test, causes.CUT_OFF, ", ".join(named), "It may have checked a fallback.", is_open=True
            )
        seconds = min(run.seconds for run in (self.on_emulator, self.on_emulator_again) if run and run.passed)
        factor, margin = _TOO_SLOW_TO_STAY if self.is_locked else _TOO_SLOW_TO_ENTER
        if seconds > factor * browser.seconds + margin:
            return Verdict(test, causes.SLOWER, message=f"{seconds:.1f} s, against {browser.seconds:.1f} s.")
        return Verdict(test, steps=found.steps)

    @cached_property
    def _agreement(self) -> Agreement | None:
        sides = (self.in_browser[-1], self.in_browser_again), (self.on_emulator, self.on_emulator_again)
        traces: Any = [[run.trace for run in side if run and run.passed and run.trace] for side in sides]
        if not all(traces):
            return None
        # A difference is shown, and a short password is known only by the step that types it.
        masked = convert(mask_for(self.suite.root).run(to_builtins(traces)), list[list[Trace]])
        test = PlannedTest(
            self.suite.name_of(self.test.spec), self.test.title, self.test.line, "migrated", "dom"
        )
        return Comparison(test, "", whole_app=True).of(*masked)

    def _failure(
        self,
        cause: Cause,
        attempt: Attempt,
        *,
        detail: str = "",
        is_finding: bool = False,
        is_open: bool = False,
    ) -> Verdict:
        text = attempt.error.message or f"It ends as {attempt.status}, and is expected as {attempt.expected}."
        own = (at for at in attempt.error.places if Path(at.file).parent != SCRIPTS)
        places = dict.fromkeys(f"at {self.suite.name_of(at.file)}:{at.line}" for at in own)
        message = "\n".join([text, *list(places)[:3]])
        return Verdict(self.test, cause, detail or text.partition("\n")[0], message, is_finding, is_open)


def without_lenders(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """If the later test went to the browser, the page would not be there."""
    groups = {each.test.id: each.test.group for each in verdicts}
    lent = ((each.on_emulator.lender, each.test) for each in verdicts if each.on_emulator)
    borrowers = {lender: test for lender, test in lent if groups.get(lender, test.group) != test.group}
    return [
        replace(each, cause=causes.LENDS_PAGE, detail=borrowers[each.test.id].title)
        if not each.cause and each.test.id in borrowers
        else each
        for each in verdicts
    ]


def with_serial_groups(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The tests of a group share a worker's state, so they are proven together or not at all."""
    left_out = (None, causes.SKIPPED, causes.NOT_RUN)
    unproven = {each.test.group: each for each in verdicts if each.cause not in left_out}
    return [
        replace(each, cause=causes.SERIAL_GROUP, detail=other.test.title, is_open=other.is_open)
        if each.cause in (None, causes.NOT_RUN) and (other := unproven.get(each.test.group))
        else each
        for each in verdicts
    ]
