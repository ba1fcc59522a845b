"""The tests that have to stay in Playwright, so that each control is still operated through the UI."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from migrator.codemod.output.inventory import Inventory
from migrator.codemod.planning.dom.backend import DomBackend
from migrator.codemod.planning.dom.released import read_released
from migrator.codemod.planning.order_dependencies import needed
from migrator.codemod.planning.ui_controls import Operation, operations
from migrator.codemod.profiles import profile_for
from migrator.codemod.prune.list_check import ListCheck
from migrator.codemod.reader.specs import Reader, SourceTest, Spec
from migrator.codemod.reader.suite import SKIPS
from migrator.codemod.reader.values import Unknown, Value, truth
from migrator.errors import InputError
from migrator.model import PlannedTest
from migrator.project.checkout import Project
from migrator.wording import grouped


class Use(NamedTuple):
    control: str
    action: str
    # The action's file and line, for a control that nothing else tells apart from others.
    place: str
    # A test that always operates a control can only be replaced by another test that always does.
    is_sure: bool

    def __str__(self) -> str:
        return f"{self.action} on {self.control}" + (f" at {self.place}" if self.place else "")


@dataclass(frozen=True)
class _Candidate:
    """A test and the tests that must stay in Playwright with it, each with the controls it operates."""

    tests: dict[PlannedTest, set[Use]]

    @cached_property
    def uses(self) -> set[Use]:
        return set[Use]().union(*self.tests.values())


def last_operators(
    project: Project, to_remove: Sequence[PlannedTest], inventory: Inventory, checker: ListCheck
) -> dict[PlannedTest, list[str]]:
    """The tests of `to_remove` that must stay in Playwright, each with the controls that need it."""
    suite = _Suite(project)
    leaving = suite.sources(to_remove)
    lost = set[Use]().union(*map(suite.in_playwright, leaving))
    for source, test in leaving.items():
        lost -= suite.on_dom_target(source) if test.target == "dom" else set()
    if lost:
        for uses in suite.remaining(to_remove, inventory, checker):
            if not (lost := lost - uses):
                break
    controls: dict[PlannedTest, list[str]] = {}
    for candidate in _fewest(list(suite.candidates(leaving, lost)), lost):
        for test, uses in candidate.tests.items():
            if own := uses & lost:
                controls[test] = list(dict.fromkeys(map(str, sorted(own))))
                lost -= own
    return controls


def _fewest(candidates: Sequence[_Candidate], lost: set[Use]) -> list[_Candidate]:
    """A greedy set cover with no redundant choice. In a tie, the first candidate wins."""
    chosen: list[_Candidate] = []
    left = set(lost)
    while left:
        chosen.append(max(candidates, key=lambda each: len(each.uses & left) / len(each.tests)))
        left -= chosen[-1].uses
    for candidate in list(chosen):
        if lost <= set[Use]().union(*(each.uses for each in chosen if each is not candidate)):
            chosen.remove(candidate)
    return chosen


class _Suite:
    def __init__(self, project: Project) -> None:
        profile = profile_for(project)
        context = profile.context()
        self._reader = context.reader
        self._dom = next((each for each in profile.backends(context) if isinstance(each, DomBackend)), None)
        self._specs: dict[str, Spec] = {}

    def sources(self, tests: Iterable[PlannedTest]) -> dict[SourceTest, PlannedTest]:
        by_name = {(test.spec, test.title): test for test in tests}
        self._specs = {path: self._reader.read(path) for path in sorted({path for path, _ in by_name})}
        found = ((each, (path, each.title)) for path, spec in self._specs.items() for each in spec.tests)
        return {source: by_name[name] for source, name in found if name in by_name}

    def in_playwright(self, test: SourceTest) -> set[Use]:
        calls = [*(call for run in test.fixtures.values() for call in run.calls), *test.calls]
        return _uses(test, operations(calls))

    def on_dom_target(self, test: SourceTest) -> set[Use]:
        if not self._dom:
            return set()
        runs = (run for name, run in test.fixtures.items() if name not in self._dom.replaced_fixtures)
        calls = [*(call for run in runs for call in run.calls), *test.calls]
        return _uses(test, operations(calls, self._dom.bypasses))

    def remaining(
        self, to_remove: Sequence[PlannedTest], inventory: Inventory, checker: ListCheck
    ) -> Iterator[set[Use]]:
        """What each other test operates: in any spec that Playwright runs, or in a released DOM file."""
        running = {(test.spec, test.title) for test in checker.before.tests if test.expected == "passed"}
        running -= {(test.spec, test.title) for test in to_remove}
        for path in sorted({path for path, _ in running}):
            tests = self._running(Reader.read, path)
            yield from (self.in_playwright(test) for test in tests if (path, test.title) in running)
        for path, file in inventory.released():
            if file.stamp.target == "dom":
                tests, held_back = self._running(read_released, path), file.hold.names
                yield from (self.on_dom_target(test) for test in tests if test.title not in held_back)

    def _running(self, read: Callable[[Reader, str], Spec], path: str) -> list[SourceTest]:
        # A file that cannot be read covers no control.
        with suppress(InputError, RecursionError):
            tests = (self._specs.get(path) or read(self._reader, path)).tests
            return [test for test in tests if not test.is_skipped and "fail" not in test.declaration.api.path]
        return []

    def candidates(self, leaving: dict[SourceTest, PlannedTest], lost: set[Use]) -> Iterator[_Candidate]:
        uses = {source: self.in_playwright(source) & lost for source in leaving} if lost else {}
        for path, sources in grouped(uses, lambda source: source.spec.path).items():
            together = Counter(source.declaration.anchor for source in sources)
            # Of a spec's tests that operate the same controls, consider only the test in the smallest loop.
            for own, same in grouped(sources, lambda source: frozenset(uses[source])).items():
                if own:
                    source = min(same, key=lambda each: together[each.declaration.anchor])
                    staying = [source, *needed(self._specs[path], {*sources} - {source})]
                    yield _Candidate({leaving[each]: uses[each] for each in staying})


def _uses(test: SourceTest, done: Iterable[Operation]) -> set[Use]:
    always_runs = not _may_skip_itself(test)
    return {
        Use(each.control, each.action, each.place_if_vague, is_sure)
        for each in done
        if each.control
        for is_sure in {False, each.is_sure and always_runs}
    }


def _is_false_somewhere(condition: Value) -> bool:
    """A test that skips itself on one platform still runs on the others."""
    return truth(condition) is False or (isinstance(condition, Unknown) and bool(condition.condition))


def _may_skip_itself(test: SourceTest) -> bool:
    calls = (each for call in (*test.settings, *test.calls) for each in (call, *call.descendants()))
    return "?" in (test.declaration.api.skip_if, *(suite.skip_if for suite in test.suites)) or any(
        call.name.startswith(("test.", "testInfo."))
        and call.member in (*SKIPS, "fail")
        and not (call.args and _is_false_somewhere(call.args[0]))
        for call in calls
    )
