"""Finds the Node that a checkout would run with."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from migrator.runtime import package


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


def oldest_vitest() -> int:
    return package.oldest_major("vitest")


def is_supported_vitest(version: str) -> bool:
    major = version.partition(".")[0]
    return major.isdecimal() and int(major) >= oldest_vitest()
