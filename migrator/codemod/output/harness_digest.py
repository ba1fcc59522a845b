"""Digests of the harness's files, to show that a run did not change them."""

import os
from collections.abc import Mapping
from pathlib import Path

from migrator.codemod.output.protection import ALWAYS, Protection
from migrator.project.checkout import Project
from migrator.project.files import sha256_of
from migrator.project.paths import files_under


def fingerprint_harness(project: Project) -> dict[str, str]:
    """A digest of the content and mode of each protected file, by path."""
    protection = Protection(project.root, project.config.protected)
    # Only a configured pattern can match anywhere.
    starts = [project.root / path for path in (*ALWAYS, *(["."] if project.config.protected else []))]
    files = {file for start in starts for file in (files_under(start) if start.is_dir() else [start])}
    named = {file.relative_to(project.root).as_posix(): file for file in files if os.path.lexists(file)}
    return {name: _digest(named[name]) for name in sorted(named) if protection.names(name)}


def harness_changes(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    def verb(path: str) -> str:
        return "added" if path not in before else "deleted" if path not in after else "changed"

    return [
        f"The harness file {path} was {verb(path)} while the tests ran."
        for path in sorted({*before, *after})
        if before.get(path) != after.get(path)
    ]


def _digest(file: Path) -> str:
    return f"{file.lstat().st_mode:o}:{sha256_of(file) if file.is_file() else ''}"
