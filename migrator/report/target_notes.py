"""Notes on targets, for every format: the UI actions that node tests drop, and why tests need the DOM."""

from collections.abc import Iterable
from dataclasses import dataclass

from migrator.model import Plan, PlannedTest, Reason, ReplacedAction
from migrator.wording import grouped, place


@dataclass(frozen=True, slots=True)
class ReplacedCall:
    name: str
    # Such as `click on getByText("Save")`.
    actions: tuple[str, ...]
    # Where tests call it. Empty for set-up and prompts.
    places: tuple[str, ...] = ()


def replaced_calls(plan: Plan) -> list[ReplacedCall]:
    """Each call once for each set of controls that it operated."""
    found: dict[tuple[str, tuple[str, ...]], dict[str, None]] = {}
    for test in plan.tests:
        for (file, line, call), actions in by_call(test).items():
            found.setdefault((call, actions), {})[place(file, line)] = None
    return [ReplacedCall(call, actions, tuple(places)) for (call, actions), places in sorted(found.items())]


def routine_calls(plan: Plan) -> list[ReplacedCall]:
    calls = grouped(plan.routine_actions, lambda action: action.call)
    return [ReplacedCall(call, _spelt(calls[call])) for call in sorted(calls)]


def by_call(test: PlannedTest) -> dict[tuple[str, int, str], tuple[str, ...]]:
    """The actions at each file, line and call."""
    calls = grouped(test.replaced_actions, lambda action: (action.file, action.line, action.call))
    return {at: _spelt(actions) for at, actions in calls.items()}


def dom_reasons(plan: Plan) -> list[list[tuple[PlannedTest, Reason]]]:
    """The tests that share a reason, the largest group first."""
    rows = ((test, test.dom_reason) for test in plan.tests if test.dom_reason)
    return sorted(grouped(rows, lambda row: row[1].message).values(), key=lambda same: -len(same))


def _spelt(actions: Iterable[ReplacedAction]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{each.action} on {each.control}" for each in actions))
