"""Writes the files of the codemod and of `init`, and refuses protected paths."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from migrator.codemod.output.protection import Protection
from migrator.errors import InputError
from migrator.project.atomic_files import replace_file
from migrator.project.checkout import Project
from migrator.project.paths import entry_and_target, folded, real, relative


class WriteError(InputError):
    """A write that was refused, or that failed. The file is unchanged."""


class Writer:
    """Changes one whole file at a time. Paths are relative to the root."""

    def __init__(self, project: Project) -> None:
        self.root = project.root
        self._protection = Protection(project.root, project.config.protected)

    def refusal(self, path: str) -> str | None:
        """Why this path may not be touched; None if it may."""
        if "\0" in path:
            return "not a valid path"
        given = self.root / path
        names = {relative(self.root, place) for place in set(entry_and_target(given))}
        if None in names:
            return "outside the project"
        if any(".git" in folded(str(name)).split("/") for name in names):
            return "part of git's own files"
        if harness_file := self._protection.reached_by(path):
            what = "a harness file" if harness_file == path else f"leads to the harness file {harness_file}"
            return f"{what}, which is never changed; report a gap instead"
        return "a folder exists at this path" if os.path.isdir(given) else None

    def write(self, path: str, text: str) -> None:
        """Create or replace a file in one step. Line endings are written as given."""
        with self._attempt(path, "written"):
            file = real(self.root / path)
            # The name is fixed, so the next write removes a temporary file that a killed run left.
            draft = f".{_short_hash(file.name)}.migrate-tmp"
            replace_file(file, text.encode("utf-8", "surrogateescape"), draft)

    def delete(self, path: str) -> None:
        """Remove a file if it is there, and its folder if nothing else is in it."""
        with self._attempt(path, "deleted"):
            file = self.root / path
            file.unlink(missing_ok=True)
            if real(file.parent) not in (self.root, real(Path.cwd())):
                with suppress(OSError):
                    file.parent.rmdir()

    @contextmanager
    def locked(self) -> Iterator["Writer"]:
        """Keep other runs out, from the first read to the last write. The lock ends with the process."""
        # Slow to import, and a dry run takes no lock.
        import filelock

        name = f"migrate-{_short_hash(f'{Path.home()} {folded(str(self.root))}')}.lock"
        try:
            lock = filelock.FileLock(Path(tempfile.gettempdir(), name)).acquire(blocking=False)
        except filelock.Timeout as error:
            message = f"another migrate run is writing to {self.root}; try again when that run has ended"
            raise InputError(message) from error
        with lock:
            yield self

    @contextmanager
    def _attempt(self, path: str, done: str) -> Iterator[None]:
        try:
            if reason := self.refusal(path):
                raise WriteError(reason, path)
            yield
        except OSError as error:
            raise WriteError(f"cannot be {done}: {error.strerror}", path) from error


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
