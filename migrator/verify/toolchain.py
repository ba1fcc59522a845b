"""Finds the Node and the npm packages that a checkout would run with."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from migrator.errors import InputError

OLDEST_VITEST = 3


@dataclass(frozen=True)
class Node:
    # The binary itself: a version manager's shim would not work with a temporary home.
    path: Path
    version: str


def find_node(root: Path) -> Node | None:
    answer = ask(root, "node", "-p", "process.versions.node + ' ' + process.execPath")
    if not answer:
        return None
    version, _, path = answer.splitlines()[-1].partition(" ")
    return Node(Path(path), version)


def ask(folder: Path, program: str, *args: str) -> str | None:
    """What a command prints; None if the program is missing or fails."""
    found = shutil.which(program)
    if not found:
        return None
    result = subprocess.run([found, *args], cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    return result.stdout.decode("utf-8", "surrogateescape").rstrip("\r\n") if result.returncode == 0 else None


def package_dir(folder: Path, name: str) -> Path | None:
    """Where Node finds a package from `folder`: in its node_modules, or in one further up."""
    candidates = (parent / "node_modules" / name for parent in (folder, *folder.parents))
    return next((path for path in candidates if (path / "package.json").is_file()), None)


def manifest(folder: Path) -> dict[str, Any]:
    """The folder's package.json; empty if it has none."""
    file = folder / "package.json"
    if not file.is_file():
        return {}
    try:
        content = json.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}", str(file), getattr(error, "lineno", 0)) from error
    if not isinstance(content, dict):
        raise InputError("not a JSON object", str(file))
    return content


def dependencies(folder: Path) -> list[str]:
    content = manifest(folder)
    tables = (content.get("dependencies"), content.get("devDependencies"))
    return [name for table in tables if isinstance(table, dict) for name in table]


def installed_version(folder: Path, name: str) -> str | None:
    package = package_dir(folder, name)
    return str(manifest(package).get("version", "0")) if package else None


def is_supported_vitest(version: str) -> bool:
    major = version.partition(".")[0]
    return major.isdecimal() and int(major) >= OLDEST_VITEST
