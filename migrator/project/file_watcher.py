"""Waits until someone saves a file of the project. What git ignores or a test run writes does not count."""

import os
import re
from collections.abc import Collection, Generator
from pathlib import Path

import watchfiles

from migrator.project.git import Git
from migrator.project.paths import SCRIPT_SUFFIXES, repository_top

_NOT_SOURCE = re.compile(
    r"\.(?!env\b).*|node_modules|__pycache__|test-results|(playwright|blob)-report"
    r"|.*(\.(log|pid|db|sqlite3?)(-\w+)?|~)"
)
# While tests run, a change of any other file is taken for their own work.
_CODE = (*SCRIPT_SUFFIXES, ".vue", ".svelte", ".astro", ".css", ".scss", ".py", ".rb", ".go", ".php")
_QUIET_MS = 30


class FileWatcher:
    def __init__(self, root: Path) -> None:
        self._root, self._top = root, repository_top(root)
        self._saved: set[Path] = set()
        # The code that changed during the latest run.
        self._written: dict[Path, bytes] = {}
        self._batches = self._watch()

    def close(self) -> None:
        self._batches.close()

    def drop_outputs(self) -> None:
        """For the end of a run. Code that each run generates counts only if it differs from the last."""
        written = {
            file: file.read_bytes() for file in self._changed() if file.suffix in _CODE and file.is_file()
        }
        self._saved = {file for file, content in written.items() if self._written.get(file) != content}
        self._written = written

    def wait(self) -> list[Path]:
        while not self._saved:
            self._saved = self._changed()
        return sorted(self._saved)

    def _watch(self) -> Generator[set[tuple[watchfiles.Change, str]], None, None]:
        """Each folder singly, since a recursive watch would take in all installed packages."""
        folders = level = {self._root}
        while level := self._sources([each for folder in level for each in _subfolders(folder)]):
            folders = folders | level
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
        )
        # The library starts to watch when it is first asked.
        next(batches)
        return batches

    def _changed(self) -> set[Path]:
        changes = next(self._batches)
        added = {Path(name) for change, name in changes if change == watchfiles.Change.added}
        # An editor's temporary file has come and gone.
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
        names = [each.relative_to(self._top).as_posix() for each in kept if not each.name.startswith(".env")]
        return kept - {self._top / name for name in Git(self._top).ignored(names)}


def _subfolders(folder: Path) -> list[Path]:
    _, names, _ = next(os.walk(folder), ("", [], []))
    # Git refuses to say what is ignored inside another repository.
    return [each for name in names if not ((each := folder / name).is_symlink() or (each / ".git").exists())]
