"""From the paths on the command line to the specs."""

import os
import stat
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from migrator.codemod.reader.python_specs import first_python_test
from migrator.codemod.reader.suite_files import SuiteFiles
from migrator.model import Problem
from migrator.project.checkout import Project
from migrator.project.files import is_generated
from migrator.project.paths import SCRIPT_SUFFIXES, files_under, real, relative
from migrator.project.root import WILDCARD, locations

_ONLY_SCRIPTS = "Python specs are not read, only TypeScript and JavaScript ones"


@dataclass(frozen=True, slots=True)
class Found:
    """Sorted, root-relative spec paths, and the messages about paths that gave no spec."""

    specs: tuple[str, ...]
    errors: tuple[Problem, ...]
    notices: tuple[str, ...] = ()


def find_specs(project: Project, paths: Sequence[str | Path]) -> Found:
    """A file is taken as named. Folders and globs give the files that Playwright would run."""
    search = _Search(project)
    for given in map(str, paths):
        search.add(given)
    return Found(tuple(sorted(search.specs)), tuple(search.errors), tuple(search.notices))


def all_specs(project: Project) -> list[str]:
    """The names of all the project's specs, whichever of them a run was given. No file is opened."""
    suite = _Search(project).suite
    folders = (project.root / folder for folder in suite.folders)
    files = {file for folder in folders for file in files_under(folder, endings=SCRIPT_SUFFIXES)}
    return sorted(suite.among(_names(project, files)))


class _Search:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.specs: set[str] = set()
        self.errors: list[Problem] = []
        self.notices: list[str] = []

    @cached_property
    def suite(self) -> SuiteFiles:
        return SuiteFiles(self.project)

    def add(self, given: str) -> None:
        root = self.project.root
        places = locations(root, given)
        shown = relative(root, Path(os.path.abspath(given))) or given
        if not places:
            self._fail(shown, "no file matches" if WILDCARD.search(given) else "no such file or folder")
        elif places[0] in (Path.cwd() / given, root / given) and not os.path.isdir(places[0]):
            self._add_named(places[0], shown)
        else:
            self._add_found(places, shown)

    def _add_found(self, places: list[Path], shown: str) -> None:
        root = self.project.root
        starts = ["." if root.is_relative_to(place) else relative(root, place) for place in map(real, places)]
        if None in starts:
            self._fail(shown, f"outside the project at {root}")
        names = everything = {name for start in starts if start for name in self._names_at(start)}
        # A folder beside the testDir was named on purpose: it may belong to another Playwright config.
        if any(self.suite.covers(start) for start in starts if start):
            folders = tuple(self.suite.folders)
            names = {name for name in names if name.startswith(folders)}
        specs = [name for name in self.suite.among(sorted(names)) if self._is_spec(name)]
        self.specs.update(specs)
        # If specs were found, report only Python tests that use a browser, not a server's unit tests.
        if python := first_python_test(root, everything, only_in_browser=bool(specs)):
            message = f"contains Python tests, such as {python}: {_ONLY_SCRIPTS}"
            if specs:
                self.notices.append(f"{shown} {message}.")
            else:
                self._fail(shown, message)
        elif not specs and None not in starts:
            self.notices.append(f"{shown} contains no Playwright spec.")

    def _add_named(self, file: Path, shown: str) -> None:
        name = relative(self.project.root, real(file))
        if not self._is_regular(file, shown):
            return
        if name is None:
            self._fail(shown, f"outside the project at {self.project.root}")
        elif name.endswith(".py"):
            self._fail(name, _ONLY_SCRIPTS)
        elif not name.endswith(SCRIPT_SUFFIXES):
            self._fail(name, "not a spec: specs are TypeScript or JavaScript files")
        elif is_generated(file):
            self._fail(name, "not a spec: migrate generated this file")
        else:
            self.specs.add(name)

    def _names_at(self, start: str) -> list[str]:
        place = self.project.root / start
        if not os.path.isdir(place):
            return [start]
        unreadable: list[OSError] = []
        names = _names(self.project, files_under(place, unreadable, endings=(*SCRIPT_SUFFIXES, ".py")))
        for error in unreadable:
            folder = relative(self.project.root, Path(error.filename)) or start
            self._fail(folder, f"cannot be read: {error.strerror}")
        return names

    def _is_spec(self, name: str) -> bool:
        file = self.project.root / name
        # Playwright follows no symlink, but a broken symlink is reported.
        return self._is_regular(file, name) and not file.is_symlink() and not is_generated(file)

    def _is_regular(self, file: Path, shown: str) -> bool:
        try:
            if stat.S_ISREG(file.stat().st_mode):
                return True
            self._fail(shown, "not a regular file")
        except OSError as error:
            self._fail(shown, f"cannot be read: {error.strerror}")
        return False

    def _fail(self, path: str, message: str) -> None:
        self.errors.append(Problem(path, 0, message))


def _names(project: Project, files: Iterable[Path]) -> list[str]:
    start = len(project.root.as_posix().rstrip("/")) + 1
    return [file.as_posix()[start:] for file in files]
