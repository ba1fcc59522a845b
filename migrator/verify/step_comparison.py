"""Compares the runs of an original with those of its migrated test, step by step."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import product, zip_longest

from migrator.model import PlannedTest
from migrator.playwright.run_results import Step, Trace
from migrator.verify.noise import agree

# One step, as each run of one engine made it.
Samples = Sequence[Step]
_WORD = re.compile(r"\w+")
# A CSRF token differs in every run, and would cost each test that posts a form a second run.
_FORM_TOKEN = re.compile(r'(?i)((?:[cx]srf\w*|(?:authenticity_|verification|\b_)token)(?:=|":"))[^&"\s]+')
_SEEN = {
    "target": "uses a different locator",
    "args": "gets different arguments",
    "element": "finds a different element",
    "label": "finds an element with different text",
    "value": "reads a different value",
}


@dataclass(frozen=True)
class Agreement:
    # How many of the original's steps were compared, and how many it made.
    steps: int
    of: int
    # Empty if the runs agree.
    difference: str = ""


@dataclass(frozen=True)
class Comparison:
    test: PlannedTest
    # The text of the migrated file.
    output: str
    # Whether the migrated test loads the app as a browser does. If not, glue replaces some of the helpers.
    whole_app: bool

    def of(self, theirs: Sequence[Trace], ours: Sequence[Trace]) -> Agreement:
        """`theirs` are the original's runs. It is enough that one of them agrees with one of ours."""
        pairs = product(_courses(theirs), _courses(ours))
        results = [self._steps(original, migrated) for original, migrated in pairs]
        best = next((result for result in results if not result.difference), results[0])
        if best.difference or not self.whole_app:
            return best
        differences = (*self._asides(theirs, ours), *self._events(theirs, ours))
        return Agreement(best.steps, best.of, next(iter(differences), ""))

    def _steps(self, theirs: list[Samples], ours: list[Samples]) -> Agreement:
        total = len(theirs)
        theirs, ours = self._comparable(theirs, ours)
        if self.whole_app:
            found = (self._difference(*pair) for pair in zip_longest(theirs, ours, fillvalue=()))
            return Agreement(len(theirs), total, next(filter(None, found), ""))
        # Glue and rules add steps of their own, so the original's need only be among ours, in order.
        position = 0
        for step in theirs:
            rest = range(position, len(ours))
            match = next((at for at in rest if not self._difference(step, ours[at])), None)
            if match is None:
                nearest = next((ours[at] for at in rest if _site(ours[at][0])[:2] == _site(step[0])[:2]), ())
                return Agreement(len(theirs), total, self._difference(step, nearest))
            position = match + 1
        return Agreement(len(theirs), total)

    def _comparable(self, theirs: list[Samples], ours: list[Samples]) -> tuple[list[Samples], list[Samples]]:
        if self.test.target == "node":
            # Rules replace all but the spec's own assertions on plain values. Snapshots have baselines.
            projected = {a.line for a in self.test.assertions if a.fidelity != "exact"}
            return [
                step
                for step in theirs
                if (step[0].kind, step[0].helper) == ("value", "")
                and not step[0].name.endswith("Snapshot")
                and step[0].line not in projected
            ], ours
        if not all(any(step[0].hook for step in side) for side in (theirs, ours)):
            theirs, ours = ([step for step in side if not step[0].hook] for side in (theirs, ours))
        there, here = (Counter(_site(step[0]) for step in side) for side in (theirs, ours))
        # A worker's fixtures are set up in whichever test comes first, and glue stands in for others.
        loose = {_site(s[0]) for s in theirs if s[0].fixture or (s[0].helper and not self.whole_app)}
        loose |= {_site(s[0]) for s in ours if not s[0].line and _site(s[0]) not in there}
        uneven = {site for site in loose if there[site] != here[site]}
        return [s for s in theirs if _site(s[0]) not in uneven], [
            s for s in ours if _site(s[0]) not in uneven
        ]

    def _difference(self, theirs: Samples, ours: Samples) -> str:
        if not (theirs and ours and self._same_call(theirs[0], ours[0])):
            where = self._place(theirs[0]) if theirs else f"{self.test.spec}:{self.test.line}"
            calls = [call_of(side[0]) if side else "no such step" for side in (theirs, ours)]
            if ours:
                calls[1] += f", at {ours[0].helper or f'{self.test.output or self.test.spec}:{ours[0].line}'}"
            return self._told(f"{where}: the two runs take different steps.", *calls)
        where = f"{self._place(theirs[0])}: {call_of(theirs[0])}"
        if theirs[0].failed != ours[0].failed:
            outcomes = ("the step fails" if side[0].failed else "the step passes" for side in (theirs, ours))
            return self._told(f"{where} ends differently.", *outcomes)
        for name, words in _SEEN.items():
            there, here = ([getattr(step, name) for step in side] for side in (theirs, ours))
            if not agree(there, here):
                return self._told(
                    f"{where} {words}.", *(next(t for t in s if t is not None) for s in (there, here))
                )
        return ""

    def _same_call(self, theirs: Step, ours: Step) -> bool:
        if theirs.name != ours.name:
            return False
        if self.test.target == "node":
            return True
        if self.whole_app and not self.test.output:
            return (theirs.helper, theirs.line) == (ours.helper, ours.line)
        lines = None if theirs.helper else _moved_lines(self.test, self.output).get(theirs.line)
        return theirs.helper == ours.helper and (lines is None or ours.line in lines)

    def _told(self, headline: str, theirs: str, ours: str) -> str:
        if not self.test.output:
            return f"{headline}\nbrowser:  {theirs}\nemulator: {ours}"
        return (
            f"Disagrees with the original's run at {headline}\nPlaywright:    {theirs}\nmigrated test: {ours}"
        )

    def _place(self, step: Step) -> str:
        own = f"{self.test.spec}:{step.line or self.test.line}"
        return f"{own}, in {step.helper}" if step.helper else own

    def _asides(self, theirs: Sequence[Trace], ours: Sequence[Trace]) -> Iterator[str]:
        """An assertion in a listener that only the browser calls."""
        made = {(step.helper, step.name) for trace in ours for step in trace.steps if step.aside}
        always = [{(step.helper, step.name) for step in trace.steps if step.aside} for trace in theirs]
        for step in theirs[0].steps:
            key = (step.helper, step.name)
            if step.aside and key not in made and all(key in each for each in always):
                yield self._told(
                    f"{self._place(step)}: a listener asserts in one run only.", call_of(step), "nothing"
                )

    def _events(self, theirs: Sequence[Trace], ours: Sequence[Trace]) -> Iterator[str]:
        def sent(trace: Trace) -> list[str]:
            return [_FORM_TOKEN.sub(r"\1*", request.text) for request in trace.requests]

        def answered(trace: Trace) -> list[str]:
            return [_FORM_TOKEN.sub(r"\1*", request.text) for request in trace.requests if request.answered]

        def errors(trace: Trace) -> list[str]:
            return list(trace.errors)

        where = f"{self.test.spec}:{self.test.line}"
        for what, owed, given in (("uncaught errors", errors, errors), ("requests", answered, sent)):
            there, here = _unmatched(theirs, ours, owed, given), _unmatched(ours, theirs, owed, given)
            if there or here:
                yield self._told(
                    f"{where}: the page's {what} differ.", there or "no match", here or "no match"
                )


def _courses(traces: Sequence[Trace]) -> list[list[Samples]]:
    """The steps of each run, each followed by the same step in the other runs, even if their paths differ."""
    runs = [numbered_steps(trace) for trace in traces]
    return [
        [
            [step, *(other[key] for other in runs if other is not run and key in other)]
            for key, step in run.items()
        ]
        for run in runs
    ]


def numbered_steps(trace: Trace) -> dict[tuple[object, ...], Step]:
    """The steps, keyed by place and by how often the run has reached that place."""
    visits: Counter[tuple[object, ...]] = Counter()
    numbered: dict[tuple[object, ...], Step] = {}
    for step in _without_retries(trace):
        place = (step.name, step.helper, step.line, step.failed)
        visits[place] += 1
        numbered[place, visits[place]] = step
    return numbered


def _without_retries(trace: Trace) -> list[Step]:
    """The steps in order, without the failed attempts that a loop in the test retried."""
    kept: list[Step] = []
    for step in _flat(trace.steps):
        same = (at for at, old in enumerate(kept) if (_site(old), old.line) == (_site(step), step.line))
        attempt = max(same, default=None)
        if attempt is not None and kept[attempt].failed:
            del kept[attempt:]
        kept.append(step)
    return kept


def _flat(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        if not step.aside:
            yield step
            yield from _flat(step.inner)


def _site(step: Step) -> tuple[str, str, str | None]:
    """Identifies a step on both engines, without its line, which moves in the migrated file."""
    return step.helper, step.name, None if step.helper else step.target


def _unmatched(
    side: Sequence[Trace],
    other: Sequence[Trace],
    owed: Callable[[Trace], list[str]],
    given: Callable[[Trace], list[str]],
) -> str:
    """What every run of `side` has, and no run of `other`. Order and number depend on timing."""
    counterparts = [texts for trace in other for texts in _sampled(given(trace), [*map(given, other)])]
    missing = [
        [
            texts[0]
            for texts in _sampled(owed(trace), [*map(owed, side)])
            if not any(_same_method(texts[0], each[0]) and agree(texts, each) for each in counterparts)
        ]
        for trace in side
    ]
    return missing[0][0] if all(missing) else ""


def _sampled(texts: list[str], runs: list[list[str]]) -> Iterator[list[str]]:
    """Each text, with what took its place in the runs that lack it."""
    for text in dict.fromkeys(texts):
        others = [[each for each in run if each not in texts] for run in runs if text not in run]
        closest = (get_close_matches(text, each, n=1, cutoff=0) for each in others)
        yield [text, *(each for found in closest for each in found)]


def _same_method(one: str, other: str) -> bool:
    return one.partition(" ")[0] == other.partition(" ")[0]


@lru_cache(maxsize=1)
def _moved_lines(test: PlannedTest, output: str) -> dict[int, set[int]]:
    """Where the words of each line of a test are in the output. A formatter changes no word."""
    source, moved = (
        [
            (word, number)
            for number, line in enumerate(text.split("\n"), first)
            for word in _WORD.findall(line)
        ]
        for text, first in ((test.source, test.line), (output, 1))
    )
    wanted, text = (f" {' '.join(word for word, _ in words)} " for words in (source, moved))
    lines: dict[int, set[int]] = {}
    if text.count(wanted) == 1:
        start = text.count(" ", 0, text.index(wanted))
        for (_, old), (_, new) in zip(source, moved[start:], strict=False):
            lines.setdefault(old, set()).add(new)
    return lines


def call_of(step: Step) -> str:
    call = f"{step.name}({(step.args or '[…]')[1:-1]})"
    if step.kind == "action":
        return f"{step.target}.{call}" if step.target else call
    return f"expect({step.target or '…'}).{call}"
