"""Reads or replaces a file in one step."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from migrator.errors import InputError


def read_utf8(file: Path, name: str) -> str:
    """Without a BOM, and with LF line endings. `name` is the file as errors show it."""
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError("not UTF-8 text; save it as UTF-8", name, line) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from error


def replace_file(file: Path, content: bytes, draft_name: str = "") -> None:
    """Writes atomically, so that a killed run leaves no partial file. Raises OSError."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(draft_name or f".{file.name}.{os.getpid()}.tmp")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(file, draft)
        os.replace(draft, file)
    finally:
        draft.unlink(missing_ok=True)
