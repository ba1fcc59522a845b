"""Snapshots of a web app's page at each step of a run, and what one snapshot lacks compared with another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from migrator.playwright.run_results import PageSnapshot, Step, Trace
from migrator.project.masking.mask import comparable
from migrator.verify.step_comparison import numbered_steps

# Identifies a step in any run of its test.
Key = tuple[object, ...]

# Counts, dates and generated names change with the server's data.
_NUMBERED = re.compile(r"[\w*]*[\d*][\w*]*(?:[-.,:/][\w*]+)*")
# Relative times differ, since one engine reaches a step later than the other.
_AGE = re.compile(
    r"(?i)\bjust now\b|\b(?:(?:about|less than) )?(?:an?|a few|\d+) ?"
    r"(?:s|m|h|sec(?:ond)?|min(?:ute)?|hour)s? ago\b"
)
# This many nodes of one shape are a list, whose length may depend on sizes: rows, or the ticks of a chart.
_LIST = 4
# The emulator must show at least one in this many of a list's rows.
_SHARE = 3


class Line(NamedTuple):
    """A node of the accessibility tree."""

    shape: str
    # `role "name" [state]...`, and the same without noise.
    text: str
    key: str

    @property
    def name(self) -> str:
        return self.text[self.text.find('"') + 1 : self.text.rfind('"')]

    @property
    def is_content(self) -> bool:
        return self.shape != "0" and not self.text.endswith(("[aria-hidden]", "[no size]"))

    @property
    def is_fleeting(self) -> bool:
        return "[live]" in self.text


Lines = Sequence[Line]


@lru_cache(maxsize=50_000)
def _line(stored: str) -> Line:
    shape, _, text = stored.partition(" ")
    key = _NUMBERED.sub("#", _AGE.sub("# ago", text))
    # Without layout, the size of a node that has no text is a guess.
    return Line(shape, text, key.removesuffix(" [no size]") if ' ""' in key else key)


@dataclass(frozen=True)
class Moment:
    """A step that has a snapshot of the page."""

    key: Key
    step: Step
    view: PageSnapshot
    table: Sequence[str]

    @cached_property
    def lines(self) -> Lines:
        return [_line(self.table[int(index)]) for index in self.view.lines.split()]

    @cached_property
    def subject(self) -> Lines:
        return [_line(self.table[int(index)]) for index in self.view.subject.split()]

    @cached_property
    def texts(self) -> Counter[str]:
        return Counter(line.text for line in self.lines)


def is_action(step: Step) -> bool:
    return step.kind == "action" and not step.name.startswith("waitFor")


class Timeline:
    def __init__(self, trace: Trace) -> None:
        self.steps = numbered_steps(trace)
        self.moments = {
            key: Moment(key, step, step.view, trace.lines) for key, step in self.steps.items() if step.view
        }
        last = trace.last_view
        self.last = Moment((), Step("action", "close"), last, trace.lines) if last else None
        self._keys = list(self.steps)
        self._places = {key: at for at, key in enumerate(self._keys)}

    def before(self, moment: Moment) -> list[Moment]:
        """The page before each of the actions that led to a check, the latest first."""
        keys: list[Key] = []
        for key in reversed(self._keys[: self._places[moment.key]]):
            step = self.steps[key]
            if step.name == "goto" or (keys and step.kind == "web"):
                break
            if is_action(step):
                keys.append(key)
        return list(self._on_page(moment, [self.moments.get(key) for key in keys]))

    def after(self, moment: Moment) -> list[Moment]:
        """The later snapshots of the page, until the test acts again."""
        rest = self._keys[self._places[moment.key] + 1 :]
        count = len(list(takewhile(lambda key: not is_action(self.steps[key]), rest)))
        later = [self.moments.get(key) for key in rest[: count + 1]]
        return list(self._on_page(moment, later if count < len(rest) else [*later, self.last]))

    @staticmethod
    def _on_page(moment: Moment, others: Sequence[Moment | None]) -> Iterator[Moment]:
        return (each for each in others if each and each.view.page == moment.view.page)


def _numbers(line: Line) -> str:
    return comparable(_AGE.sub("ago", line.name))


def renumbered(theirs: Sequence[Lines], ours: Sequence[Lines]) -> tuple[Lines, Lines]:
    """The nodes whose numbers differ between the engines, and are stable across each engine's runs."""

    def texts(lines: Lines) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = {}
        for line in lines:
            if line.is_content and not line.is_fleeting:
                found.setdefault((line.shape, line.key), set()).add(_numbers(line))
        return found

    def steady(runs: Sequence[Lines]) -> dict[tuple[str, str], set[str]]:
        first, *again = map(texts, runs)
        return {node: names for node, names in first.items() if all(run.get(node) == names for run in again)}

    there, here = steady(theirs), steady(ours)
    # A list that is only longer on one side has leftovers, or more room.
    nodes = {node for node in there.keys() & here if there[node] - here[node] and here[node] - there[node]}

    def own(lines: Lines, other: dict[tuple[str, str], set[str]]) -> Lines:
        differing = (line for line in lines if (line.shape, line.key) in nodes)
        return [line for line in differing if _numbers(line) not in other[line.shape, line.key]]

    return own(theirs[0], here), own(ours[0], there)


def lacking(runs: Sequence[Lines], others: Sequence[Lines]) -> list[Line]:
    """What each of one engine's `runs` shows, and none of the other engine's snapshots."""
    keys, shapes = Counter[str](), Counter[str]()
    for lines in others:
        keys |= Counter(line.key for line in lines)
        shapes |= Counter(line.shape for line in lines)

    def of(lines: Lines) -> list[Line]:
        same, rows = Counter(line.key for line in lines), Counter(line.shape for line in lines)
        return [
            line
            for line in lines
            if line.is_content
            and _SHARE * keys[line.key] < same[line.key]
            and not _LIST <= rows[line.shape] <= _SHARE * shapes[line.shape]
        ]

    def marks(line: Line) -> set[str]:
        """A text that changes from run to run is random, but its node must still exist."""
        return {line.key} if shapes[line.shape] else {line.key, line.shape}

    first, *again = map(of, runs)
    confirmed = [{mark for line in lines for mark in marks(line)} for lines in again]
    return [line for line in first if all(marks(line) & each for each in confirmed)]
