"""The secrets that lie in a repository: in `.env` files, and in Playwright's saved storage states."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from migrator.project.files import is_oversized
from migrator.project.masking.detection import in_named_value
from migrator.project.paths import repository_top

_ENV_FILE = re.compile(r"(\.env(rc|[._-].*)?|.*\.env|\.dev\.vars)(?<!example)(?<!sample)(?<!template)")
_STORAGE_STATE = re.compile(rb'\s*\{\s*"(cookies|origins)"')
_INSTALLED = {"node_modules", ".git", ".migrate", ".venv", "venv", "vendor"}
# Secrets lie near the top of a project, and a build's or a data set's folders can be endless.
_DEPTH = 4


def in_files(root: Path) -> Iterator[str]:
    for file in {*_files(repository_top(root) or root), *_files(root)}:
        with suppress(OSError):
            if not file.is_file() or is_oversized(file):
                continue
            if _ENV_FILE.fullmatch(file.name):
                for entry in parse_stream(StringIO(_text(file))):
                    yield from in_named_value(entry.key or "", entry.value or "")
            elif _is_storage_state(file):
                yield from in_named_value("storageState", _text(file))


def _files(start: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(start):
        is_deepest = len(Path(folder).parts) - len(start.parts) >= _DEPTH
        folders[:] = [] if is_deepest else [name for name in folders if name not in _INSTALLED]
        yield from (Path(folder, n) for n in names if n.endswith(".json") or _ENV_FILE.fullmatch(n))


def _is_storage_state(file: Path) -> bool:
    with file.open("rb") as stream:
        return _STORAGE_STATE.match(stream.read(64)) is not None


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")
