"""Finds checks in replaced code that a rule does not account for. Each is a gap or a projection."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from migrator.codemod.mapping.api import Check, Outcome, Rewrite, Rule
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.method_checks import InnerCheck, checks_in
from migrator.codemod.mapping.obstacles import UNACCOUNTED, UNDECLARED_CHECK
from migrator.codemod.reader.fixtures import FixtureRun
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.values import Value
from migrator.codemod.syntax.tree import callee, text, walk
from migrator.model import Gap

_FIXTURE_ASSERTS = replace(UNACCOUNTED, code="fixture-assertion")
_LISTED = 3


@dataclass(frozen=True)
class Accounts:
    # The check ids that the project lists in `accounts_for`.
    known: Collection[str]
    # Whether the harness runs a module too, so that its checks are not lost.
    runs_on_harness: Callable[[Module], bool] = lambda _: False

    def review(self, rule: Rule, call: Call, rewrite: Rewrite) -> Outcome:
        """The rule's result, downgraded if the replaced body has checks that the rule does not cover."""
        if rewrite.code is None or not (call.function or call.children):
            return rewrite
        inside = _checks_of(call.children, call.function, self.runs_on_harness)
        # A callback that the rewrite keeps still makes its own checks.
        inside = [each for each in inside if not (rule.keeps_callbacks and _is_handed_over(each, call))]
        unknown = [
            each for each in inside if each.id not in self.known and each.id not in (rule.accounts_for or ())
        ]
        if not unknown:
            return rewrite
        if rule.accounts_for is None and rewrite.check:
            # Without `accounts_for`, each assertion in the rewrite replaces one in the method.
            if len(unknown) <= max(1, _count_checks(rewrite.code)):
                return rewrite
            note = f"`{call.name}` makes more checks than its mapping: {_listed(unknown)}"
        elif hard := [each for each in unknown if not each.is_wait]:
            obstacle = UNDECLARED_CHECK if rule.accounts_for is None else UNACCOUNTED
            return replace(
                obstacle, message=f"`{call.name}` makes a check that its rule would drop: {_listed(hard)}"
            )
        elif rule.accounts_for is None and any(each.kind.startswith("to") for each in unknown):
            return UNDECLARED_CHECK.saying(call.name)
        else:
            note = f"the migrated test drops the waits or decorators of `{call.name}`: {_listed(unknown)}"
        before = rewrite.check or Check()
        note = "; ".join(filter(None, [before.note, note]))
        return replace(rewrite, check=replace(before, fidelity="projected", note=note, prescribed=False))

    def of_fixture(self, run: FixtureRun, known: Collection[str] = ()) -> Iterator[Gap]:
        """Gaps for the checks in a fixture that the harness's set-up replaces. Waits do not count."""
        definition = run.fixture.definition if run.fixture else None
        for check in _checks_of(run.calls, definition, self.runs_on_harness):
            waits = check.is_wait and not check.kind.startswith("to")
            if not waits and check.id not in self.known and check.id not in known:
                message = f"the fixture `{run.name}` makes a check that the harness's set-up would drop: "
                yield _FIXTURE_ASSERTS.saying(message + _listed([check])).in_module(check.module, check.node)


@lru_cache(maxsize=256)
def _checks_of(calls: tuple[Call, ...], function: Value, kept: Callable[[Module], bool]) -> list[InnerCheck]:
    """Cached, since tests that call a method with the same arguments share its trace."""
    return checks_in(calls, [function], kept)


def _is_handed_over(check: InnerCheck, call: Call) -> bool:
    """Whether the check is in the call's arguments. That is always so for Playwright's own calls."""
    inside = (
        check.module is call.module and call.node.start_byte <= check.node.start_byte < call.node.end_byte
    )
    return inside or not call.function


def _count_checks(code: str) -> int:
    nodes = list(walk(snippets.parse(code).root))
    names = (text(callee(node)) for node in nodes if node.type == "call_expression")
    calls = sum(
        name in ("expect", "expect.soft", "expect.poll") or name.partition(".")[0] == "assert"
        for name in names
    )
    return calls + sum(node.type == "throw_statement" for node in nodes)


def _listed(checks: Sequence[InnerCheck]) -> str:
    more = f" and {len(checks) - _LISTED} more" if len(checks) > _LISTED else ""
    return ", ".join(f'"{each.id}" at {each.place}' for each in checks[:_LISTED]) + more
