"""Gathers what a rewritten test still refers to: imports, constants, helpers and loop variables.

This is also the final check: a Playwright object that any copied code still refers to is a gap.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from migrator.codemod.imports.resolver import relative_specifier
from migrator.codemod.mapping import obstacles
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.import_paths import moved_specifier
from migrator.codemod.planning.node.renaming import RenamedSource
from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES, is_handle
from migrator.codemod.reader.scope import Module, Scope
from migrator.codemod.reader.suite import Expectation, TestApi
from migrator.codemod.reader.values import Class, Func, NotConstant, Value, plain
from migrator.codemod.syntax.edits import commented_start
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.names import Import, declared_names, free_names, without_export
from migrator.codemod.syntax.tree import Node, Source, line, text, walk
from migrator.model import Gap
from migrator.project.paths import SCRIPT_SUFFIXES

# Names that the file's shell takes; the test's own code may use them only as vitest's.
RESERVED = frozenset({"afterAll", "afterEach", "beforeAll", "beforeEach", "describe", "expect", "it", "vi"})


@dataclass(frozen=True)
class Carried:
    """A statement that is copied into the test file. `order` sorts it after what it may depend on."""

    code: str
    names: tuple[str, ...]
    order: tuple[int, str, int]


class Wanted(NamedTuple):
    specifier: str
    exported: str
    local: str
    type_only: bool = False


@dataclass
class Needs:
    imports: dict[str, Wanted] = field(default_factory=dict)
    loads: list[str] = field(default_factory=list)
    # At the top of the file, and in the test's own describe block.
    shared: list[Carried] = field(default_factory=list)
    local: list[Carried] = field(default_factory=list)
    # Names that the code takes from no file of the project: globals, and those that rules wrote.
    unbound: set[str] = field(default_factory=set)


class Closure:
    def __init__(
        self, rewriter: Rewriter, folder: str, dropped: Collection[str], reserved: Collection[str]
    ) -> None:
        self._rewriter, self._folder, self._dropped = rewriter, folder, dropped
        self._reserved = RESERVED.union(reserved)
        self._loader = rewriter.context.reader.loader
        self.needs = Needs()
        self.gaps: list[Gap] = []
        # Whether each carried binding belongs to this test alone.
        self._seen: dict[tuple[Scope, object], bool] = {}
        self._owners: dict[str, object] = {}

    def add(self, code: str, scope: Scope, at: Node, own: Iterable[str] = ()) -> bool:
        """Copies what `code` refers to. True when any of that belongs to this test alone."""
        renames = self._renames(scope.module)
        names = _names_in(scope.module.path, code)
        # The module's own variables with these names were renamed, so these uses come from rules.
        ours = names & renames.keys()
        self.needs.unbound |= ours
        originals = {new: old for old, new in renames.items()}
        theirs = {originals.get(name, name) for name in names - ours} - set(own)
        return any([self._name(name, scope, at) for name in sorted(theirs)]) or bool(ours)  # noqa: C419

    def _renames(self, module: Module) -> dict[str, str]:
        source = self._rewriter.edits(module).source
        return source.renames if isinstance(source, RenamedSource) else {}

    def _spelt(self, name: str, module: Module) -> str:
        return self._renames(module).get(name, name)

    def _refuse(self, obstacle: Obstacle, name: str, module: Module, at: Node) -> bool:
        self.gaps.append(obstacle.saying(name).in_module(module, free_names(at).get(name, at)))
        return True

    def _name(self, name: str, scope: Scope, at: Node) -> bool:
        owner = scope.scope_of(name)
        if name in self._dropped:
            return self._refuse(obstacles.LEFTOVER, name, scope.module, at)
        if owner is None:
            self.needs.unbound.add(name)
            return name in self._rewriter.names.values()
        value = self._rewriter.context.reader.machine.lookup(name, owner)
        if isinstance(value, Expectation) and not value.modifiers and not value.has_subject:
            if name != "expect":
                self._import(Wanted("vitest", "expect", self._spelt(name, scope.module)), scope.module, at)
            return False
        if isinstance(value, TestApi | Expectation) or is_handle(value):
            return self._refuse(obstacles.LEFTOVER, name, scope.module, at)
        if owner.parent is None and name in owner.module.imports:
            return self._imported(owner.module.imports[name], value, owner.module, at)
        return self._declared(name, owner, at, scope.module)

    def _claim(self, name: str, owner: object, module: Module, at: Node) -> None:
        if name in self._reserved or self._owners.setdefault(name, owner) != owner:
            self._refuse(obstacles.NAME_CLASH, name, module, at)

    def _import(self, wanted: Wanted, module: Module, at: Node) -> bool:
        self._claim(wanted.local, (wanted.specifier.removeprefix("node:"), wanted.exported), module, at)
        self.needs.imports.setdefault(wanted.local, wanted)
        return False

    def _imported(self, item: Import, value: Value, module: Module, at: Node) -> bool:
        resolver, local = self._loader.resolver, self._spelt(item.local, module)
        path = self._loader.locate(module.path, item.specifier)
        if item.specifier in PLAYWRIGHT_PACKAGES:
            return self._refuse(obstacles.LEFTOVER, item.local, module, at)
        is_rewritten = isinstance(value, Func) and value.node in self._rewriter.rewritten
        is_script = path is not None and path.endswith(SCRIPT_SUFFIXES)
        if (
            not path
            or not is_script
            or item.type_only
            or not (is_rewritten or self._loader.loads_playwright(path))
        ):
            specifier = moved_specifier(module.path, item.specifier, self._folder, resolver)
            return self._import(Wanted(specifier, item.exported, local, item.type_only), module, at)
        origin, name = self._loader.origin(self._loader.load(path), item.exported) or (None, "")
        if not isinstance(origin, Module) or name not in origin.scope.names or _has_pages(value):
            return self._refuse(obstacles.LEFTOVER, item.local, module, at)
        public = next((key for key, local in origin.exports.items() if local == name), None)
        if public and not is_rewritten and not self._loader.loads_playwright(origin.path):
            return self._import(
                Wanted(relative_specifier(f"{self._folder}/test", origin.path), public, local),
                module,
                at,
            )
        is_local = self._declared(name, origin.scope, at, module)
        if (there := self._spelt(name, origin)) != local and (origin.scope, local) not in self._seen:
            self._seen[origin.scope, local] = is_local
            self._claim(local, (origin.scope, name), module, at)
            self._carry(Carried(f"const {local} = {there};", (local,), (0, "~", 0)), is_local)
        return is_local

    def _declared(self, name: str, owner: Scope, at: Node, user: Module) -> bool:
        self._claim(self._spelt(name, owner.module), (owner, name), user, at)
        is_block = owner.node.type in ("program", "statement_block")
        statement = owner.module.declarations(owner.node).get(name) if is_block else None
        if statement:
            return self.statement(statement, owner)
        if any(part.type in ("var", "variable_declaration") for part in owner.node.children):
            # All iterations of the loop share a `var`, which has its last value by the time a test runs.
            return self._refuse(obstacles.NOT_CONSTANT, name, user, at)
        if (owner, name) not in self._seen:
            self._seen[owner, name] = True
            return self.constant(name, owner.names[name], user, at)
        return True

    def constant(self, name: str, value: Value, user: Module, at: Node) -> bool:
        """A loop variable, a helper's argument or a data fixture, with its value for this test."""
        name = self._spelt(name, user)
        try:
            self._carry(Carried(f"const {name} = {literal(plain(value))};", (name,), (-1, name, 0)), True)
        except NotConstant:
            self._refuse(obstacles.NOT_CONSTANT, f"the value of `{name}`", user, at)
        return True

    def statement(self, statement: Node, owner: Scope) -> bool:
        key = (owner, statement)
        if key not in self._seen:
            self._seen[key] = False
            source, declaration = owner.module.source, without_export(statement)
            start = commented_start(source, statement)
            code = self._rewriter.edits(owner.module).text(declaration)
            names = tuple(declared_names(statement))
            is_local = self.add(code, owner, statement, names) or owner.parent is not None
            is_local |= any(
                statement.start_byte <= node.start_byte < statement.end_byte
                for node in self._rewriter.rewritten
            )
            self._seen[key] = is_local
            depth = 0 if owner.module is not self._rewriter.test.spec else 1 + _depth(owner)
            # Among helper files, what a statement needs is carried before it.
            order = (depth, "", line(statement) if depth else len(self.needs.shared) + len(self.needs.local))
            lead = source.indent_at(start) + source.slice(start, statement.start_byte)
            spelt = tuple(self._spelt(name, owner.module) for name in names)
            self._carry(Carried(lead + code, spelt, order), is_local)
        return self._seen[key]

    def load(self, module: Module, specifier: str) -> None:
        """An import that is kept for what loading the module does."""
        moved = moved_specifier(module.path, specifier, self._folder, self._loader.resolver)
        self.needs.loads.append(moved)

    def _carry(self, carried: Carried, is_local: bool) -> None:
        (self.needs.local if is_local else self.needs.shared).append(carried)


def _depth(scope: Scope) -> int:
    return 1 + _depth(scope.parent) if scope.parent else 0


def _has_pages(value: Value) -> bool:
    types = (
        (node for node in walk(value.node) if node.type == "type_identifier")
        if isinstance(value, Class)
        else ()
    )
    return any(text(node) in ("Page", "Locator") for node in types)


@lru_cache(maxsize=64)
def _names_in(path: str, code: str) -> frozenset[str]:
    """Cached, since many tests may copy the same large table."""
    return frozenset(free_names(Source(path, code).root))
