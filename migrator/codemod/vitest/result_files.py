"""Reads and writes the files under .migrate/verify. Secrets are masked before writing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from migrator.errors import InputError
from migrator.project.atomic_files import replace_file
from migrator.project.masking.mask import MEMORY_FILE, mask_for

# Version 1 differs only in that its secrets are not masked.
VERSION = 2
_VERSION_1 = b'{"version":1,'


class Stored(msgspec.Struct, frozen=True):
    version: int


Kind = TypeVar("Kind", bound=Stored)


class ResultFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.mask = mask_for(root, refresh=True)
        old = [file for file in self._all() if _starts_with(file, _VERSION_1)]
        # A password that one test typed may recur in the result of another.
        for file in old:
            self.mask.learn_from(_decoded(file))
        self._mask_in_place(old)

    def read(self, file: Path, kind: type[Kind]) -> Kind | None:
        """None for a file that is missing, damaged or of a later version: the work is then done again."""
        try:
            value = msgspec.json.decode(file.read_bytes(), type=kind)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        return value if value.version <= VERSION else None

    def write(self, file: Path, value: Stored) -> None:
        self._write(file, self.mask.run(msgspec.to_builtins(value)))

    def mask_again(self) -> None:
        """Masks the secrets that were discovered after a file was written."""
        self.mask.look_around()
        self._mask_in_place([file for file in self._all() if self.mask.occurs_in(_text(file))])

    def prepare(self) -> None:
        ignore = self._root / ".migrate" / ".gitignore"
        if not ignore.exists():
            _replace(ignore, b"*\n")

    def _all(self) -> Iterator[Path]:
        return self._root.glob(".migrate/verify/*/*.json")

    def _mask_in_place(self, files: list[Path]) -> None:
        for file in files:
            # A checkout that cannot be written to can still be read.
            with suppress(OSError, InputError):
                if isinstance(data := _decoded(file), dict) and data.get("version") in (1, VERSION):
                    # Keep the modification time, since the oldest results are evicted first.
                    written = file.stat()
                    self._write(file, self.mask.run(data | {"version": VERSION}))
                    os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))

    def _write(self, file: Path, data: object) -> None:
        self.prepare()
        _replace(self._root / MEMORY_FILE, msgspec.json.encode(self.mask.memory))
        _replace(file, msgspec.json.encode(data))


def _starts_with(file: Path, start: bytes) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(len(start)) == start
    return False


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(encoding="utf-8", errors="replace")
    return ""


def _decoded(file: Path) -> object:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(_text(file))
    return None


def _replace(file: Path, content: bytes) -> None:
    try:
        replace_file(file, content)
    except OSError as error:
        raise InputError(f"cannot cache the results of --verify: {error.strerror}", str(file)) from error
