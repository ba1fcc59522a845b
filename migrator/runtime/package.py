"""Reads the runtime's tarball: the wheel's own, or in a checkout a build of the current sources."""

import hashlib
import io
import json
import re
import tarfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.runtime import build

NAME = "playwright-migrate-runtime"
_CARRIED = Path(__file__).with_name("runtime.tgz")
_CHECKOUT = Path(__file__).parents[2]
# A built file names another in an import, or in a call of `builtFile`.
_SIBLING = re.compile(r"""(?:from |import\(?\s*)["']\./([\w-]+)\.mjs["']|builtFile\("([\w-]+)"\)""")


@cache
def tarball() -> bytes:
    try:
        return (_CARRIED if _CARRIED.exists() else build.tarball(_CHECKOUT)).read_bytes()
    except build.BuildError as error:
        raise InputError(str(error)) from error


def tarball_name() -> str:
    """Other bytes get another name: lock files and package caches go by the name."""
    return f"{NAME}-{manifest()['version']}-{hashlib.sha256(tarball()).hexdigest()[:8]}.tgz"


@cache
def _files() -> dict[str, str]:
    with tarfile.open(fileobj=io.BytesIO(tarball())) as archive:
        streams = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): stream.read().decode() for name, stream in streams if stream}


def source(path: str) -> str:
    """A file under runtime/src."""
    if _CARRIED.exists():
        return _files()[f"src/{path}"]
    return (_CHECKOUT / "runtime/src" / path).read_text(encoding="utf-8")


def manifest() -> dict[str, Any]:
    return dict(json.loads(_files()["package.json"]))


def ranges() -> dict[str, str]:
    """The versions that the runtime works with, of each package that it takes from the project."""
    return dict(manifest()["peerDependencies"] | manifest()["rangesWhereUsed"])


def oldest_major(name: str) -> int:
    return int(re.findall(r"\d+", ranges()[name])[0])


def built_files(entries: Iterable[str]) -> dict[str, str]:
    """The scripts and declarations that these entries consist of, by file name."""
    found: dict[str, str] = {}
    pending = [f"{entry}{ending}" for entry in entries for ending in (".mjs", ".d.mts")]
    while pending:
        name = pending.pop()
        if name not in found:
            found[name] = _files()[f"dist/{name}"]
            ending = name[name.index(".") :]
            pending += ("".join(groups) + ending for groups in _SIBLING.findall(found[name]))
    return found
