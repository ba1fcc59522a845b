"""Finds the project root from the paths on the command line."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.paths import files_under, real, repository_top, upwards
from migrator.project.playwright_config_path import PLAYWRIGHT_CONFIGS

WILDCARD = re.compile(r"[*?\[{]")


def find_root(paths: Sequence[str | Path]) -> Path:
    """The one project that contains the paths or, from the top of a monorepo, lies below them."""
    starts = [real(Path(path) if os.path.lexists(path) else _fixed_part(Path(path))) for path in paths]
    # A mistyped path must not count as a second project.
    found = [start for start in starts if os.path.exists(start)]
    if not found:
        folder = next(filter(os.path.isdir, starts[0].parents)) if starts else real(Path.cwd())
        return _marked_root(folder) or enclosing_root(real(Path.cwd()))
    folders = {start if start.is_dir() else start.parent for start in found}
    roots: set[Path] = set()
    for folder in folders:
        if marked := _marked_root(folder):
            roots.add(marked)
        elif folder in found:
            roots |= _roots_below(folder)
    if len(roots) > 1:
        names = ", ".join(sorted(os.path.relpath(root) for root in roots))
        raise InputError(f"the paths lie in several projects ({names}); run once for each, or pass --root")
    return roots.pop() if roots else _unmarked_root(Path(os.path.commonpath(folders)))


def enclosing_root(folder: Path) -> Path:
    """The root of the project that a folder is part of. At the top of a monorepo, that top."""
    return _marked_root(folder) or _unmarked_root(folder)


def _fixed_part(pattern: Path) -> Path:
    return next(part for part in (pattern, *pattern.parents) if not WILDCARD.search(str(part)))


def _marked_root(folder: Path) -> Path | None:
    above = upwards(folder)
    playwright = _nearest(above, *PLAYWRIGHT_CONFIGS)
    return _nearest(above, CONFIG_NAME) or (playwright and _package_of(playwright))


def _roots_below(folder: Path) -> set[Path]:
    markers = (file for file in files_under(folder) if file.name in (CONFIG_NAME, *PLAYWRIGHT_CONFIGS))
    return {root for file in markers if (root := _marked_root(file.parent))}


def _unmarked_root(folder: Path) -> Path:
    here = real(Path.cwd())
    fallback = here if folder.is_relative_to(here) else folder
    return _nearest(upwards(folder), "package.json") or repository_top(folder) or fallback


def _package_of(folder: Path) -> Path:
    return _nearest(upwards(folder), "package.json") or folder


def _nearest(folders: Sequence[Path], *names: str) -> Path | None:
    return next((folder for folder in folders if any(os.path.isfile(folder / name) for name in names)), None)


def open_project(
    paths: Sequence[str | Path] = (), root: Path | None = None, *, allow_rule_modules: bool = False
) -> Project:
    """The project at `root`, or the one that the paths (by default the working directory) lie in."""
    return Project.open(root or find_root(paths), allow_rule_modules=allow_rule_modules)


def locations(root: Path, given: str) -> list[Path]:
    """What a path or glob names, from the working directory or else from the root."""
    inside_first = (Path.cwd(), root) if real(Path(given)).is_relative_to(root) else (root, Path.cwd())
    for base in inside_first:
        if os.path.lexists(base / given):
            return [base / given]
        if WILDCARD.search(given):
            # The standard library's ** goes round link loops, and it has no {a,b}.
            from wcmatch import glob

            pattern, flags = Path(given).as_posix(), glob.GLOBSTAR | glob.BRACE
            found = [Path(match) for match in glob.glob(pattern, root_dir=base, flags=flags)]
            if matches := sorted(base / match for match in found if "node_modules" not in match.parts):
                return matches
    return []
