"""The generated files that a checkout already contains."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from migrator.codemod.output.stamp import Stamped, parse
from migrator.errors import InputError
from migrator.project.files import may_be_generated, read_exactly
from migrator.project.paths import SCRIPT_SUFFIXES, files_under


@dataclass(frozen=True)
class Inventory:
    """The test files with a stamp, by path."""

    files: dict[str, Stamped]

    @classmethod
    def read(cls, root: Path, output_dir: str) -> "Inventory":
        return cls({name: file for name, file in stamped_under(root, output_dir) if file.stamp.spec})

    def managed(self) -> Iterator[tuple[str, Stamped]]:
        """The files that are not released, which runs still rewrite and delete."""
        return ((path, file) for path, file in self.files.items() if not file.stamp.released)

    def released(self) -> Iterator[tuple[str, Stamped]]:
        return ((path, file) for path, file in self.files.items() if file.stamp.released)

    def released_tests(self) -> dict[tuple[str, str, str], tuple[str, str]]:
        """The path and target of the released file that contains each (spec, title, fingerprint)."""
        return {
            (file.stamp.spec, title, fingerprint): (path, file.stamp.target)
            for path, file in self.released()
            for title, fingerprint in file.stamp.released
        }


def stamped_under(root: Path, folder: str) -> Iterator[tuple[str, Stamped]]:
    for file in files_under(root / folder):
        name = file.relative_to(root).as_posix()
        if name.endswith(SCRIPT_SUFFIXES) and (found := read_generated(root, name)):
            yield name, found


def read_generated(root: Path, path: str) -> Stamped | None:
    try:
        file = root / path
        return parse(read_exactly(file), path) if file.is_file() and may_be_generated(file) else None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


def snapshot_of(path: str) -> str:
    """Where vitest keeps a test file's snapshots."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "__snapshots__", f"{name}.snap")
