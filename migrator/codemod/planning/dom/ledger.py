"""Follows a test into its helpers and page objects, to collect its assertions and gaps."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.dom.layout_dependence import layout_note
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest
from migrator.model import Assertion, Gap, LayoutAction

# Taken or called only to explain a failure, so never in a run that passes.
_DIAGNOSTIC = frozenset({"page.screenshot", "page.pause", "testInfo.attach"})


@dataclass(frozen=True)
class _Findings:
    obstacles: tuple[tuple[Obstacle, Call], ...]
    # The calls that count as assertions: matchers, and page-object methods that contain a matcher. Each has a
    # note if only a browser can see part of it.
    checks: tuple[tuple[Call, str], ...]
    # The actions that depend on layout. An action in another file counts as the call that leads to it.
    actions: tuple[tuple[Call, str], ...] = ()


_NOTHING = _Findings((), ())


class LedgerBuilder:
    def __init__(
        self,
        inspect: Callable[[Call], Iterable[Obstacle]],
        is_replaced: Callable[[Call], bool] = lambda _: False,
        is_action: Callable[[Call], bool] = lambda _: False,
    ) -> None:
        self._inspect, self._is_replaced, self._is_action = inspect, is_replaced, is_action
        # Tests that make the same page-object call share its trace, and so its findings.
        self._seen: dict[tuple[Call, ...], _Findings] = {}
        self._recent: list[tuple[Call, ...]] = []

    def of(
        self, test: SourceTest, fixtures: Iterable[Call]
    ) -> tuple[list[Assertion], list[Gap], tuple[LayoutAction, ...]]:
        actions: dict[tuple[str, int], LayoutAction] = {}
        gaps: dict[tuple[str, str, int], Gap] = {}
        checks: dict[tuple[str, int], Assertion] = {}
        for call in (*fixtures, *test.settings, *test.calls):
            found = self._findings(call)
            for obstacle, cause in found.obstacles:
                if (place := (obstacle.code, call.file, call.line)) not in gaps:
                    gaps[place] = _placed(obstacle, call, cause)
            for check, note in found.checks:
                if (key := (check.file, check.node.id)) not in checks:
                    checks[key] = _fate(check, note, found if check is call else self._findings(check))
            for action, note in found.actions:
                actions.setdefault((action.file, action.line), LayoutAction(action.file, action.line, note))
        return list(checks.values()), list(gaps.values()), tuple(actions.values())

    def keep_only(self, is_shared: Callable[[tuple[Call, ...]], bool]) -> None:
        """Forgets what was found in traces that no later test can have."""
        for calls in self._recent:
            if not is_shared(calls):
                del self._seen[calls]
        self._recent.clear()

    def _findings(self, call: Call) -> _Findings:
        if call.name in _DIAGNOSTIC and not call.certain:
            return _NOTHING
        runs = not self._is_replaced(call)
        inner = self._below(call.children) if call.children and runs else _NOTHING
        own = tuple([(obstacle, call) for obstacle in self._inspect(call)])
        note = layout_note(call) if runs else ""
        if inner is _NOTHING and not (own or note or call.is_matcher):
            return inner
        checks, actions = inner.checks, inner.actions
        if call.is_method and checks:
            inner_note = next((each for _, each in checks if each), "")
            if self._is_action(call):
                checks, actions = (), actions or (((call, inner_note),) if inner_note else ())
            else:
                checks = ((call, inner_note),)
        elif call.is_matcher:
            checks = (*checks, (call, note))
        elif note:
            actions = ((call, note), *actions)
        placed = ((action if action.module is call.module else call, why) for action, why in actions)
        return _Findings(own + inner.obstacles, checks, tuple(dict.fromkeys(placed)))

    def _below(self, calls: tuple[Call, ...]) -> _Findings:
        if calls not in self._seen:
            self._recent.append(calls)
            found = [each for each in map(self._findings, calls) if each is not _NOTHING]
            first = {obstacle: cause for each in reversed(found) for obstacle, cause in each.obstacles}
            checks = dict.fromkeys(check for each in found for check in each.checks)
            actions = dict.fromkeys(action for each in found for action in each.actions)
            self._seen[calls] = _Findings(tuple(reversed(first.items())), tuple(checks), tuple(actions))
        return self._seen[calls]


def _fate(check: Call, note: str, found: _Findings) -> Assertion:
    for obstacle, _ in found.obstacles:
        if obstacle.blocking:
            return Assertion(check.file, check.line, "lost", obstacle.message)
    return Assertion(check.file, check.line, "exact", note, layout=bool(note))


def _placed(obstacle: Obstacle, call: Call, cause: Call) -> Gap:
    """Places a gap at its cause or, if that is in another file, at the test's call with the cause shown."""
    inner = obstacle.at(cause)
    if cause.module is call.module:
        return inner
    outer = obstacle.at(call)
    return replace(outer, excerpt=f"{outer.excerpt}\n{inner.file}:{inner.line}: {inner.excerpt}")
