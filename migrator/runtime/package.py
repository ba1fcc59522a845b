"""Reads the runtime's tarball: the wheel's own, or in a checkout a build of the current sources."""

import hashlib
import io
import json
import os
import re
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.runtime import build

NAME = "playwright-migrate-runtime"
_CARRIED = Path(__file__).with_name("runtime.tgz")
_CHECKOUT = Path(__file__).parents[2]


@cache
def tarball() -> bytes:
    try:
        return (_CARRIED if _CARRIED.exists() else build.tarball(_CHECKOUT)).read_bytes()
    except build.BuildError as error:
        raise InputError(str(error)) from error


def tarball_name() -> str:
    """The name includes a digest, since lock files and package caches identify a tarball by name."""
    digest = hashlib.sha256(tarball()).hexdigest()[:8]
    return f"{NAME}-{manifest()['version']}-{digest}.tgz"


@cache
def emulator() -> Path:
    """The folder of the scripts that run a web app's tests."""
    try:
        return _CARRIED.parent / build.EMULATOR if _CARRIED.exists() else build.emulator(_CHECKOUT)
    except build.BuildError as error:
        raise InputError(str(error)) from error


@cache
def _files() -> dict[str, str]:
    with tarfile.open(fileobj=io.BytesIO(tarball())) as archive:
        streams = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): stream.read().decode() for name, stream in streams if stream}


def unpack(node_modules: Path) -> None:
    """Without a package manager, so the package's own dependencies must be there already."""
    place = node_modules / NAME
    if (place / "package.json").is_file() and (place / "package.json").read_text() == _files()[
        "package.json"
    ]:
        return
    with tempfile.TemporaryDirectory(dir=node_modules) as temporary:
        for name, text in _files().items():
            Path(temporary, "new", name).parent.mkdir(parents=True, exist_ok=True)
            Path(temporary, "new", name).write_bytes(text.encode())
        if os.path.lexists(place):
            place.rename(Path(temporary, "old"))
        Path(temporary, "new").rename(place)


def source(path: str) -> str:
    """A file under runtime/src."""
    if _CARRIED.exists():
        return _files()[f"src/{path}"]
    return (_CHECKOUT / "runtime/src" / path).read_text(encoding="utf-8")


def sources(folder: str) -> dict[str, str]:
    """The modules directly in a folder of runtime/src, by file name."""
    if _CARRIED.exists():
        names = [Path(name).name for name in _files() if Path(name).parent == Path("src", folder)]
    else:
        names = [file.name for file in (_CHECKOUT / "runtime/src" / folder).iterdir()]
    return {name: source(f"{folder}/{name}") for name in sorted(names) if name.endswith(".ts")}


def manifest() -> dict[str, Any]:
    return dict(json.loads(_files()["package.json"]))


def ranges() -> dict[str, str]:
    """The versions that the runtime works with, of each package that it takes from the project."""
    return dict(manifest()["peerDependencies"] | manifest()["rangesWhereUsed"])


def oldest_major(name: str) -> int:
    return int(re.findall(r"\d+", ranges()[name])[0])
