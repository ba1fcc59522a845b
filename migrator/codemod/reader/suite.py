"""Playwright's `test` and `expect` as values, and the tests that a spec declares with them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.values import UNDEFINED, Arr, Func, Obj, Unknown, Value, truth
from migrator.codemod.syntax.tree import Node

HOOKS = ("beforeAll", "beforeEach", "afterEach", "afterAll")
SKIPS = ("skip", "fixme")


@dataclass(frozen=True, eq=False)
class Fixture:
    name: str
    definition: Value
    auto: bool
    # The `extend` or `use` call that defines the fixture, and the definition that it replaces.
    node: Node
    module: Module
    shadowed: Fixture | None = None
    # Whether the config's `use` may set the fixture's value.
    is_option: bool = False


def extended(fixtures: Mapping[str, Fixture], given: Obj, node: Node, module: Module) -> dict[str, Fixture]:
    layer = dict(fixtures)
    for name, definition in given.props.items():
        shadowed = fixtures.get(name)
        auto, is_option = bool(shadowed and shadowed.auto), False
        if isinstance(definition, Arr) and len(definition.items) == 2:
            options = definition.items[1]
            if isinstance(options, Obj) and options.props.keys() & {
                "auto",
                "option",
                "scope",
                "timeout",
                "box",
            }:
                auto = auto or truth(options.props.get("auto", False)) is not False
                definition, is_option = definition.items[0], options.props.get("option") is True
        layer[name] = Fixture(name, definition, auto, node, module, shadowed, is_option)
    return layer


@dataclass(frozen=True, eq=False)
class TestApi:
    """`test`, or a member of it such as `test.describe.serial`."""

    __test__ = False

    fixtures: Mapping[str, Fixture] = field(default_factory=dict)
    path: tuple[str, ...] = ()
    # For a conditional `test.skip`: the condition as portable code, or "?" if it has no such form.
    skip_if: str = ""
    # The package or call that made this `test`, if its fixtures could not be read.
    unread: str = ""
    # The installed package that this `test` comes from, if not Playwright's.
    package: str = ""

    def member(self, name: str) -> Value:
        if name == "test" and not self.path:
            return self
        return Expectation() if name == "expect" else replace(self, path=(*self.path, name))

    def or_else(self, other: TestApi, condition: Value) -> TestApi:
        """`condition ? self : other`."""
        code = condition.condition if isinstance(condition, Unknown) else ""
        if self.path and self.path[-1] in SKIPS:
            return replace(other, skip_if=code or "?")
        if other.path and other.path[-1] in SKIPS:
            return replace(self, skip_if=f"!({code})" if code else "?")
        return replace(self, skip_if="?")


@dataclass(slots=True, eq=False)
class Expectation:
    """An `expect` chain before its matcher is called."""

    modifiers: tuple[str, ...] = ()
    subject: Value = UNDEFINED
    has_subject: bool = False
    # What the callback of `expect.poll` calls.
    children: tuple[Call, ...] = ()

    def member(self, name: str) -> Expectation:
        return Expectation((*self.modifiers, name), self.subject, self.has_subject, self.children)


@dataclass(frozen=True, eq=False)
class Hook:
    kind: str
    body: Func
    fixtures: Mapping[str, Fixture]
    call: Call


@dataclass(frozen=True, eq=False)
class Load:
    """An import or a `require` of a file that may declare tests, hooks or settings."""

    path: str
    node: Node
    certain: bool = True


@dataclass(eq=False)
class Suite:
    """A file or a describe block."""

    title: str | None = None
    parent: Suite | None = None
    call: Call | None = None
    modifiers: tuple[str, ...] = ()
    skip_if: str = ""
    hooks: list[Hook] = field(default_factory=list)
    # `test.use`, `test.skip(condition)`, `test.describe.configure` and the like.
    settings: list[Call] = field(default_factory=list)
    # What one file declared here, in order. `hooks` and `settings` are filled when a spec's files are joined.
    entries: list[Suite | Declaration | Hook | Call | Load] = field(default_factory=list)

    def lineage(self) -> Iterator[Suite]:
        """From the file down to this block."""
        if self.parent:
            yield from self.parent.lineage()
        yield self

    @property
    def is_serial(self) -> bool:
        options = (arg for call in self.settings if call.member == "configure" for arg in call.args)
        return "serial" in self.modifiers or any(
            isinstance(option, Obj) and option.props.get("mode") == "serial" for option in options
        )


@dataclass(frozen=True, eq=False)
class Declaration:
    """One test, as declared."""

    title: str
    call: Call
    body: Value
    api: TestApi
    suite: Suite
    # The call to delete when removing the test: `call` itself, or the call of the helper that declares it.
    # For a test that an imported file declares, the spec's import.
    anchor: Node
    # False when the title, or whether the test exists at all, is known only at run time.
    is_static: bool
    # For a test that an imported file declares: that file, and the declaring call.
    imported: tuple[Module, Node] | None = None
