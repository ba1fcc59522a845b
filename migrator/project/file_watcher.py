"""Waits until someone saves a file of the project. What git ignores or a test run writes does not count."""

import os
import re
from collections.abc import Collection, Generator, Iterator
from pathlib import Path

import watchfiles

from migrator.project.git import Git
from migrator.project.paths import SCRIPT_SUFFIXES, real, repository_top

_NOT_SOURCE = re.compile(
    r"\.(?!env\b).*|node_modules|__pycache__|test-results|(playwright|blob)-report"
    r"|.*(\.(log|pid|db|sqlite3?)(-\w+)?|~)"
)
# During a run, a change to an untracked file with any other suffix is assumed to come from the tests.
_SOURCE_SUFFIXES = (
    *SCRIPT_SUFFIXES,
    *[".vue", ".svelte", ".astro", ".css", ".scss", ".html", ".py", ".rb", ".go", ".php"],
)
# A file that changes in this many runs in a row is assumed to be generated.
_RUNS_IN_A_ROW = 3
_QUIET_MS = 30


class FileWatcher:
    def __init__(self, root: Path) -> None:
        self._root, self._top = root, repository_top(root)
        self._saved: set[Path] = set()
        # The source files that changed during the latest run.
        self._written: dict[Path, bytes] = {}
        self._streaks: dict[Path, int] = {}
        self._batches = self._watch()

    def close(self) -> None:
        self._batches.close()

    def end_run(self) -> list[Path]:
        """Sorts out what has changed during a run. Returns the files that have turned out to be generated."""
        changed = self._changed()
        tracked = {self._top / name for name in Git(self._top).tracked()} if changed and self._top else set()
        written = {
            file: file.read_bytes() if file.is_file() else b""
            for file in changed
            if file.suffix in _SOURCE_SUFFIXES or file.name.startswith(".env") or file in tracked
        }
        differing = [file for file, content in written.items() if self._written.get(file) != content]
        self._written, self._streaks = written, {file: self._streaks.get(file, 0) + 1 for file in differing}
        self._saved = {file for file, runs in self._streaks.items() if runs < _RUNS_IN_A_ROW}
        return sorted(file for file, runs in self._streaks.items() if runs == _RUNS_IN_A_ROW)

    def wait(self) -> list[Path]:
        while not self._saved:
            self._saved = self._changed()
        return sorted(self._saved)

    def _watch(self) -> Generator[set[tuple[watchfiles.Change, str]], None, None]:
        """Watches each folder separately, since a recursive watch would include all installed packages."""
        folders = level = {self._root}
        while level := self._sources({each for folder in level for each in _subfolders(folder)}):
            folders = folders | level
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
        )
        # The library starts to watch at the first `next`.
        next(batches)
        return batches

    def _changed(self) -> set[Path]:
        changes = next(self._batches)
        added = {Path(name) for change, name in changes if change == watchfiles.Change.added}
        # Skip files that were added and are already gone, such as an editor's temporary files.
        paths = self._sources(
            {Path(name) for _, name in changes} - {each for each in added if not each.exists()}
        )
        if any(each.is_dir() for each in paths & added):
            self.close()
            self._batches = self._watch()
        return {each for each in paths if not each.is_dir() or (each in added and any(each.iterdir()))}

    def _sources(self, paths: Collection[Path]) -> set[Path]:
        kept = {each for each in paths if not _NOT_SOURCE.fullmatch(each.name)}
        if not (kept and self._top):
            return kept
        # Git refuses to say what is ignored beyond a link.
        asked = (
            each for each in kept if real(each.parent) == each.parent and not each.name.startswith(".env")
        )
        names = [each.relative_to(self._top).as_posix() for each in asked]
        return kept - {self._top / name for name in Git(self._top).ignored(names)}


def _subfolders(folder: Path) -> Iterator[Path]:
    _, names, _ = next(os.walk(folder), ("", [], []))
    for each in map(folder.joinpath, names):
        is_circle = each.is_symlink() and any(
            real(each) in (real(at), *real(at).parents) for at in each.parents
        )
        # Git refuses to say what is ignored inside another repository.
        if not (is_circle or (each / ".git").exists()):
            yield each
