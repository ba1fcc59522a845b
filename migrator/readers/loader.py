"""Imports and exports. A module's bindings are evaluated only when a spec reaches them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_json, read_text
from migrator.project.paths import SCRIPT_SUFFIXES
from migrator.project.resolver import Resolver
from migrator.readers.handles import PLAYWRIGHT_PACKAGES
from migrator.readers.scope import Lazy, Module
from migrator.readers.statements import declare_lazily
from migrator.readers.suite import Expectation, Suite, TestApi
from migrator.readers.values import UNKNOWN, Obj, Ref, Value, from_json
from migrator.syntax.literals import string_value
from migrator.syntax.names import Import, declared_names, imports_of, requires_of, specifier_nodes
from migrator.syntax.tree import Node, Source, child, kids, line, text

if TYPE_CHECKING:
    from migrator.readers.machine import Machine


@dataclass(slots=True, eq=False)
class Namespace:
    """What `import * as` and `require` give. No module stands for Playwright's own package."""

    module: Module | None


class Loader:
    def __init__(self, machine: Machine, project: Project) -> None:
        self.machine = machine
        self.project = project
        self.resolver = Resolver(project)
        self.modules: dict[str, Module] = {}
        # The hooks that a helper module registers at its top level.
        self.suites: dict[Module, Suite] = {}
        # Texts that stand in for files, for cases that are planned from memory.
        self.unsaved: dict[str, str] = {}
        self._playwright_users: set[str] = set()

    def parse(self, path: str) -> Module:
        """A module with its names bound and none of its statements run."""
        module = Module(
            Source(path, self.unsaved[path] if path in self.unsaved else read_text(self.project, path))
        )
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
            module = self.modules[path] = self.parse(path)
            self.suites[module] = Suite()
            module.scope.names.setdefault("exports", exports := Obj({}))
            module.scope.names.setdefault("module", Obj({"exports": exports}))
            with self.machine.apart(self.suites[module]):
                for statement in module.source.root.named_children:
                    if statement.type in ("expression_statement", "for_in_statement", "for_statement"):
                        self.machine.run(statement, module.scope)
        return self.modules[path]

    def bind_import(self, importer: Module, item: Import) -> None:
        def force() -> Value:
            whole = self.require(importer, item.specifier, item.node)
            if item.exported == "*" or (item.exported == "default" and not isinstance(whole, Namespace)):
                return whole
            return self.machine.member(whole, item.exported, item.node, importer.scope)

        importer.imports[item.local] = item
        importer.scope.names[item.local] = Lazy(force)

    def loads_playwright(self, path: str) -> bool:
        """Whether importing a file loads Playwright, whose `expect` does not work inside vitest."""
        pending, seen = [path], {path}
        while pending and path not in self._playwright_users:
            module = self.load(pending.pop())
            for specifier in map(string_value, specifier_nodes(module.source)):
                items = [item for item in module.imports.values() if item.specifier == specifier]
                if items and all(item.type_only for item in items):
                    continue
                file = self.resolver.resolve(module.path, specifier)
                if specifier in PLAYWRIGHT_PACKAGES or file in self._playwright_users:
                    self._playwright_users.update((path, module.path))
                # The app's own source is large, and has no use for Playwright.
                elif (
                    file
                    and file.endswith(SCRIPT_SUFFIXES)
                    and file not in seen
                    and not file.startswith("src/")
                ):
                    seen.add(file)
                    pending.append(file)
        return path in self._playwright_users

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
        if specifier in PLAYWRIGHT_PACKAGES:
            return Namespace(None)
        path = self.resolver.resolve(importer.path, specifier)
        if path is None and specifier.startswith("."):
            raise InputError(f'cannot find the imported module "{specifier}"', importer.path, line(node))
        if path is None:
            return Ref(specifier.removeprefix("node:"))
        if path.endswith(".json"):
            return from_json(read_json(self.project, path))
        return Namespace(self.load(path)) if path.endswith(SCRIPT_SUFFIXES) else UNKNOWN

    def exported(self, space: Namespace, name: str) -> Value:
        if space.module is None:
            return _playwright_export(name)
        found = self.origin(space.module, name)
        if found is None:
            commonjs = space.module.scope.names.get("module")
            exports = commonjs.props.get("exports") if isinstance(commonjs, Obj) else None
            if name == "default":
                return exports
            return exports.props.get(name, UNKNOWN) if isinstance(exports, Obj) else UNKNOWN
        owner, local = found
        if isinstance(owner, Module):
            return Namespace(owner) if local == "*" else self.machine.lookup(local, owner.scope)
        return _playwright_export(local) if owner in PLAYWRIGHT_PACKAGES else Ref(f"{owner}.{local}")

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
            path = self.resolver.resolve(module.path, specifier)
            if path is None or not path.endswith(SCRIPT_SUFFIXES):
                if entry or (specifier in PLAYWRIGHT_PACKAGES and inner in ("test", "expect")):
                    return specifier, inner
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
