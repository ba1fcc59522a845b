"""Recognises Python tests by their content, since pytest allows any file names."""

import re
from collections.abc import Iterable
from pathlib import Path

_READ_BYTES = 256 * 1024
_USES_BROWSER = re.compile(
    rb"\b(from|import)[ \t]+(pytest_)?playwright\b"
    rb"|\bdef[ \t]+test[^(\n]{0,200}\([^)]{0,500}\b(page|browser)\b"
)
_DECLARES_TEST = re.compile(rb"\bdef[ \t]+test|\b(from|import)[ \t]+(pytest|unittest)")
_NAMED_AS_TEST = re.compile(r"(^|[/_.-])(tests?|spec)([_.-][^/]*)?\.py$")


def first_python_test(root: Path, paths: Iterable[str], *, only_in_browser: bool) -> str | None:
    """Prefers a test that drives a browser."""
    other = None
    for path in sorted(path for path in paths if path.endswith(".py") and "/site-packages/" not in path):
        code = _start_of(root / path)
        if _USES_BROWSER.search(code):
            return path
        if not (other or only_in_browser) and (_DECLARES_TEST.search(code) or _NAMED_AS_TEST.search(path)):
            other = path
    return other


def _start_of(file: Path) -> bytes:
    try:
        # Opening a named pipe would wait for ever.
        if not file.is_file():
            return b""
        with file.open("rb") as stream:
            return stream.read(_READ_BYTES)
    except OSError:
        return b""
