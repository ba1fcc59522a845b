"""The ledger's UI actions: what a test did to the page, and its migration on the node target does not.

A node test has no page, so these are all the actions in its trace, whichever rules took their calls.
"""

from collections.abc import Iterable

from migrator.codemod.planning.ui_controls import Operation, operations, steps
from migrator.codemod.reader.specs import SourceTest
from migrator.model import ReplacedAction


def own_actions(test: SourceTest, routine_calls: tuple[str, ...]) -> tuple[ReplacedAction, ...]:
    """The test's UI actions, each placed at the call that a rule replaced."""
    found = (
        ReplacedAction(call.file, call.line, call.name, each.action, each.control)
        for call, done in steps(test.calls)
        if not call.name.startswith(routine_calls)
        for each in done
        if each.control
    )
    return tuple(dict.fromkeys(found))


def routine_actions(
    tests: Iterable[SourceTest], routine_calls: tuple[str, ...]
) -> tuple[ReplacedAction, ...]:
    """The UI actions of the fixtures and routine calls, each at the place that all tests share."""
    named: dict[tuple[str, object], Iterable[Operation]] = {}
    for test in tests:
        named |= {(run.name, run.calls): operations(run.calls) for run in test.fixtures.values()}
        routine = ((call, done) for call, done in steps(test.calls) if call.name.startswith(routine_calls))
        named |= {(call.name, call.children): done for call, done in routine}
    found = {
        ReplacedAction(each.call.file, each.call.line, name, each.action, each.control)
        for (name, _), done in named.items()
        for each in done
        if each.control
    }
    return tuple(found)
