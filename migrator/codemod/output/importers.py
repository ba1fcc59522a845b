"""Finds the names that the project's code imports from some generated files."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.output import skip_marks
from migrator.codemod.syntax.tree import Source
from migrator.codemod.syntax.tree_shaking import imported_names
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import may_be_generated, plain, read_exactly
from migrator.project.paths import SCRIPT_SUFFIXES, files_under

_SUFFIX = r"(?:\.d)?(?:\.[cm]?[jt]s)?"


class Importers:
    """Finds the importers of `paths`, which need not exist yet."""

    def __init__(self, project: Project, paths: Collection[str]) -> None:
        self.project = project
        self._resolver = Resolver(project)
        self._paths = {_stem(path): path for path in sorted(paths)}
        self._paths |= {stem.removesuffix("/index"): path for stem, path in self._paths.items()}
        names = "|".join({re.escape(posixpath.basename(stem)) for stem in self._paths})
        self._mention = re.compile(rf"""["']([^"'\s]*\b(?:{names}){_SUFFIX})["']""")

    def resolve(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            place = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
            return self._paths.get(_stem(place))
        # The alias of the chat-flow preamble, which a tsconfig need not know.
        if specifier.startswith("@/") and (path := self._paths.get(_stem(f"src/{specifier[2:]}"))):
            return path
        with suppress(InputError):
            return self._paths.get(_stem(self._resolver.resolve(importer, specifier) or ""))
        return None

    def taken_by(self, importer: str, text: str) -> set[tuple[str, str]]:
        """Each (path, name) that this text imports, including in held-back code."""
        # Parsing every script of a project would take too long.
        if not any(self.resolve(importer, specifier) for specifier in self._mention.findall(text)):
            return set()
        source = Source(importer, skip_marks.lifted(plain(text)).encode(errors="replace").decode())
        return {
            (path, name)
            for specifier, name in imported_names(source)
            if (path := self.resolve(importer, specifier))
        }

    def on_disk(self, but: Iterable[str]) -> Iterator[tuple[str, set[tuple[str, str]]]]:
        """Searches the whole project, since a team may move a released test file."""
        root, ignored = self.project.root, set(but)
        for file in files_under(root, endings=SCRIPT_SUFFIXES):
            path = file.relative_to(root).as_posix()
            with suppress(OSError):
                is_source = path not in ignored and file.is_file() and may_be_generated(file)
                if is_source and (taken := self.taken_by(path, read_exactly(file))):
                    yield path, taken


def _stem(path: str) -> str:
    return re.sub(rf"{_SUFFIX}$", "", path)
