"""The helper files that only pruned tests imported."""

import re
from collections.abc import Iterable, Mapping

from migrator.output.protection import Protection
from migrator.project.checkout import Project
from migrator.project.files import MAX_FILE_BYTES, is_generated, plain, read_exactly
from migrator.project.paths import SCRIPT_SUFFIXES, files_under, is_test_code
from migrator.project.resolver import Resolver
from migrator.readers.locate import all_specs
from migrator.syntax.literals import string_value
from migrator.syntax.names import specifier_nodes
from migrator.syntax.tree import Source

# Files that can name a helper: code, package.json scripts, CI jobs, migrate.toml.
_MAY_NAME = (*SCRIPT_SUFFIXES, ".vue", ".svelte", ".json", ".yml", ".yaml", ".toml", ".sh", "Makefile")
_PATH_LIKE = re.compile(r"[\w@~#.$/-]+")


class Imports:
    """The import graph, with given texts in place of those on disk."""

    def __init__(self, project: Project, texts: Mapping[str, str]) -> None:
        self.project = project
        self.resolver = Resolver(project)
        self._texts = texts
        self._direct: dict[str, set[str]] = {}

    def text(self, path: str) -> str:
        return self._texts[path] if path in self._texts else read_exactly(self.project.root / path)

    def reached(self, starts: Iterable[str]) -> set[str]:
        """The test code that these files import, directly or through other test code."""
        seen: set[str] = set()
        pending = list(starts)
        for path in pending:
            new = self._imported_by(path) - seen
            seen |= new
            pending += new
        return seen

    def _imported_by(self, path: str) -> set[str]:
        if path not in self._direct and path.endswith(SCRIPT_SUFFIXES):
            source = Source(path, plain(self.text(path)).encode(errors="replace").decode())
            files = (self.resolver.resolve(path, string_value(node)) for node in specifier_nodes(source))
            self._direct[path] = {file for file in files if file and is_test_code(file)}
        return self._direct.get(path, set())


def orphaned_helpers(project: Project, left: Mapping[str, str]) -> dict[str, set[str]]:
    """Each orphan, with the specs that imported it. `left` holds the new text of the pruned specs."""
    before, after = Imports(project, {}), Imports(project, left)
    used_before = {spec: before.reached([spec]) for spec in left}
    specs = set(all_specs(project)) | set(left)
    protection = Protection(project.root, project.config.protected)
    loose = {
        path
        for path in set().union(*used_before.values()) - specs - after.reached(specs)
        if not (path.startswith("../") or protection.reached_by(path) or is_generated(project.root / path))
    }
    named = _named_elsewhere(project, after, loose) if loose else set()
    orphans = loose - named - after.reached(named)
    return {path: {spec for spec, used in used_before.items() if path in used} for path in orphans}


def _named_elsewhere(project: Project, imports: Imports, loose: set[str]) -> set[str]:
    """Those that another file imports, or names in some other way, as a config names its globalSetup."""
    # An index file is imported by the name of its folder.
    stems = {name.partition(".")[0] for path in loose for name in path.split("/")[-2:]}
    named: set[str] = set()
    for file in files_under(project.root):
        path = file.relative_to(project.root).as_posix()
        if path in loose or not path.endswith(_MAY_NAME) or path.startswith(".migrate/"):
            continue
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            continue
        text = imports.text(path)
        for word in set(_PATH_LIKE.findall(text)) if any(stem in text for stem in stems) else ():
            if word.rpartition("/")[2].partition(".")[0] in stems:
                meant = (imports.resolver.resolve(path, word), imports.resolver.resolve("", f"./{word}"))
                named |= {each for each in loose if each in meant or each.endswith(f"/{word}")}
    return named
