"""The rule API: what a rule receives, and what it may return."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import UNDEFINED, Obj, Value, plain
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.tree import arguments, outermost


@dataclass(frozen=True)
class Check:
    """Declares that a call is an assertion, and how much of the assertion the rewrite keeps."""

    fidelity: Literal["exact", "projected"] = "exact"
    # For a projection: what the migrated test no longer sees.
    note: str = ""
    # True when the check only confirms the test's own set-up. A test needs at least one other check.
    reads_back: bool = False
    # True when the harness's cookbook prescribes this whole projection, so that `prune` accepts it.
    prescribed: bool = False


EXACT = Check()
# The hint of the snapshots that only `--verify` takes. They are compared with baselines and never written.
UNMASKED_HINT = "unmasked, for migrate --verify"


@dataclass(frozen=True)
class Snapshot:
    """The Playwright baseline that a rewrite's one `toMatchSnapshot()` is compared with."""

    path: str
    comparison: str = "text"
    # The counter of unnamed snapshots that this snapshot advances, if any.
    counter: str = ""
    # True when the snapshot omits something. Support code then takes another with `UNMASKED_HINT`.
    is_masked: bool = False


@dataclass(frozen=True)
class Rewrite:
    """What a call becomes.

    `code` replaces the call and the `await` before it. It may be several statements, or empty to
    drop the call. None leaves the call as it is.
    """

    code: str | None
    check: Check | None = None
    snapshot: Snapshot | None = None
    # The state that later rules see, when it changes.
    state: Any = None
    workarounds: tuple[Obstacle, ...] = ()


Outcome = Rewrite | Obstacle


@dataclass(frozen=True)
class Site:
    """One call in one test."""

    call: Call
    test: SourceTest
    context: Context
    # What earlier rules have learned about the test. The profile defines the type.
    state: Any
    edits: Edits
    # The name under which generated code may use a variable or a support function in this test.
    name: Callable[[str], str]
    # How many unnamed snapshots each counter has seen.
    counters: Mapping[str, int] = field(default_factory=dict)

    @property
    def harness(self) -> str:
        return self.name("harness")

    @property
    def is_statement(self) -> bool:
        """Whether the call's result goes unused."""
        parent = outermost(self.call.node).parent
        if parent and parent.type == "await_expression":
            parent = outermost(parent).parent
        return parent is not None and parent.type == "expression_statement"

    def code(self, index: int) -> str:
        """An argument as written, with the calls inside it rewritten; empty if absent."""
        given = arguments(self.call.node)
        return self.edits.text(given[index]) if index < len(given) else ""

    def all_code(self) -> list[str]:
        return [self.edits.text(argument) for argument in arguments(self.call.node)]

    def value(self, index: int, default: Value = UNDEFINED) -> Value:
        given = self.call.args[index] if index < len(self.call.args) else UNDEFINED
        return default if given is UNDEFINED else given

    def constant(self, index: int) -> Any:
        """An argument as Python data. If it is not constant, the rule ends and the call is a gap."""
        return plain(self.value(index))

    def option(self, key: str, default: Any = None) -> Any:
        """An option as Python data: as given, or else the page object's own default, or else `default`."""
        given = [arg.props for arg in self.call.args if isinstance(arg, Obj)]
        for options in (*given, *(call.bound for call in delegation(self.call))):
            if options.get(key, UNDEFINED) is not UNDEFINED:
                return plain(options[key])
        return default


def delegation(call: Call) -> list[Call]:
    """A page-object call, and the method of the same name that it delegates to."""
    return [call, *(inner for inner in call.children if inner.is_method and inner.member == call.member)]


@dataclass(frozen=True)
class Rule:
    id: str
    apply: Callable[[Site], Outcome]
    calls: tuple[str, ...]
    # How many arguments come before the options object; None allows any arguments.
    positional: int | None
    options: frozenset[str]
    # True when the rewrite keeps the call's callbacks, so that the calls in them are rewritten first.
    keeps_callbacks: bool
    # The ids of the replaced method's checks that the rule covers; None when the rule lists none.
    accounts_for: frozenset[str] | None = None

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.apply) or ""


def rule(
    id: str,
    *,
    calls: Sequence[str],
    positional: int | None = 0,
    options: Sequence[str] = (),
    keeps_callbacks: bool = False,
    accounts_for: Sequence[str] | None = None,
) -> Callable[[Callable[[Site], Outcome]], Rule]:
    """Declares a rule. Its docstring is a summary, then indented `Before:` and `After:` code."""

    def declare(function: Callable[[Site], Outcome]) -> Rule:
        known = None if accounts_for is None else frozenset(accounts_for)
        return Rule(id, function, tuple(calls), positional, frozenset(options), keeps_callbacks, known)

    return declare
