"""Which of the project's files a file imports."""

from collections.abc import Callable, Iterable, Mapping

from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import specifier_nodes
from migrator.codemod.syntax.tree import Source, parse_once
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import MAX_FILE_BYTES, plain, read_exactly
from migrator.project.paths import SCRIPT_SUFFIXES


class Imports:
    """The import graph, with given texts in place of those on disk."""

    def __init__(self, project: Project, texts: Mapping[str, str] | None = None) -> None:
        self.project = project
        self.resolver = Resolver(project)
        self._texts = texts or {}
        self._direct: dict[str, set[str]] = {}

    def text(self, path: str) -> str:
        """Empty for a file that cannot be read, or is too large to be anyone's source."""
        file = self.project.root / path
        try:
            is_read = path not in self._texts and file.stat().st_size <= MAX_FILE_BYTES
            return read_exactly(file) if is_read else self._texts.get(path, "")
        except OSError:
            return ""

    def source(self, path: str) -> Source:
        script = self.text(path) if path.endswith(SCRIPT_SUFFIXES) else ""
        return parse_once(path, plain(script).encode(errors="replace").decode())

    def reached(self, starts: Iterable[str], through: Callable[[str], bool] = lambda _: True) -> set[str]:
        """What these files import, directly or not, following only the paths that `through` accepts."""
        seen: set[str] = set()
        pending = list(starts)
        for path in pending:
            new = set(filter(through, self._imported_by(path) - seen))
            seen |= new
            pending += new
        return seen

    def _imported_by(self, path: str) -> set[str]:
        if path not in self._direct and path.endswith(SCRIPT_SUFFIXES):
            # Vite reads a query, such as `?raw`, after the name.
            names = (string_value(node).partition("?")[0] for node in specifier_nodes(self.source(path)))
            self._direct[path] = {file for name in names if (file := self._resolve(path, name))}
        return self._direct.get(path, set())

    def _resolve(self, importer: str, name: str) -> str | None:
        try:
            return self.resolver.resolve(importer, name)
        except InputError:
            return None  # A broken tsconfig, such as a fixture's, names no file.
