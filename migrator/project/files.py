"""Reads the text of the project's files."""

import hashlib
import json
import re
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.project.atomic_files import read_utf8
from migrator.project.checkout import Project

MAX_FILE_BYTES = 2_000_000
# A spec's loops are written out, so its migrated file may be much larger than the spec.
_MAX_GENERATED_BYTES = 10 * MAX_FILE_BYTES
_JSONC_NOISE = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')
# The line that marks a generated file.
STAMP_LINE = re.compile(r"^// migrate:(\d{1,9}) (\{.*\})[ \t]*$", re.MULTILINE)


def read_text(project: Project, path: str) -> str:
    file = project.root / path
    try:
        # Generated code names the file, and Node could not open it.
        path.encode()
        if is_oversized(file):
            raise InputError(f"larger than the limit of {MAX_FILE_BYTES:,} bytes", path)
    except UnicodeEncodeError as error:
        raise InputError("the file name is not UTF-8; rename the file", path) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    content = read_utf8(file, path)
    if "\0" in content:
        raise InputError(
            "a binary file, or not UTF-8 text", path, content[: content.index("\0")].count("\n") + 1
        )
    return content


def read_json(project: Project, path: str) -> Any:
    """JSON with the comments and trailing commas that tsconfig files allow."""
    bare = _JSONC_NOISE.sub(lambda match: match[1] or "\n" * match[0].count("\n"), read_text(project, path))
    try:
        return json.loads(_TRAILING_COMMA.sub(lambda match: match[1] or "", bare))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", path, error.lineno) from error


def read_exactly(file: Path) -> str:
    """A file's text such that writing it gives the same bytes, whatever they are."""
    return file.read_bytes().decode("utf-8", "surrogateescape")


def is_oversized(file: Path) -> bool:
    """Whether a file is too large to be source code. Such a file is never read whole."""
    return file.stat().st_size > MAX_FILE_BYTES


def may_be_generated(file: Path) -> bool:
    """Whether the file is small enough to be read for a stamp."""
    return file.stat().st_size <= _MAX_GENERATED_BYTES


def sha256_of(file: Path) -> str:
    """Streams the file, and caches the digest until the file changes."""
    stat = file.stat()
    return _sha256_of(file, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=256)
def _sha256_of(file: Path, _version: tuple[int, ...]) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_generated(file: Path) -> bool:
    try:
        return may_be_generated(file) and STAMP_LINE.search(plain(read_exactly(file))) is not None
    except OSError:
        return False


def plain(text: str) -> str:
    """The text without a BOM, and with LF line endings."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def saved_like(model: str, text: str) -> str:
    """The text with the model's line endings and BOM."""
    text = plain(text)
    if model.partition("\n")[0].endswith("\r"):
        text = text.replace("\n", "\r\n")
    return "\ufeff" + text if model.startswith("\ufeff") else text


def with_line_endings_of(original: str, changed: str) -> str:
    """`changed`, with the BOM and each line's ending restored from `original`."""
    mark = "\ufeff" if original.startswith("\ufeff") else ""
    before, after = original.removeprefix(mark).split("\n"), changed.split("\n")
    usual = "\r" if original.count("\r\n") * 2 > original.count("\n") else ""
    lines = [line + usual for line in after[:-1]] + after[-1:]
    matcher = SequenceMatcher(
        None, [line.removesuffix("\r") for line in before[:-1]], after[:-1], autojunk=False
    )
    for old, new, size in matcher.get_matching_blocks():
        lines[new : new + size] = before[old : old + size]
    return mark + "\n".join(lines)
