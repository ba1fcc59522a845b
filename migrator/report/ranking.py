"""Gaps grouped by the capability that is missing, and ranked by what closing each would gain."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal

from migrator.model import Gap, GapKind, Plan, PlannedTest, Problem
from migrator.report.summary import in_order, relevant_gaps
from migrator.wording import count, grouped, head

EXCERPT_LINES = 6

Outcome = Literal[
    "created",
    "updated",
    "unchanged",
    "closed",
    "deferred",
    "failed",
    "unknown",
    "would-create",
    "would-update",
]


@dataclass(frozen=True, slots=True)
class Location:
    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class TouchedTest:
    spec: str
    line: int
    title: str
    # Whether this gap is all that keeps the test in Playwright.
    unlocked: bool


@dataclass(frozen=True, slots=True)
class RankedGap:
    code: str
    kind: GapKind
    # Counts of tests: blocked by this gap alone; blocked by it; blocked by it or working around it.
    unlocks: int
    blocks: int
    touches: int
    message: str
    next_step: str
    # The code at the first location.
    excerpt: str
    locations: tuple[Location, ...]
    tests: tuple[TouchedTest, ...]
    call: str = ""

    @property
    def topic(self) -> str:
        return f"{self.code}:{self.call}" if self.call else self.code

    def reach(self) -> str:
        if not self.blocks:
            return f"worked around in {count(self.touches, 'test')}"
        alone = f"alone blocks {count(self.unlocks, 'test')}, touches {self.touches}"
        around = self.touches - self.blocks
        return f"{alone} (worked around in {around})" if around else alone

    def other_messages(self) -> list[str]:
        counts = Counter(at.message for at in self.locations if at.message != self.message)
        return [message for message, _ in counts.most_common()]


@dataclass(frozen=True, slots=True)
class Filing:
    """What became of one gap's issue."""

    code: str
    outcome: Outcome
    title: str
    body: str
    url: str = ""


@dataclass(frozen=True, slots=True)
class GapReport:
    gaps: tuple[RankedGap, ...]
    test_count: int
    migrated_count: int
    issues: tuple[Filing, ...] = ()
    errors: tuple[Problem, ...] = ()

    def sections(self) -> list[tuple[str, list[RankedGap]]]:
        return list(grouped(self.gaps, lambda gap: _SECTIONS[_section(gap)]).items())

    def headline(self) -> str:
        gaps = count(len(self.gaps), "gap") if self.gaps else "No gaps"
        return f"{gaps}; {self.migrated_count} of {count(self.test_count, 'test')} can migrate today"


_SECTIONS = ("Gaps that block tests", "Gaps that generated code works around", "In Playwright by design")


def rank(plan: Plan) -> GapReport:
    plan = in_order(plan)
    # Closing a gap gains nothing for a test that never runs.
    uses = [(test, gap) for test in plan.tests if test.status != "skipped" for gap in relevant_gaps(test)]
    gaps = [_entry(group) for group in grouped(uses, lambda use: use[1].topic).values()]
    gaps.sort(key=lambda gap: (_section(gap), -gap.unlocks, -gap.blocks, -gap.touches, gap.topic))
    migrated = sum(test.status == "migrated" for test in plan.tests)
    return GapReport(tuple(gaps), len(plan.tests), migrated, errors=plan.errors)


def _section(gap: RankedGap) -> int:
    return 2 if gap.kind == "browser" else 0 if gap.blocks else 1


def _entry(uses: list[tuple[PlannedTest, Gap]]) -> RankedGap:
    gaps = [gap for _, gap in uses]
    sample = _typical([gap for gap in gaps if gap.blocking] or gaps)
    # By identity: a loop can make two tests that are equal in every field.
    tests = list({id(test): test for test, _ in uses}.values())
    blockers = [{gap.topic for gap in relevant_gaps(test) if gap.blocking} for test in tests]
    touched = [
        TouchedTest(test.spec, test.line, test.title, codes == {sample.topic})
        for test, codes in zip(tests, blockers, strict=True)
    ]
    return RankedGap(
        code=sample.code,
        kind=sample.kind,
        unlocks=sum(test.unlocked for test in touched),
        blocks=sum(sample.topic in codes for codes in blockers),
        touches=len(tests),
        message=sample.message,
        next_step=sample.next_step,
        excerpt=head(sample.excerpt, EXCERPT_LINES),
        locations=_locations([sample, *sorted(gaps, key=lambda gap: (gap.file, gap.line))]),
        tests=tuple(sorted(touched, key=lambda test: not test.unlocked)),
        call=sample.call,
    )


def _typical(gaps: list[Gap]) -> Gap:
    """A gap with the commonest message, and with an excerpt if there is one."""
    counts = Counter(gap.message for gap in gaps)
    return max(gaps, key=lambda gap: (counts[gap.message], bool(gap.excerpt)))


def _locations(gaps: Iterable[Gap]) -> tuple[Location, ...]:
    """One location from each file before any second, so that the first few show the spread."""
    locations = dict.fromkeys(Location(gap.file, gap.line, gap.message) for gap in gaps)
    rounds = zip_longest(*grouped(locations, lambda at: at.file).values())
    return tuple(at for at in chain.from_iterable(rounds) if at)
