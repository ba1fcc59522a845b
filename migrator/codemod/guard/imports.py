"""Finds product code that imports the harness or the generated support code."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from migrator.codemod.guard.revisions import Revision
from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.output.protection import Protection
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import specifier_nodes
from migrator.codemod.syntax.tree import Source, line
from migrator.errors import InputError
from migrator.model import Problem
from migrator.project.checkout import Project
from migrator.project.paths import SCRIPT_SUFFIXES, is_test_code, real, relative

_COMPONENT_SUFFIXES = (".vue", ".svelte")
_SCRIPT_BLOCK = re.compile(r"<script\b[^>]*>(.*?)</script>", re.DOTALL)
# Matches every specifier, and some other text. Only a file with a suspect match is parsed.
_SUSPECT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*(?:/\*.*?\*/\s*|//.*\n\s*)*["'`]([^"'`\n]+)""")
# By convention these aliases mean a package's source folder, even if only a bundler defines them.
_SOURCE_ALIAS = re.compile(r"[@~#]?/|src/")


@dataclass(frozen=True)
class Boundary:
    project: Project
    protections: Sequence[Protection]
    support: set[Path]
    output: set[Path]

    def crossings(self, revision: Revision) -> Iterator[Problem]:
        files = [file for file in revision.files if self._is_product(file)]
        resolver, test_only = Resolver(self.project), cache(self._test_only)

        def reached(name: str, specifier: str) -> str | None:
            targets = self._targets(resolver, posixpath.dirname(name), specifier.partition("?")[0])
            return next(filter(None, map(test_only, targets)), None)

        for file, content in zip(files, revision.read(files), strict=True):
            name, text = str(relative(self.project.root, file)), content.decode("utf-8-sig", "replace")
            if not any(reached(name, specifier) for specifier in _SUSPECT.findall(text)):
                continue
            for node in specifier_nodes(_script(name, text)):
                if what := reached(name, string_value(node)):
                    message = f'product code imports {what} ("{string_value(node)}"), which is for tests only'
                    yield Problem(name, line(node), message)

    def _is_product(self, file: Path) -> bool:
        name = relative(self.project.root, file)
        if not name or not name.endswith(SCRIPT_SUFFIXES + _COMPONENT_SUFFIXES) or is_test_code(name):
            return False
        generated = any(file.is_relative_to(folder) for folder in self.support | self.output)
        return not (generated or "node_modules" in file.parts or self._is_harness(file))

    def _targets(self, resolver: Resolver, folder: str, specifier: str) -> Iterator[str]:
        """Where a specifier may lead, without an extension. The file need not be on disk."""
        if specifier.startswith("."):
            yield posixpath.normpath(posixpath.join(folder, specifier))
            return
        if alias := _SOURCE_ALIAS.match(specifier):
            source = f"/{folder}/".partition("/src/")[0][1:] if "/src/" in f"/{folder}/" else ""
            yield posixpath.normpath(posixpath.join(source, "src", specifier[alias.end() :]))
        try:
            resolved = resolver.resolve(posixpath.join(folder, "_"), specifier)
        except InputError:
            return  # The compiler reports a broken tsconfig.
        if resolved:
            yield resolved

    def _test_only(self, target: str) -> str | None:
        if "\0" in target:
            return None
        for place in {self.project.root / target, real(self.project.root / target)}:
            if any(place.is_relative_to(folder) for folder in self.support):
                return "the generated support code"
            if any(
                self._is_harness(f"{place}{ending}") for ending in ("", ".ts", ".tsx", ".js", "/index.ts")
            ):
                return "the harness"
        return None

    def _is_harness(self, file: str | Path) -> bool:
        return any(each.names(os.path.relpath(file, each.root)) for each in self.protections)


def _script(name: str, text: str) -> Source:
    if not name.endswith(_COMPONENT_SUFFIXES):
        return Source(name, text)
    # A component's script blocks, with their line numbers preserved.
    parts = enumerate(_SCRIPT_BLOCK.split(text))
    return Source(f"{name}.ts", "".join(part if i % 2 else "\n" * part.count("\n") for i, part in parts))
