"""Playwright fixtures. Each is traced once for all tests that give it the same dependencies."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from migrator.codemod.reader import classes
from migrator.codemod.reader.evaluator import Evaluator
from migrator.codemod.reader.playwright_types import BUILT_IN_FIXTURES, TEST_INFO
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.suite import Fixture
from migrator.codemod.reader.values import UNDEFINED, Func, Obj, Ref, Value
from migrator.codemod.syntax.tree import kids, parameters, text


@dataclass(frozen=True, eq=False)
class FixtureRun:
    name: str
    value: Value
    # None for one of Playwright's own.
    fixture: Fixture | None = None
    calls: tuple[Call, ...] = ()


class Fixtures:
    def __init__(self, machine: Evaluator) -> None:
        self._machine = machine
        self._made: dict[tuple[object, ...], FixtureRun] = {}
        self._wanted = cache(wanted)

    def get(self, name: str, defined: Mapping[str, Fixture], used: dict[str, FixtureRun]) -> FixtureRun:
        """Adds the fixture, and each fixture that it depends on, to `used`."""
        return self._resolve(name, defined.get(name), defined, used, ())

    def _resolve(
        self,
        name: str,
        fixture: Fixture | None,
        defined: Mapping[str, Fixture],
        used: dict[str, FixtureRun],
        waiting: tuple[Fixture, ...],
    ) -> FixtureRun:
        if fixture is None or fixture in waiting:
            built_in = Ref(name, kind=BUILT_IN_FIXTURES.get(name, ""))
            run = self._made.setdefault((name,), FixtureRun(name, built_in))
        elif not isinstance(fixture.definition, Func):
            run = self._made.setdefault((fixture,), FixtureRun(name, fixture.definition, fixture))
        else:
            # An override that asks for its own name gets the definition that it replaces.
            needs = [
                self._resolve(
                    need,
                    fixture.shadowed if need == name else defined.get(need),
                    defined,
                    used,
                    (*waiting, fixture),
                )
                for need in self._wanted(fixture.definition)
            ]
            key = (fixture, *needs)
            if key not in self._made:
                self._made[key] = self._make(fixture, fixture.definition, needs)
            run = self._made[key]
        if (earlier := used.get(name)) and earlier is not run and earlier.calls:
            used[f"{name} (overridden)"] = earlier
        used[name] = run
        return run

    def _make(self, fixture: Fixture, function: Func, needs: list[FixtureRun]) -> FixtureRun:
        values: list[Value] = []

        def use(args: tuple[Value, ...]) -> Value:
            values.append(args[0] if args else UNDEFINED)
            classes.label(values[-1], fixture.name)
            return UNDEFINED

        with self._machine.apart():
            given = Obj({run.name: run.value for run in needs})
            calls = self._machine.trace(function, UNDEFINED, (given, use, TEST_INFO))[0]
        return FixtureRun(fixture.name, values[0] if values else UNDEFINED, fixture, calls)


def wanted(function: Func) -> list[str]:
    """The fixtures that a function destructures from its first parameter."""
    first = parameters(function.node)[:1]
    pattern = first[0].child_by_field_name("pattern") if first else None
    if not pattern or pattern.type != "object_pattern":
        return []
    keys = (
        part.child_by_field_name("key") or part.child_by_field_name("left") or part for part in kids(pattern)
    )
    return [text(key) for key in keys]
