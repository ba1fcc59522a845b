"""The generated files that a checkout already holds."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from migrator.errors import InputError
from migrator.output.stamp import Stamped, parse
from migrator.project.files import read_exactly
from migrator.project.paths import SCRIPT_SUFFIXES, files_under


@dataclass(frozen=True)
class Inventory:
    """The test files with a stamp, by path."""

    files: dict[str, Stamped]
    # The stamped files in the subfolders of the support folder: the runtime, or the way to it.
    runtime: dict[str, Stamped] = field(default_factory=dict)
    support_dir: str = ""

    @classmethod
    def read(cls, root: Path, output_dir: str, support_dir: str) -> "Inventory":
        tests = {name: file for name, file in _stamped_under(root, output_dir) if file.stamp.spec}
        support = (each for each in _stamped_under(root, support_dir) if not each[1].stamp.spec)
        runtime = {name: file for name, file in support if posixpath.dirname(name) != support_dir}
        return cls(tests, runtime, support_dir)

    def is_entrance(self, path: str) -> bool:
        """Whether this is a file by which tests or glue enter the runtime."""
        return path.removeprefix(f"{self.support_dir}/").split("/")[1:] == ["index.ts"]

    def managed(self) -> Iterator[tuple[str, Stamped]]:
        """Those that runs still rewrite and delete."""
        return ((path, file) for path, file in self.files.items() if not file.stamp.released)

    def released(self) -> Iterator[tuple[str, Stamped]]:
        return ((path, file) for path, file in self.files.items() if file.stamp.released)

    def held(self) -> dict[tuple[str, str, str], tuple[str, str]]:
        """The path and target of the released file that holds each (spec, title, fingerprint)."""
        return {
            (file.stamp.spec, title, fingerprint): (path, file.stamp.target)
            for path, file in self.released()
            for title, fingerprint in file.stamp.released
        }


def _stamped_under(root: Path, folder: str) -> Iterator[tuple[str, Stamped]]:
    for file in files_under(root / folder):
        name = file.relative_to(root).as_posix()
        if name.endswith(SCRIPT_SUFFIXES) and (found := read_generated(root, name)):
            yield name, found


def read_generated(root: Path, path: str) -> Stamped | None:
    try:
        return parse(read_exactly(root / path), path) if (root / path).is_file() else None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


def snapshot_of(path: str) -> str:
    """Where vitest keeps a test file's snapshots."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "__snapshots__", f"{name}.snap")
