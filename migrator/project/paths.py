"""Small facts about paths that several commands need."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_NOT_SOURCE = {"node_modules", ".git"}
_TEST_CODE = re.compile(
    r"""(^|/)(__\w+__|tests?|testing|specs?|e2e([-_][\w-]+)?|[\w-]+[-_](e2e|tests)|playwright|test[-_]\w+)/
    | [._-](test|spec|e2e|stories|bench|test[-_]support|spec[-_]utils)\.[^/]+$
    | (^|/)((vitest|playwright|jest)\.[^/]+|setupTests\.\w+|test[.-]setup\.\w+)$""",
    re.VERBOSE,
)


def real(path: Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, a loop raises nothing."""
    return Path(os.path.realpath(path))


def entry_and_target(path: Path) -> tuple[Path, Path]:
    """Where a path's own directory entry really is, and where it leads. They differ for a link."""
    target = real(path)
    return real(path.parent) / path.name if os.path.islink(path) else target, target


def relative(root: Path, path: Path) -> str | None:
    """The root-relative name of an absolute path; None if it lies outside."""
    try:
        return path.relative_to(root).as_posix()
    except ValueError:
        return None


def folded(path: str) -> str:
    """One spelling for all the names that macOS or Windows take for the same file."""
    parts = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return "/".join(part.partition("::$")[0].rstrip(". ") or part for part in parts)


def repository_top(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def upwards(start: Path) -> list[Path]:
    """A folder and those above it, as far as the top of its repository."""
    folders = [start, *start.parents]
    top = repository_top(start)
    return folders[: folders.index(top) + 1] if top else folders


def files_under(
    folder: Path, unreadable: list[OSError] | None = None, *, endings: tuple[str, ...] = ("",)
) -> Iterator[Path]:
    """Every file below a folder, except installed packages. Links to folders are not followed."""
    for parent, folders, names in os.walk(folder, onerror=None if unreadable is None else unreadable.append):
        folders[:] = sorted(name for name in folders if name not in _NOT_SOURCE)
        base = Path(parent)
        yield from (base / name for name in sorted(names) if name.endswith(endings))


def is_test_code(path: str) -> bool:
    """Whether a root-relative path is named as tests and their helpers are, rather than as the product."""
    return _TEST_CODE.search(path) is not None
