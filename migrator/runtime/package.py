"""Reads the runtime's tarball: the wheel's own, or in a checkout a build of the current sources."""

import gzip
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
# A built file names another in an import, or in a call of `builtFile`. Each pattern starts with plain text,
# which is much faster to search for.
_SIBLINGS = (re.compile(r"""\./(?<=["']\./)([\w-]+)\.mjs["']"""), re.compile(r'builtFile\("([\w-]+)"\)'))


@cache
def tarball(*, with_vitest: bool = False) -> bytes:
    if with_vitest:
        return _depending_on_vitest()
    try:
        return (_CARRIED if _CARRIED.exists() else build.tarball(_CHECKOUT)).read_bytes()
    except build.BuildError as error:
        raise InputError(str(error)) from error


def _depending_on_vitest() -> bytes:
    """The package manager puts this vitest below the package, where the project's own is not touched."""
    own = manifest()
    del own["peerDependencies"]["vitest"]
    # The oldest fits every Vite and Node that the runtime does.
    own["dependencies"]["vitest"] = str(oldest_major("vitest"))
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in (_files() | {"package.json": json.dumps(own, indent=2)}).items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(content := text.encode())
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0)


def tarball_name(*, with_vitest: bool = False) -> str:
    """Other bytes get another name: lock files and package caches go by the name."""
    digest = hashlib.sha256(tarball(with_vitest=with_vitest)).hexdigest()[:8]
    return f"{NAME}-{manifest()['version']}-{digest}.tgz"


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
            pending += (stem + ending for pattern in _SIBLINGS for stem in pattern.findall(found[name]))
    return found
