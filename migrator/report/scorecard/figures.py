"""How much of a checkout's suite migrates and verifies, and why the rest does not."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import get_args

from migrator.model import (
    BaselineState,
    Fidelity,
    Plan,
    PlannedTest,
    Problem,
    Status,
    Target,
    Verification,
    VerifyState,
)
from migrator.report.scorecard import expectation
from migrator.report.summary import unverified
from migrator.wording import shorten

NOT_RUN = "not run"


@dataclass(frozen=True)
class ListComparison:
    """Our list of tests against Playwright's."""

    playwright: int
    missing: list[str]
    extra: list[str]


@dataclass(frozen=True)
class FailureGroup:
    state: str
    cause: str
    tests: list[str]


@dataclass(frozen=True)
class Scorecard:
    tests: int
    listing: ListComparison | None
    status: dict[str, int]
    targets: dict[str, int]
    verify: dict[str, int]
    verified_by_target: dict[str, int]
    # Of the migrated tests; None when there are none.
    verified_share: float | None
    baselines: dict[str, int]
    assertions: dict[str, int]
    causes: list[FailureGroup]
    errors: tuple[Problem, ...]
    notices: tuple[str, ...]
    outcomes: expectation.Outcomes
    # Against a stored expectation; None without one.
    changes: list[expectation.ChangedOutcome] | None = None


def score(plan: Plan, listed: set[tuple[str, str]] | None, *, needs_baselines: bool = True) -> Scorecard:
    migrated = [test for test in plan.tests if test.status == "migrated"]
    verified = [test for test in migrated if _state(test) == "verified"]
    baselines = [baseline for test in migrated if test.verify for baseline in test.verify.baselines]
    refused = (Problem(file.path, 0, file.note) for file in plan.files if file.action == "refused")
    return Scorecard(
        tests=len(plan.tests),
        listing=None if listed is None else _compared(plan, listed),
        status=_tally(get_args(Status), (test.status for test in plan.tests)),
        targets=_tally(get_args(Target), (test.target for test in migrated)),
        verify=_tally((*get_args(VerifyState), NOT_RUN), map(_state, migrated)),
        verified_by_target=_tally(get_args(Target), (test.target for test in verified)),
        verified_share=round(len(verified) / len(migrated), 4) if migrated else None,
        baselines=_tally(get_args(BaselineState), (baseline.state for baseline in baselines)),
        assertions=_tally(get_args(Fidelity), (a.fidelity for test in plan.tests for a in test.assertions)),
        causes=_ranked_causes(unverified(plan), needs_baselines),
        errors=(*plan.errors, *refused),
        notices=plan.notices,
        outcomes=expectation.outcomes(plan),
    )


def against(card: Scorecard, expected: expectation.Outcomes, *, is_whole: bool) -> Scorecard:
    """A run of a part of the suite is compared only for the specs that it has."""
    own = {spec: tests for spec, tests in expected.items() if is_whole or spec in card.outcomes}
    return replace(card, changes=expectation.changes(own, card.outcomes))


def exit_code(card: Scorecard) -> int:
    return 2 if card.errors else int(bool(card.causes if card.changes is None else card.changes))


def _state(test: PlannedTest) -> str:
    return test.verify.state if test.verify else NOT_RUN


def _tally(keys: Iterable[str], values: Iterable[str | None]) -> dict[str, int]:
    counts = Counter(values)
    return {key: counts[key] for key in keys}


def _compared(plan: Plan, listed: set[tuple[str, str]]) -> ListComparison:
    theirs = Counter(f"{spec}: {title}" for spec, title in listed)
    ours = Counter(f"{test.spec}: {test.title}" for test in plan.tests)
    return ListComparison(len(listed), sorted(theirs - ours), sorted(ours - theirs))


def _ranked_causes(tests: Iterable[PlannedTest], needs_baselines: bool) -> list[FailureGroup]:
    groups: dict[tuple[str, str], list[str]] = {}
    for test in tests:
        if test.verify:
            state = test.verify.state
            cause = (state == "differs" and _difference(test.verify, needs_baselines)) or _gist(
                test.verify.message
            )
            groups.setdefault((state, cause), []).append(f"{test.spec}: {test.title}")
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    return [FailureGroup(state, cause, tests) for (state, cause), tests in ranked]


def _difference(verdict: Verification, needs_baselines: bool) -> str:
    """What a test differs from, in the order in which it is judged."""
    baselines = {baseline.state for baseline in verdict.baselines}
    causes = {
        "The original fails under Playwright": verdict.original == "failed",
        "The original is flaky under Playwright": verdict.original == "flaky",
        "Playwright skips the original": verdict.original == "skipped",
        "Disagrees with a Playwright baseline": "differs" in baselines,
        "Has no Playwright baseline": "absent" in baselines and needs_baselines,
        "Disagrees with the original's run": verdict.original == "passed",
    }
    return next((cause for cause, applies in causes.items() if applies), "")


def _gist(message: str) -> str:
    """What failures of one cause share: the headline and its locator, without places, numbers and names."""
    headline, _, rest = message.partition("\n")
    headline = re.sub(r"(^|: )[^:]+:\d+: ", r"\1", headline, count=1)
    locator = re.search(r"(?m)^\W*(?:Locator:|waiting for) +(.+)", rest)
    text = f"{headline} {locator[1]}" if locator else headline
    return shorten(re.sub(r"\b\d+", "N", re.sub(r"(?i)(snapshot) ['\"`].*", r"\1", text)), 160)
