"""Picks each test's target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.backend import Backend, Translation
from migrator.codemod.planning.declaration_gaps import declaration_gaps
from migrator.codemod.planning.order_dependencies import tied
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.model import Gap, Reason, Status

_INSEPARABLE = Obstacle(
    "inseparable-tests",
    "rule",
    "the test shares a loop, a helper, a serial group or a variable with a test that cannot migrate",
    "Declare the tests separately, or close the other test's gaps.",
)
_GROUPED = (
    'the test shares a loop, a helper, a serial group or a variable with "{}", which takes the DOM target'
)
_ONLY = Obstacle(
    "only-not-kept",
    "spec",
    "`.only` is dropped: it would skip the other migrated tests, as it skips their originals",
    "Remove `.only` from the spec.",
    blocking=False,
)
_NO_SUCH_TARGET = Obstacle(
    "no-harness",
    "harness",
    "the project has no harness for the {} target",
    "Use another target, or add that harness.",
)


@dataclass(frozen=True)
class Choice:
    attempt: Translation
    # None unless the test migrates.
    backend: Backend | None = None
    # Why the test does not get a cheaper target.
    reason: Reason | None = None

    @property
    def status(self) -> Status:
        if self.backend:
            return "migrated"
        if self.attempt.test.is_skipped:
            return "skipped"
        return (
            "browser-only"
            if any(gap.blocking and gap.kind == "browser" for gap in self.attempt.gaps)
            else "blocked"
        )


def choose(
    spec: Spec,
    test: SourceTest,
    backends: Sequence[Backend],
    target: str,
    browser_check: Backend,
    on_node: Translation | None = None,
) -> Choice:
    """`browser_check` tells whether the test needs a browser, whichever target is chosen.

    `on_node` is the test's attempt on the node target, if that has been made.
    """
    own = [*declaration_gaps(test), *_focus(test)]
    if test.is_skipped:
        return Choice(Translation(test, gaps=own))
    failed: list[Translation] = []
    for backend in (each for each in backends if target in ("auto", each.target)):
        attempt = on_node if on_node and backend.target == "node" else backend.attempt(spec, test)
        attempt.gaps[:0] = own
        # A fault in the spec that the cheaper target found is still reported, without blocking.
        attempt.gaps += [
            replace(gap, blocking=False) for each in failed for gap in each.gaps if gap.kind == "spec"
        ]
        if attempt.is_viable:
            return Choice(attempt, backend, _first_reason(failed))
        failed.append(attempt)
        if all(gap.kind == "spec" for gap in attempt.gaps if gap.blocking):
            return Choice(attempt)
    if failed and backend is browser_check:
        return Choice(failed[-1])
    checked = browser_check.attempt(spec, test)
    needs = [gap for gap in checked.gaps if gap.kind == "browser"]
    if failed:
        failed[-1].gaps[:0] = needs
        return Choice(failed[-1])
    checked.gaps = own + (needs or [_NO_SUCH_TARGET.saying(target).at(test.declaration.call)])
    return Choice(checked)


def _first_reason(failed: Sequence[Translation]) -> Reason | None:
    gaps = (gap for each in failed for gap in each.gaps if gap.blocking and gap.kind != "spec")
    return next((Reason(gap.code, gap.file, gap.line, gap.message) for gap in gaps), None)


def keep_groups_whole(spec: Spec, choices: list[Choice], node_only: Collection[SourceTest]) -> list[Choice]:
    """A DOM file keeps the spec's loops, serial groups and variables, so a group cannot be split."""
    # Groups matter only where some tests take the DOM target and some do not.
    on_dom_target = {
        bool(each.backend and each.backend.target == "dom")
        for each in choices
        if not each.attempt.test.is_skipped
    }
    if len(on_dom_target) < 2:
        return choices
    choices = list(choices)
    for members in _groups(spec):
        live = {index: spec.tests[index] for index in members if not spec.tests[index].is_skipped}
        on_dom = {i: each for i in live if (each := choices[i].backend) and each.target == "dom"}
        if len(on_dom) in (0, len(live)):
            continue
        first, dom = next(iter(on_dom.items()))
        reason = Reason("grouped", spec.module.path, live[first].line, _GROUPED.format(live[first].title))
        others = {i: choose(spec, test, [dom], "dom", dom) for i, test in live.items() if i not in on_dom}
        if all(each.backend and live[index] not in node_only for index, each in others.items()):
            for index, choice in others.items():
                choices[index] = replace(choice, reason=reason)
        else:
            for index in on_dom:
                choices[index].attempt.gaps.append(_INSEPARABLE.at(live[index].declaration.call))
                choices[index] = Choice(choices[index].attempt)
    return choices


def _groups(spec: Spec) -> list[list[int]]:
    """The indexes of the tests that belong together."""
    together: dict[object, set[SourceTest]] = {}
    for test in spec.tests:
        serial = next((suite for suite in test.suites if suite.is_serial), None)
        together.setdefault(serial or test.declaration.anchor, set()).add(test)
    groups = list(together.values())
    places = {test: index for index, test in enumerate(spec.tests)}
    for _, tests in tied(spec, by_declaration=True):
        joined = {test for group in groups if not tests.isdisjoint(group) for test in group}
        groups = [*(group for group in groups if joined.isdisjoint(group)), joined]
    return [sorted(places[test] for test in group) for group in groups]


def _focus(test: SourceTest) -> list[Gap]:
    calls = (*(suite.call for suite in test.suites), test.declaration.call)
    return [_ONLY.at(call) for call in calls if call and call.member == "only"]
