"""From the paths on the command line to a project and its specs."""

import glob
import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from migrator.errors import InputError
from migrator.model import Problem
from migrator.output.stamp import is_generated
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.paths import SCRIPT_SUFFIXES, files_under, real, relative, repository_top, upwards

_PLAYWRIGHT_CONFIGS = tuple(f"playwright.config{suffix}" for suffix in SCRIPT_SUFFIXES)
_WILDCARD = re.compile(r"[*?\[]")
_SPEC_NAME = re.compile(r"\.(spec|test)\.[cm]?[jt]sx?$")


@dataclass(frozen=True, slots=True)
class Found:
    """Sorted, root-relative spec paths, and the paths that gave none."""

    specs: tuple[str, ...]
    errors: tuple[Problem, ...]


def open_project(
    paths: Sequence[str | Path] = (), root: Path | None = None, *, allow_rule_modules: bool = False
) -> Project:
    """The project at `root`, or the one that the paths (by default the working directory) lie in."""
    return Project.open(root or _find_root(paths), allow_rule_modules=allow_rule_modules)


def find_specs(project: Project, paths: Sequence[str | Path]) -> Found:
    """A file is taken as named. Folders and globs give the files that Playwright would run."""
    specs: set[str] = set()
    errors: list[Problem] = []
    for given in map(str, paths):
        try:
            specs.update(_specs_at(project, given, errors))
        except InputError as error:
            errors.append(Problem(error.file, 0, error.message))
    return Found(tuple(sorted(specs)), tuple(errors))


def all_specs(project: Project) -> tuple[str, ...]:
    """The names of all the project's specs, whichever of them a run was given."""
    return tuple(sorted(_runnable(project, files_under(project.root))))


def locations(root: Path, given: str) -> list[Path]:
    """What a path or glob names, from the working directory or else from the root."""
    for base in (Path.cwd(), root):
        if os.path.lexists(base / given):
            return [base / given]
        if _WILDCARD.search(given) and (matches := _expand(base, given)):
            return matches
    return []


def _expand(base: Path, pattern: str) -> list[Path]:
    if "**" not in pattern:
        return [base / match for match in sorted(glob.glob(pattern, root_dir=base))]
    # Python's own ** goes round link loops and through node_modules.
    from pathspec import GitIgnoreSpec

    start = base / _fixed_part(pattern)
    rest = GitIgnoreSpec.from_lines(["/" + Path(pattern).relative_to(_fixed_part(pattern)).as_posix()])
    return [file for file in files_under(start) if rest.match_file(file.relative_to(start))]


def _fixed_part(pattern: str) -> Path:
    path = Path(pattern)
    return next(part for part in (path, *path.parents) if not _WILDCARD.search(str(part)))


def _specs_at(project: Project, given: str, errors: list[Problem]) -> list[str]:
    places = locations(project.root, given)
    shown = relative(project.root, Path(os.path.abspath(given))) or given
    if not places:
        raise InputError("no file matches" if _WILDCARD.search(given) else "no such file or folder", shown)
    if places in ([Path.cwd() / given], [project.root / given]) and not os.path.isdir(places[0]):
        return [_named_file(project, places[0], shown)]
    unreadable: list[OSError] = []
    files: list[Path] = []
    for place in map(real, places):
        if place.is_dir() and project.root.is_relative_to(place):
            place = project.root
        if not place.is_relative_to(project.root):
            raise InputError(f"outside the project at {project.root}", shown)
        files += files_under(place, unreadable) if place.is_dir() else [place]
    for error in unreadable:
        folder = relative(project.root, Path(error.filename)) or shown
        errors.append(Problem(folder, 0, f"cannot be read: {error.strerror}"))
    specs = []
    for name in _runnable(project, iter(files)):
        try:
            if (
                not is_generated(_regular(project.root / name, name))
                and not (project.root / name).is_symlink()
            ):
                specs.append(name)
        except InputError as error:
            errors.append(Problem(name, 0, error.message))
    return specs


def _named_file(project: Project, file: Path, shown: str) -> str:
    name = relative(project.root, real(_regular(file, shown)))
    if name is None:
        raise InputError(f"outside the project at {project.root}", shown)
    if not name.endswith(SCRIPT_SUFFIXES):
        raise InputError("not a spec: specs are TypeScript or JavaScript files", name)
    if is_generated(file):
        raise InputError("not a spec: migrate generated this file", name)
    return name


def _regular(file: Path, shown: str) -> Path:
    try:
        if stat.S_ISREG(file.stat().st_mode):
            return file
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", shown) from error
    raise InputError("not a regular file", shown)


def _runnable(project: Project, files: Iterator[Path]) -> Iterator[str]:
    names = (file.relative_to(project.root).as_posix() for file in files)
    return (name for name in names if _SPEC_NAME.search(name))


def _find_root(paths: Sequence[str | Path]) -> Path:
    starts = [real(Path(path) if os.path.lexists(path) else _fixed_part(str(path))) for path in paths]
    # A mistyped path says nothing about the project.
    starts = [start for start in starts if os.path.exists(start)] or [real(Path.cwd())]
    folders = {start if start.is_dir() else start.parent for start in starts}
    marked = {root for folder in folders for root in _marked_roots(folder, look_below=folder in starts)}
    if len(marked) > 1:
        names = ", ".join(sorted(os.path.relpath(root) for root in marked))
        raise InputError(f"the paths lie in several projects ({names}); run once for each, or name --root")
    return marked.pop() if marked else _unmarked_root(Path(os.path.commonpath(folders)))


def _marked_roots(folder: Path, *, look_below: bool) -> set[Path]:
    above = upwards(folder)
    if configured := _nearest(above, CONFIG_NAME):
        return {configured}
    if playwright := _nearest(above, *_PLAYWRIGHT_CONFIGS):
        return {_package_of(playwright)}
    if not look_below or not (repository_top(folder) or _nearest(above, "package.json")):
        return set()
    # A folder of a monorepo, above its projects.
    markers = (file for file in files_under(folder) if file.name in (CONFIG_NAME, *_PLAYWRIGHT_CONFIGS))
    return {file.parent if file.name == CONFIG_NAME else _package_of(file.parent) for file in markers}


def _unmarked_root(folder: Path) -> Path:
    here = real(Path.cwd())
    fallback = here if folder.is_relative_to(here) else folder
    return _nearest(upwards(folder), "package.json") or repository_top(folder) or fallback


def _package_of(folder: Path) -> Path:
    return _nearest(upwards(folder), "package.json") or folder


def _nearest(folders: Sequence[Path], *names: str) -> Path | None:
    return next((folder for folder in folders if any(os.path.isfile(folder / name) for name in names)), None)
