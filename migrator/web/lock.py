"""migrate.lock: the tests that are proven, one JSON line for each test and project."""

import json
import os
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from migrator.errors import InputError
from migrator.model import LockEntry, OutputFile, WebRun
from migrator.project.atomic_files import replace_file
from migrator.project.files import read_exactly, saved_like

NAME = "migrate.lock"
VERSION = 1
_MAX_BYTES = 50_000_000
_CONFLICT = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def read(root: Path) -> set[LockEntry]:
    """A merge may have left lines out of order, or twice."""
    file = root / NAME
    name = os.path.relpath(file)
    if not os.path.lexists(file):
        return set()
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise InputError(f"larger than the limit of {_MAX_BYTES:,} bytes", name)
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text; save it as UTF-8", name) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from error
    entries, has_version = [], False
    for number, line in enumerate(lines, 1):
        if line.startswith(_CONFLICT):
            raise InputError("a merge conflict; delete its markers and keep both sides", name, number)
        if not line.strip():
            continue
        try:
            fields = msgspec.json.decode(line, type=dict[str, object])
            if "version" not in fields and has_version:
                entries.append(msgspec.convert(fields, LockEntry))
            elif not (has_version := fields.get("version") == VERSION):
                found = f"has version {fields['version']}" if "version" in fields else "has no version"
                raise InputError(f"{found}, and this migrate reads version {VERSION}", name, number)
        except msgspec.DecodeError as error:
            remedy = "Restore the file, or delete it and run --verify"
            raise InputError(f"not a valid lock entry ({error}). {remedy}", name, number) from error
    return _merged(entries)


def _merged(entries: Iterable[LockEntry]) -> set[LockEntry]:
    """Each proof once, with the approximations of all its copies."""
    used: dict[LockEntry, set[str]] = {}
    for entry in entries:
        used.setdefault(entry, set()).update(entry.approximations)
    return {replace(entry, approximations=tuple(sorted(names))) for entry, names in used.items()}


def updated(root: Path, run: WebRun) -> tuple[OutputFile, ...]:
    """The lock with a run's changes. Empty if there is no lock and nothing to put in one."""
    before, file = read(root), root / NAME
    renewed = {replace(entry, fingerprint="") for entry in run.proven}
    kept = {entry for entry in before - {*run.dropped} if replace(entry, fingerprint="") not in renewed}
    # A page may use an approximation in some runs only, so a proof keeps its earlier ones.
    proven = {*run.proven}
    after = _merged([*kept, *run.proven, *(entry for entry in before if entry in proven)])
    if not file.exists():
        return (OutputFile(NAME, _text(after)),) if after else ()
    if _text(after) == _text(before):
        return (OutputFile(NAME, read_exactly(file), action="unchanged"),)
    return (OutputFile(NAME, saved_like(read_exactly(file), _text(after)), action="update"),)


def write(root: Path, files: Collection[OutputFile]) -> None:
    """Atomically, so that a killed run leaves the lock whole."""
    for file in (file for file in files if file.action != "unchanged"):
        try:
            replace_file(root / NAME, file.content.encode())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", NAME) from error


def _text(entries: Collection[LockEntry]) -> str:
    # git treats changes to adjacent lines as a conflict, so entries are separated by blank lines.
    lines = [{"version": VERSION}, *map(asdict, sorted(entries))]
    filled = ({name: value for name, value in line.items() if value != ()} for line in lines)
    return "\n\n".join(json.dumps(line, ensure_ascii=False) for line in filled) + "\n"
