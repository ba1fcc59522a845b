"""Modules, scopes, and the calls that are recorded while code is evaluated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from migrator.codemod.reader.imports import StaticImport, static_imports
from migrator.codemod.reader.values import UNDEFINED, Func, Instance, Value
from migrator.codemod.syntax.names import Import, declared_names
from migrator.codemod.syntax.tree import Node, Source, line


class Scope:
    __slots__ = ("doubt", "module", "names", "node", "parent")

    def __init__(self, parent: Scope | None, module: Module, node: Node, doubt: int = 0) -> None:
        self.parent = parent
        self.module = module
        self.node = node
        # How many undecided branches enclosed the scope's creation.
        self.doubt = doubt
        self.names: dict[str, Value] = {}

    def scope_of(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


@dataclass(slots=True, eq=False)
class Lazy:
    """A binding that is evaluated on first use."""

    force: Callable[[], Value]


class Module:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.path = source.path
        self.scope = Scope(None, self, source.root)
        self.imports: dict[str, Import] = {}
        # Exported name to local name, or to (specifier, name) for a re-export.
        self.exports: dict[str, str | tuple[str, str]] = {}
        self.star_exports: list[str] = []
        # For a spec: its tables as text, cached because many tests' fingerprints may contain them.
        self.written: dict[Value, str] = {}
        self._declarations: dict[Node, dict[str, Node]] = {}

    @cached_property
    def static_imports(self) -> list[StaticImport]:
        return list(static_imports(self.source))

    def declarations(self, block: Node) -> dict[str, Node]:
        """The statement of a block that declares each name."""
        if block not in self._declarations:
            self._declarations[block] = {
                name: part for part in block.named_children for name in declared_names(part)
            }
        return self._declarations[block]


@dataclass(slots=True, eq=False)
class Call:
    """A resolved call that a test makes, with the calls that it makes in turn.

    `name` is one of:
    - a page object's label and method: "po.chatActions.sendPrompt"
    - a Playwright type and member: "locator.click", "test.step"
    - a matcher: "expect.toBe"
    - a package's or global's chain: "fs.readFileSync"
    - the name of one of the project's functions, which is then in `function`
    - "=" and a chain, for an assignment to it: "=process.env.KEY"
    - "throw", for that statement
    """

    name: str
    node: Node
    module: Module
    args: tuple[Value, ...] = ()
    # The object of the call; for a matcher, the value under test.
    receiver: Value = UNDEFINED
    # False under a branch, loop or callback whose course is not known before the run.
    certain: bool = True
    # What the function's body calls, or the callbacks that were passed.
    children: tuple[Call, ...] = ()
    result: Value = UNDEFINED
    function: Func | None = None
    # The function's parameters, with its defaults filled in.
    bound: Mapping[str, Value] = field(default_factory=dict)
    # For a matcher: "not", "soft", "poll", "resolves" and so on.
    modifiers: tuple[str, ...] = ()
    # The last part of `name`.
    member: str = field(init=False)
    is_matcher: bool = field(init=False)

    def __post_init__(self) -> None:
        self.member = self.name.rpartition(".")[2]
        self.is_matcher = self.function is None and self.name.startswith("expect.")

    @property
    def file(self) -> str:
        return self.module.path

    @property
    def line(self) -> int:
        return line(self.node)

    @property
    def is_method(self) -> bool:
        """Whether this calls a method of one of the project's classes."""
        return self.function is not None and isinstance(self.receiver, Instance)

    def descendants(self) -> Iterator[Call]:
        """Every call below this one, once each, in order."""
        return all_calls(self.children)


def all_calls(calls: Sequence[Call]) -> Iterator[Call]:
    """These calls and every call below them, once each, in order."""
    pending, seen = list(reversed(calls)), set()
    while pending:
        call = pending.pop()
        if call not in seen:
            seen.add(call)
            yield call
            if call.children:
                pending.extend(reversed(call.children))
