"""Packs a checkout's runtime/ as an npm tarball. The wheel's build hook runs this file on its own."""

import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
import tomllib
from pathlib import Path

# What npm needs to install the build's tools, and what else decides the result.
_SETTINGS = (".npmrc", "package.json", "package-lock.json", "tsconfig.json", "pyproject.toml")
_SCRIPTS = ("runtime/package.json", "runtime/entries.json", "runtime/build.mjs")
# Another process may still be about to read an earlier build.
_KEEP_SECONDS = 3600


class BuildError(Exception):
    pass


def tarball(checkout: Path) -> Path:
    """The build of the sources as they are now. It appears whole, so processes may ask at once."""
    sources = _files(checkout, "runtime/src") | {
        name: (checkout / name).read_bytes() for name in (*_SETTINGS, *_SCRIPTS)
    }
    version = tomllib.loads(sources["pyproject.toml"].decode())["project"]["version"]
    digest = hashlib.sha256(version.encode())
    for name in sorted(sources.keys() - {"pyproject.toml", "package.json"}):
        digest.update(name.encode() + b"\0" + sources[name].replace(b"\r\n", b"\n") + b"\0")
    build = digest.hexdigest()[:12]
    file = checkout / "runtime/dist" / f"{build}.tgz"
    if file.exists():
        return file
    file.parent.mkdir(exist_ok=True)
    for earlier in file.parent.glob("*.tgz"):
        if earlier.stat().st_mtime < time.time() - _KEEP_SECONDS:
            earlier.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as temporary:
        folder = Path(temporary)
        workshop = (
            checkout if (checkout / "node_modules/rollup-plugin-dts").is_dir() else _set_up(sources, folder)
        )
        _run(workshop, "node", "runtime/build.mjs", str(folder / "dist"))
        manifest = json.loads(sources["runtime/package.json"]) | {"version": version, "build": build}
        content = _files(folder, "dist") | _files(checkout / "runtime", "src")
        (folder / "draft").write_bytes(
            _packed(content | {"package.json": json.dumps(manifest, indent=2).encode()})
        )
        os.replace(folder / "draft", file)
    return file


def _files(root: Path, folder: str) -> dict[str, bytes]:
    found = (
        file for file in (root / folder).rglob("*") if file.suffix in (".ts", ".mts", ".mjs", ".map", ".json")
    )
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in found}


def _set_up(sources: dict[str, bytes], folder: Path) -> Path:
    """For a fresh clone: a copy that has the build's tools, so that the clone stays as it is."""
    for name, content in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    _run(folder, "npm", "ci", "--workspace=runtime", "--include=dev", "--ignore-scripts", "--no-audit")
    return folder


def _run(folder: Path, program: str, *arguments: str) -> None:
    found = shutil.which(program)
    if not found:
        raise BuildError(f"building the runtime needs {program} on PATH; install Node.js, or use a wheel")
    done = subprocess.run(
        [found, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise BuildError(f"the runtime could not be built:\n{done.stdout}{done.stderr}")


def _packed(files: dict[str, bytes]) -> bytes:
    """Without times or owners, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)
