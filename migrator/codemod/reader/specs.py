"""A spec's tests, each with all that running it would call."""

from __future__ import annotations

import hashlib
import re
import sys
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from migrator.codemod.reader.evaluator import TOO_LARGE, Evaluator
from migrator.codemod.reader.exclusion import Exclusion
from migrator.codemod.reader.fixtures import FixtureRun, Fixtures, wanted
from migrator.codemod.reader.imported_declarations import Joined
from migrator.codemod.reader.loader import Namespace
from migrator.codemod.reader.playwright_config import PlaywrightConfig, read_playwright_config
from migrator.codemod.reader.playwright_types import TEST_INFO
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.suite import SKIPS, Declaration, Fixture, Hook, Suite, extended
from migrator.codemod.reader.values import (
    UNDEFINED,
    UNKNOWN,
    Arr,
    Func,
    NotConstant,
    Obj,
    Value,
    plain,
    truth,
)
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.tree import Node, child, line, require_valid, text
from migrator.project.checkout import Project

# Python frames; a level of nesting in a spec takes about ten. Real specs nest less than 50 levels deep.
_RECURSION_LIMIT = 20_000
_WORD = re.compile(r"(?<![\w$.])[\w$]+")


@dataclass(frozen=True, eq=False)
class Part:
    """A hook, or the test's own function ("test")."""

    kind: str
    function: Func
    # The call that declares the part, and the calls that the part makes.
    call: Call
    calls: tuple[Call, ...]


@dataclass(eq=False)
class SourceTest:
    spec: Module
    declaration: Declaration
    # In the order in which they run.
    parts: list[Part] = field(default_factory=list)
    fixtures: dict[str, FixtureRun] = field(default_factory=dict)
    handles: list[tuple[Module, Node, Value]] = field(default_factory=list)
    decisions: list[tuple[Module, Node, bool]] = field(default_factory=list)
    # Where the test, or its spec, builds a value that is too large to evaluate.
    overflow: Call | None = None
    # Whether Playwright's config excludes the test from every project that runs by default.
    is_filtered_out: bool = False
    # Whether a computed setting may exclude the test, when Playwright could not be asked.
    may_be_filtered_out: bool = False

    @cached_property
    def suites(self) -> list[Suite]:
        return list(self.declaration.suite.lineage())

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return (*(suite.title for suite in self.suites if suite.title), self.declaration.title)

    @property
    def title(self) -> str:
        return " > ".join(self.titles)

    @property
    def line(self) -> int:
        """The line where the arguments open, as Playwright lists it; for an imported test, the import."""
        call = self.declaration.call
        if self.declaration.imported:
            return line(self.declaration.anchor)
        return line(child(call.node if call.module is self.spec else self.declaration.anchor, "arguments"))

    @property
    def settings(self) -> list[Call]:
        return [call for suite in self.suites for call in suite.settings]

    @property
    def calls(self) -> list[Call]:
        return [call for part in self.parts for call in part.calls]

    @property
    def is_skipped(self) -> bool:
        """Whether the spec itself always skips the test."""
        modifiers = [*self.declaration.api.path, *(name for suite in self.suites for name in suite.modifiers)]
        return any(name in SKIPS for name in modifiers) or any(
            call.name in ("test.skip", "test.fixme", "testInfo.skip", "testInfo.fixme")
            and call.certain
            and (not call.args or (not isinstance(call.args[0], Func) and truth(call.args[0])))
            for call in (*self.settings, *self.calls)
        )

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the title, code and hooks, and of the constants and local helpers that they use."""
        pieces, seen = [self.title], set()
        pending = [part.function for part in self.parts]
        for function in pending:
            code = text(function.node)
            pieces.append("".join(code.split()))
            for name in dict.fromkeys(_WORD.findall(code)):
                owner = function.scope.scope_of(name)
                if not owner or name in owner.module.imports:
                    continue
                value = owner.names[name]
                if isinstance(value, Func) and value not in seen:
                    seen.add(value)
                    pending.append(value)
                if isinstance(value, Arr | Obj) and value not in self.spec.written:
                    self.spec.written[value] = _constant_text(value)
                pieces.append(
                    self.spec.written[value] if isinstance(value, Arr | Obj) else _constant_text(value)
                )
        return hashlib.sha256("\0".join(pieces).encode()).hexdigest()[:12]


def _grep_words(test: SourceTest) -> list[str] | None:
    """The test's titles and tags, if all are constant."""
    words: list[Value] = []
    for call in (*(suite.call for suite in test.suites if suite.title), test.declaration.call):
        details = call.args[1] if call and len(call.args) > 2 else Obj({})
        tags = details.props.get("tag", Arr([])) if isinstance(details, Obj) else UNKNOWN
        words += [call.args[0] if call else "", *(tags.items if isinstance(tags, Arr) else [tags])]
    return list(map(str, words)) if all(isinstance(word, str) for word in words) else None


def _constant_text(value: Value) -> str:
    try:
        return literal(plain(value))
    except NotConstant:
        return ""


@dataclass(eq=False)
class Spec:
    module: Module
    tests: list[SourceTest]
    root: Suite
    # Each call in the spec that declares a test, a block, a hook or a setting.
    declaring: tuple[Node, ...]
    # The imported files, at any depth, that load Playwright, in the order in which they start loading.
    loaded: list[Module]
    # The imports and `require`s that bring in tests, hooks or settings, each with its file.
    declaring_imports: dict[Node, str]
    # The calls of the top level and the describe blocks.
    calls: tuple[Call, ...]

    @cached_property
    def duplicates(self) -> dict[SourceTest, int]:
        """Each test that repeats a title, with the number of that occurrence."""
        seen: Counter[str] = Counter()
        found = {}
        for test in self.tests:
            seen[test.title] += 1
            if seen[test.title] > 1:
                found[test] = seen[test.title]
        return found


class Reader:
    """Reads the specs of one project, and caches the helpers that they share."""

    def __init__(self, project: Project) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self.project = project
        self.machine = Evaluator(project)
        self.loader = self.machine.loader
        self._fixtures = Fixtures(self.machine)
        self._configured = cache(self._with_options)

    @cached_property
    def playwright(self) -> PlaywrightConfig:
        return read_playwright_config(self)

    @cached_property
    def exclusion(self) -> Exclusion:
        return Exclusion(self.playwright, self.project.listed_tests)

    def value_of(self, path: str) -> Value:
        """The default export of a project file, as far as it is constant."""
        self.machine.steps = 0
        return self.loader.exported(Namespace(self.loader.load(path)), "default")

    def read(self, path: str, *, traced: bool = True) -> Spec:
        spec = self._declared(path)
        for test in spec.tests if traced else ():
            title, words = test.title if test.declaration.is_static else None, _grep_words(test)
            test.is_filtered_out = self.exclusion.leaves_out(path, title, words)
            test.may_be_filtered_out = self.exclusion.may_leave_out(path, words)
            with self.machine.one_test():
                self._trace(test)
            if self.machine.has_overflowed:
                calls = (
                    *spec.calls,
                    *(each for run in test.fixtures.values() for each in run.calls),
                    *test.calls,
                )
                below = (each for call in calls for each in (call, *call.descendants()))
                test.overflow = next((call for call in below if call.name == TOO_LARGE), None)
        return spec

    def _declared(self, path: str) -> Spec:
        machine, own = self.machine, Suite()
        module = machine.spec = self.loader.parse(path)
        require_valid(module.source)
        with machine.loading(module, own):
            self.loader.run(module, eagerly=True)
            declaring, calls = tuple(machine.declaring), tuple(machine.calls)
        joined = Joined(self.loader, module, own)
        tests = [SourceTest(module, each) for each in joined.declarations]
        return Spec(module, tests, joined.root, declaring, joined.modules, joined.imports, calls)

    def _with_options(self, fixture: Fixture, project: Obj) -> Fixture:
        given = self.playwright.get("use", fixture.name, project=project) if fixture.is_option else UNDEFINED
        if given is not UNDEFINED:
            return replace(fixture, definition=given)
        shadowed = fixture.shadowed and self._configured(fixture.shadowed, project)
        return fixture if shadowed is fixture.shadowed else replace(fixture, shadowed=shadowed)

    def _trace(self, test: SourceTest) -> None:
        declaration = test.declaration
        if not isinstance(declaration.body, Func) or test.is_skipped:
            return
        own = Hook("test", declaration.body, declaration.api.fixtures, declaration.call)
        outside_in = [hook for suite in test.suites for hook in suite.hooks]
        inside_out = [hook for suite in reversed(test.suites) for hook in suite.hooks]
        order = [hook for kind in ("beforeAll", "beforeEach") for hook in outside_in if hook.kind == kind]
        order += [
            own,
            *(hook for kind in ("afterEach", "afterAll") for hook in inside_out if hook.kind == kind),
        ]
        fixtures = own.fixtures
        if any(fixture.is_option or fixture.shadowed for fixture in fixtures.values()):
            running = self.playwright.projects_for(test.spec.path, _grep_words(test))
            project = (running or [self.playwright.project])[0]
            fixtures = {name: self._configured(fixture, project) for name, fixture in fixtures.items()}
        for call in test.settings:
            if call.name == "test.use" and call.args and isinstance(call.args[0], Obj):
                fixtures = extended(fixtures, call.args[0], call.node, call.module)
        for name, fixture in fixtures.items():
            if fixture.auto:
                self._fixtures.get(name, fixtures, test.fixtures)
        for hook in order:
            runs = (self._fixtures.get(name, fixtures, test.fixtures) for name in wanted(hook.body))
            given = Obj({run.name: run.value for run in runs})
            calls = self.machine.trace(hook.body, UNDEFINED, (given, TEST_INFO))[0]
            test.parts.append(Part(hook.kind, hook.body, hook.call, calls))
        test.handles, test.decisions = self.machine.handles, self.machine.decisions
