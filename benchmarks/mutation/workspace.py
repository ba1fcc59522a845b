"""A copy of the checkout, with each node test on both targets and all mutants compiled in."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from wcmatch import glob

from mutation.sites import Site, instrument

MAIN_PROCESS = (
    "src/{main,pro/main,db,paths,utils}/**/*.ts",
    "src/ipc/{handlers,processors,services,shared,utils}/**/*.ts",
)
_NO_PRODUCT_CODE = ("**/*.{test,spec,d}.ts", "**/__tests__/**")
_NOT_COPIED = {".git", ".migrate", "node_modules", "test-results"}
_CACHES = {".cache", ".vite", ".vite-temp"}


@dataclass(frozen=True)
class Location:
    file: str
    path: tuple[str, ...]


@dataclass(frozen=True)
class Test:
    name: str
    # By target.
    at: dict[str, Location]


@dataclass(frozen=True)
class Workspace:
    checkout: str
    specs: list[str]
    tests: list[Test]
    sites: list[Site]
    # Node tests that the DOM target cannot take.
    left_out: list[str]


def prepare(checkout: Path, work: Path, specs: Sequence[str]) -> Workspace:
    """Made once for a folder `work`. The checkout itself is only read."""
    saved, app = work / "workspace.json", work / "app"
    if saved.exists():
        kept = msgspec.json.decode(saved.read_bytes(), type=Workspace)
        if (kept.checkout, kept.specs) != (str(checkout), list(specs)):
            sys.exit(f"{work} holds a run of another checkout or other specs. Name another with --work.")
        return kept
    if app.exists():
        sys.exit(f"{work} holds an unfinished copy, or other files. Delete it, or name another with --work.")
    try:
        _copy(checkout, app)
        tests, left_out = _migrate(app, specs)
        workspace = Workspace(str(checkout), list(specs), tests, _instrument(app), left_out)
    except BaseException:
        shutil.rmtree(app, ignore_errors=True)
        raise
    saved.write_bytes(msgspec.json.encode(workspace))
    return workspace


def _copy(checkout: Path, app: Path) -> None:
    """Packages are linked one by one, so that the caches beside them are the copy's own."""
    installs = []

    def not_copied(folder: str, names: list[str]) -> set[str]:
        if "node_modules" in names:
            installs.append(Path(folder, "node_modules"))
        return _NOT_COPIED

    shutil.copytree(checkout, app, symlinks=True, ignore=not_copied)
    for install in installs:
        links = app / install.relative_to(checkout)
        links.mkdir()
        for name in set(os.listdir(install)) - _CACHES:
            (links / name).symlink_to(install / name)


def _migrate(app: Path, specs: Sequence[str]) -> tuple[list[Test], list[str]]:
    auto = _report(app, *specs)
    on_node = {_name(test): test for test in auto["tests"] if test["target"] == "node"}
    if not on_node:
        sys.exit("No test of these specs takes the node target.")
    # Written by hand, since a real run would delete the node tests.
    dom = _report(app, *sorted({test["spec"] for test in on_node.values()}), "--target", "dom", "--dry-run")
    for file in dom["files"]:
        path = app / file["path"]
        if file["action"] in ("create", "update") and (file["spec"] or not path.exists()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(file["content"], encoding="utf-8")
    on_dom = {_name(test): test for test in dom["tests"] if test["target"] == "dom"}
    tests = [
        Test(name, {"node": _location(test), "dom": _location(on_dom[name])})
        for name, test in on_node.items()
        if name in on_dom
    ]
    return tests, sorted(on_node.keys() - on_dom.keys())


def _report(app: Path, *args: str) -> Any:
    command = [sys.executable, "-m", "migrator", *args, "--root", ".", "--format", "json"]
    done = subprocess.run(command, cwd=app, capture_output=True, encoding="utf-8")
    if done.returncode:
        errors = json.loads(done.stdout)["errors"] if done.stdout.startswith("{") else ""
        sys.exit(f"migrate failed in the copy: {done.stderr} {errors}")
    return json.loads(done.stdout)


def _name(test: Any) -> str:
    return f"{test['spec']} > {test['title']}"


def _location(test: Any) -> Location:
    return Location(test["output"], tuple(test["vitest_path"]))


def _instrument(app: Path) -> list[Site]:
    sites: list[Site] = []
    flags = glob.GLOBSTAR | glob.BRACE
    for path in sorted(glob.glob(MAIN_PROCESS, root_dir=app, flags=flags, exclude=_NO_PRODUCT_CODE)):
        file = app / path
        code, found = instrument(path, file.read_text(encoding="utf-8-sig"), len(sites))
        # It may be a link to a file outside the copy.
        file.unlink()
        file.write_text(code, encoding="utf-8")
        sites += found
    return sites
