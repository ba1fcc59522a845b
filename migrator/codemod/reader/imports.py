"""Finds the files that a file imports, without evaluating anything."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import Import, imports_of, requires_of, specifier_nodes, specifier_of
from migrator.codemod.syntax.tree import Node, Source, kids, text
from migrator.errors import InputError
from migrator.project.paths import SCRIPT_SUFFIXES

# Their `test` is not Playwright's.
OTHER_RUNNERS = frozenset(
    {"vitest", "@jest/globals", "node:test", "bun:test", "mocha", "ava", "tap", "tape", "uvu", "qunit"}
)
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_NOT_A_USE = (
    "type_query",
    "nested_type_identifier",
    "import_clause",
    "import_specifier",
    "namespace_import",
    "import_require_clause",
)


@dataclass(frozen=True)
class StaticImport:
    """An `import` or `export ... from` that runs."""

    specifier: str
    statement: Node
    # Whether the statement imports no name.
    is_bare: bool


def static_imports(source: Source) -> Iterator[StaticImport]:
    """In order. TypeScript drops an import none of whose names is used as a value."""
    for statement in source.root.named_children:
        if (specifier := _specifier(statement)) is None:
            continue
        items = imports_of(statement)
        if _is_for_types(statement, items):
            continue
        names = [item.local for item in items]
        if not (names and source.path.endswith(_TYPESCRIPT)) or _uses_any(source, names):
            yield StaticImport(specifier, statement, statement.type == "import_statement" and not names)


def _specifier(statement: Node) -> str | None:
    origin = specifier_of(statement)
    return string_value(origin) if origin else None


def _is_for_types(statement: Node, items: list[Import]) -> bool:
    if statement.type == "import_statement":
        return bool(items) and all(item.type_only for item in items)
    listed = [item for part in kids(statement) if part.type == "export_clause" for item in kids(part)]
    return _says_type(statement) or (bool(listed) and all(map(_says_type, listed)))


def _says_type(node: Node) -> bool:
    return any(text(token) == "type" for token in node.children if not token.is_named or token.is_error)


def _uses_any(source: Source, names: list[str]) -> bool:
    for node in (node for name in names for node in source.find_text(name)):
        if node.type in ("identifier", "shorthand_property_identifier") and text(node) in names:
            around = node.parent
            while around and around.type in ("member_expression", "nested_identifier"):
                around = around.parent
            if around and around.type not in _NOT_A_USE:
                return True
    return False


class ImportGraph:
    def __init__(self, resolver: Resolver, source_of: Callable[[str], Source]) -> None:
        self._resolver, self._source_of = resolver, source_of
        self._verdicts: dict[str, bool] = {}
        self._edges = cache(self._read_edges)

    def locate(self, importer: str, specifier: str) -> str | None:
        """The project's file, or a package's file if it loads Playwright. Other packages are never read."""
        file = self._resolver.resolve(importer, specifier)
        if file is None and specifier not in PLAYWRIGHT_PACKAGES:
            entry = self._resolver.package_entry(importer, specifier)
            return entry if entry and self.loads_playwright(entry) else None
        return file

    def loads_playwright(self, path: str) -> bool:
        """Whether importing a file may load Playwright. If not, the file cannot declare a test."""
        if path not in self._verdicts:
            reached, seen = [path], {path}
            for file in reached:
                if (edges := self._edges(file)) is None or self._verdicts.get(file):
                    self._verdicts[path] = True
                    return True
                if file not in self._verdicts:
                    reached += [each for each in edges if each not in seen]
                    seen.update(edges)
            self._verdicts.update(dict.fromkeys(reached, False))
        return self._verdicts[path]

    def _read_edges(self, path: str) -> list[str] | None:
        """The scripts that a file imports; None if it takes Playwright, or a `test`, from a package."""
        try:
            source = self._source_of(path) if path.endswith(SCRIPT_SUFFIXES) else None
        except InputError:
            # A huge or binary file is data. The error is reported only if a test needs a value from it.
            return []
        if source is None:
            return []
        imports = {each: imports_of(each) for each in source.root.named_children if specifier_of(each)}
        typed = {specifier_of(each) for each, items in imports.items() if _is_for_types(each, items)}
        specifiers = [string_value(node) for node in specifier_nodes(source) if node not in typed]
        if any(self._resolver.package_name(path, each) in PLAYWRIGHT_PACKAGES for each in specifiers):
            return None
        resolver = self._resolver
        files = {
            each: resolver.resolve(path, each) or resolver.package_entry(path, each) for each in specifiers
        }
        taken = (imports.get(each) or requires_of(each) for each in source.root.named_children)
        for item in (item for items in taken for item in items):
            is_foreign = not files.get(item.specifier, path) and item.specifier not in OTHER_RUNNERS
            if item.exported == "test" and is_foreign:
                return None
        return [file for file in files.values() if file]
