"""Imports and exports. A module's constants are evaluated only when a spec reaches them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from migrator.codemod.imports.resolver import Resolver, is_installed
from migrator.codemod.reader.imports import OTHER_RUNNERS, ImportGraph
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES
from migrator.codemod.reader.scope import Lazy, Module
from migrator.codemod.reader.statements import declare_lazily
from migrator.codemod.reader.suite import Expectation, Load, Suite, TestApi
from migrator.codemod.reader.values import UNKNOWN, Obj, Ref, Value, from_json
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import (
    VARIABLES,
    Import,
    declared_names,
    imports_of,
    requires_of,
    without_export,
)
from migrator.codemod.syntax.tree import FUNCTIONS, Node, Source, child, kids, line, parse_once, text
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_json, read_text
from migrator.project.paths import SCRIPT_SUFFIXES

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator

# A file is parsed for its imports shortly before it is loaded, if it ever is.
_RECENT_FILES = 64
_RUNNER_EXPORTS = ("test", "expect", "mergeTests", "mergeExpects", "defineConfig", "devices")


@dataclass(slots=True, eq=False)
class Namespace:
    """The value of `import * as` or `require`. `module` is None for Playwright's own package."""

    module: Module | None
    # An installed package, of which only `test` and `expect` are followed.
    package: str = ""


class Loader:
    def __init__(self, machine: Evaluator, project: Project) -> None:
        self.machine = machine
        self.project = project
        self.resolver = Resolver(project)
        self.modules: dict[str, Module] = {}
        # What each module declares at its top level.
        self.suites: dict[Module, Suite] = {}
        # Texts that stand in for files, for cases that are planned from memory.
        self.unsaved: dict[str, str] = {}
        self._source = lru_cache(_RECENT_FILES)(self._read)
        graph = ImportGraph(self.resolver, self._source)
        self.locate, self.loads_playwright = graph.locate, graph.loads_playwright

    def _read(self, path: str) -> Source:
        content = self.unsaved[path] if path in self.unsaved else read_text(self.project, path)
        return parse_once(path, content)

    def parse(self, path: str, *, is_helper: bool = False) -> Module:
        """A module with its names bound and none of its statements run."""
        module = Module(self._source(path) if is_helper else self._read(path))
        for statement in module.source.root.named_children:
            imported = (
                imports_of(statement) if statement.type == "import_statement" else requires_of(statement)
            )
            if imported:
                for item in imported:
                    self.bind_import(module, item)
            else:
                declare_lazily(self.machine, statement, module.scope)
                if statement.type == "export_statement":
                    self._note_exports(module, statement)
        return module

    def load(self, path: str) -> Module:
        if path not in self.modules:
            module = self.modules[path] = self.parse(path, is_helper=True)
            self.suites[module] = Suite()
            try:
                with self.machine.loading(module, self.suites[module]):
                    self.run(module, eagerly=False)
            except InputError:
                # Each spec that imports the module gets the error, not a half-loaded module.
                del self.modules[path]
                raise
        return self.modules[path]

    def run(self, module: Module, *, eagerly: bool) -> None:
        """Runs a file's top level. Unless `eagerly`, a constant that cannot declare a test stays lazy."""
        machine, names = self.machine, module.scope.names
        may_declare = eagerly or self.loads_playwright(module.path)
        if not eagerly:
            names.setdefault("exports", exports := Obj({}))
            names.setdefault("module", Obj({"exports": exports}))
        for each in module.static_imports if may_declare else ():
            if each.is_bare:
                # Loaded for its effects, such as adding to a table of cases.
                self.require(module, each.specifier, each.statement)
            self._note_load(module, each.specifier, each.statement)
        for statement in module.source.root.named_children:
            declaration = without_export(statement)
            if eagerly:
                machine.run(statement, module.scope)
            elif required := requires_of(statement):
                self._note_load(module, required[0].specifier, statement)
            elif default := statement.child_by_field_name("value"):
                if may_declare and _makes_a_call(default) and type(names["<default>"]) is Lazy:
                    names["<default>"] = machine.evaluate(default, module.scope)
            elif declaration.type not in VARIABLES or (may_declare and _makes_a_call(declaration)):
                machine.run(statement, module.scope)

    def _note_load(self, importer: Module, specifier: str, node: Node) -> None:
        machine = self.machine
        path = self.locate(importer.path, specifier) if machine.suite else None
        if machine.suite and path and self.loads_playwright(path):
            machine.suite.entries.append(Load(path, machine.spec_call or node, not machine.doubt))
            self.load(path)

    def _find(self, importer: Module, specifier: str, node: Node) -> str | None:
        path = self.locate(importer.path, specifier)
        if path is None and self.resolver.package_name(importer.path, specifier).startswith((".", "#")):
            raise InputError(f'cannot find the imported module "{specifier}"', importer.path, line(node))
        return path

    def bind_import(self, importer: Module, item: Import) -> None:
        def force() -> Value:
            whole = self.require(importer, item.specifier, item.node)
            if item.exported == "default" and isinstance(whole, Ref):
                return Ref(whole.path)
            if item.exported == "*" or (item.exported == "default" and not isinstance(whole, Namespace)):
                return whole
            return self.machine.member(whole, item.exported, item.node, importer.scope)

        importer.imports[item.local] = item
        importer.scope.names[item.local] = Lazy(force)

    def _note_exports(self, module: Module, statement: Node) -> None:
        origin = statement.child_by_field_name("source")
        names = declared_names(statement)
        module.exports.update({name: name for name in names})
        if any(token.type == "default" for token in statement.children):
            given = statement.child_by_field_name("value")
            module.exports["default"] = names[0] if names else "<default>"
            if given:
                module.scope.names["<default>"] = Lazy(lambda: self.machine.evaluate(given, module.scope))
        clauses = [part for part in kids(statement) if part.type in ("export_clause", "namespace_export")]
        if origin and not clauses:
            module.star_exports.append(string_value(origin))
        for item in (item for clause in clauses for item in kids(clause)):
            own = text(child(item, "name")) if item.type == "export_specifier" else "*"
            public = text(item.child_by_field_name("alias") or item.child_by_field_name("name") or item)
            module.exports[public] = (string_value(origin), own) if origin else own

    def require(self, importer: Module, specifier: str, node: Node) -> Value:
        package = self.resolver.package_name(importer.path, specifier)
        if package in PLAYWRIGHT_PACKAGES:
            return Namespace(None)
        path = self._find(importer, specifier, node)
        if path is None:
            return Ref(package.removeprefix("node:") if package != "node:test" else package, is_package=True)
        if path.endswith(".json"):
            return from_json(read_json(self.project, path))
        if not path.endswith(SCRIPT_SUFFIXES):
            return UNKNOWN
        self._note_load(importer, specifier, node)
        return Namespace(self.load(path), package if is_installed(path) > is_installed(importer.path) else "")

    def exported(self, space: Namespace, name: str) -> Value:
        if space.module is None:
            return _playwright_export(name)
        if space.package:
            value = self.exported(Namespace(space.module), name)
            if isinstance(value, TestApi):
                return replace(value, package=space.package)
            return Expectation() if name == "expect" else package_export(space.package, name)
        found = self.origin(space.module, name)
        if found is None:
            commonjs = space.module.scope.names.get("module")
            exports = commonjs.props.get("exports") if isinstance(commonjs, Obj) else None
            if name == "default":
                return exports.props.get(name, exports) if isinstance(exports, Obj) else exports
            if isinstance(exports, Namespace) and exports.module is not space.module:
                return self.exported(exports, name)
            return exports.props.get(name, UNKNOWN) if isinstance(exports, Obj) else UNKNOWN
        owner, local = found
        if isinstance(owner, Module):
            return Namespace(owner) if local == "*" else self.machine.lookup(local, owner.scope)
        return _playwright_export(local) if owner in PLAYWRIGHT_PACKAGES else package_export(owner, local)

    def origin(
        self, module: Module, name: str, seen: frozenset[Module] = frozenset()
    ) -> tuple[Module | str, str] | None:
        """The module or package that declares an export, and its name there."""
        if module in seen:
            return None
        entry = module.exports.get(name)
        if isinstance(entry, str):
            if entry not in module.imports:
                return module, entry
            entry = (module.imports[entry].specifier, module.imports[entry].exported)
        for specifier, inner in [entry] if entry else [(star, name) for star in module.star_exports]:
            path = self.locate(module.path, specifier)
            if path is None or not path.endswith(SCRIPT_SUFFIXES):
                package = self.resolver.package_name(module.path, specifier)
                if entry or (package in PLAYWRIGHT_PACKAGES and inner in _RUNNER_EXPORTS):
                    return package, inner
            elif inner == "*":
                return self.load(path), inner
            elif found := self.origin(self.load(path), inner, seen | {module}):
                return found
        return None


def _playwright_export(name: str) -> Value:
    if name in ("test", "default"):
        return TestApi()
    if name == "expect":
        return Expectation()
    kinds = {"_electron": "electron", "request": "apiRequest"}
    kind = "browser" if name in ("chromium", "firefox", "webkit") else kinds.get(name, "")
    return Ref(f"playwright.{name}", kind=kind)


def package_export(package: str, name: str) -> Value:
    """A name from a package that is not read."""
    if name == "test" and package not in OTHER_RUNNERS:
        return TestApi(unread=package)
    return Ref(f"{package}.{name}", Ref(package), name)


def _makes_a_call(code: Node) -> bool:
    pending = [code]
    for node in pending:
        if node.type in ("call_expression", "new_expression"):
            return True
        if node.type not in FUNCTIONS:
            pending += node.named_children
    return False
