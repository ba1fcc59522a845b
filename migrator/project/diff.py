"""The changes of a plan as a patch for `git apply`."""

import difflib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.files import read_exactly
from migrator.project.paths import real, repository_top

CHANGES = ("create", "update", "delete")


def unified_diff(project: Project, files: Iterable[OutputFile]) -> str:
    # Git reads these paths from the top of the repository, in whichever folder it is run.
    top = repository_top(project.root) or project.root
    changed = sorted((file for file in files if file.action in CHANGES), key=lambda file: file.path)
    return "".join(line for file in changed for line in _patch(top, project.root / file.path, file))


def _patch(top: Path, given: Path, file: OutputFile) -> Iterator[str]:
    # Git patches nothing behind a link, so name the file that the writer would reach.
    place = real(given.parent) / given.name if file.action == "delete" else real(given)
    name = place.relative_to(top).as_posix()
    old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    yield f"diff --git {old} {new}\n"
    before = (
        "" if file.action == "create" else os.readlink(place) if place.is_symlink() else read_exactly(place)
    )
    after = "" if file.action == "delete" else file.content
    if file.action == "create":
        old = "/dev/null"
        yield "new file mode 100644\n"
    elif file.action == "delete":
        new = "/dev/null"
        yield f"deleted file mode {_mode(place)}\n"
        if "\0" in before:
            # Git takes a blob's id in place of its bytes.
            blob = before.encode("utf-8", "surrogateescape")
            digest = hashlib.sha1(b"blob %d\0%s" % (len(blob), blob)).hexdigest()
            yield f"index {digest}..{'0' * 40}\nBinary files {old} and {new} differ\n"
            return
    if not before and after.endswith("\n"):
        # A fast path for new files, which is nearly all of them in a first run.
        count = after.count("\n")
        added = after[:-1].replace("\n", "\n+")
        yield f"--- {_ended(old)}\n+++ {_ended(new)}\n@@ -0,0 +1,{count} @@\n+{added}\n"
        return
    for line in difflib.unified_diff(_lines(before), _lines(after), _ended(old), _ended(new)):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _mode(file: Path) -> str:
    return "120000" if file.is_symlink() else "100755" if file.stat().st_mode & 0o100 else "100644"


def _lines(text: str) -> list[str]:
    # Only \n ends a line for git; str.splitlines knows several more.
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _quoted(name: str) -> str:
    """A path as git spells it: in quotes, with octal escapes, unless it is plain."""
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(name)
    )
    return name if escaped == name else f'"{escaped}"'


def _ended(name: str) -> str:
    return f"{name}\t" if " " in name else name
