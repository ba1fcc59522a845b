"""Builds a checkout's runtime/. The wheel's build hook runs this file on its own."""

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
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# What npm needs to install the build's tools, and what else decides the result.
_SETTINGS = (".npmrc", "package.json", "package-lock.json", "tsconfig.json", "pyproject.toml")
_SCRIPTS = ("runtime/package.json", "runtime/build.mjs", "runtime/jsdom-edits.mjs")
# Another process may still be about to read an earlier build.
_KEEP_SECONDS = 3600
# Playwright compiles every script that it loads, unless it lies in such a folder.
EMULATOR = "node_modules/playwright-migrate-emulator"
_WEB_ONLY = ("src/network/", "src/platform/", "src/loader/", "src/api/context/", "src/playwright/")


class BuildError(Exception):
    pass


def tarball(checkout: Path) -> Path:
    """The npm package of harness apps."""

    def pack(workshop: Path, draft: Path, stamp: dict[str, str]) -> None:
        _run(workshop, "node", "runtime/build.mjs", "package", str(draft.with_name("dist")))
        manifest = json.loads((checkout / "runtime/package.json").read_bytes()) | stamp
        content = _files(draft.parent, "dist") | _files(checkout / "runtime", "src")
        content = {name: data for name, data in content.items() if not name.startswith(_WEB_ONLY)}
        draft.write_bytes(_packed(content | {"package.json": json.dumps(manifest, indent=2).encode()}))

    return _built(checkout, ".tgz", pack)


def emulator(checkout: Path) -> Path:
    """The folder of the scripts that run a web app's tests."""

    def bundle(workshop: Path, draft: Path, _stamp: dict[str, str]) -> None:
        _run(workshop, "node", "runtime/build.mjs", "emulator", str(draft / EMULATOR))

    return _built(checkout, "", bundle) / EMULATOR


def _built(checkout: Path, suffix: str, make: Callable[[Path, Path, dict[str, str]], None]) -> Path:
    """The build of the current sources. It appears atomically, so concurrent calls are safe."""
    sources = _files(checkout, "runtime/src") | {
        name: (checkout / name).read_bytes() for name in (*_SETTINGS, *_SCRIPTS)
    }
    version = tomllib.loads(sources["pyproject.toml"].decode())["project"]["version"]
    digest = hashlib.sha256(version.encode())
    for name in sorted(sources.keys() - {"pyproject.toml", "package.json"}):
        digest.update(name.encode() + b"\0" + sources[name].replace(b"\r\n", b"\n") + b"\0")
    build = digest.hexdigest()[:12]
    result = checkout / "runtime/dist" / f"{build}{suffix}"
    if result.exists():
        return result
    result.parent.mkdir(exist_ok=True)
    for earlier in result.parent.iterdir():
        with suppress(OSError):
            if earlier.stem != build and earlier.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(earlier) if earlier.is_dir() else earlier.unlink()
    with tempfile.TemporaryDirectory(dir=result.parent) as temporary:
        folder = Path(temporary)
        workshop = (
            checkout if (checkout / "node_modules/rollup-plugin-dts").is_dir() else _set_up(sources, folder)
        )
        make(workshop, folder / "draft", {"version": version, "build": build})
        # Another process has put the same folder there first.
        with suppress(OSError):
            os.replace(folder / "draft", result)
    return result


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
