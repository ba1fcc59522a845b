"""The package, as npm would unpack it, with the oldest and the newest version of all that it relies on."""

import io
import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from nodesemver import satisfies

from migrator.runtime import package

ROOT = Path(__file__).parents[2]
ENDS = Path(__file__).parent / "ends"
# The newest vitest and jsdom need Node 22. The Makefile puts one here.
NEW_NODE = Path(os.environ.get("NEW_NODE_BIN", ROOT / ".tools/node/bin"))
# The cases that lean most on what the runtime corrects in a DOM library.
CASES = ("focus", "forms", "top-layer")
CONFIG = """
export default {
  resolve: { alias: { "@playwright/test": "%s/page" } },
  test: { include: ["cases/*.spec.ts"], setupFiles: ["setup.ts"], isolate: false, fileParallelism: false },
};
"""
SETUP = """
import * as library from "%s";
import * as runtime from "@playwright/test";
import { glue } from "./glue";

glue(runtime, library);
"""


def locked(end):
    packages = json.loads((ENDS / end / "package-lock.json").read_text())["packages"]
    return {name: packages[f"node_modules/{name}"]["version"] for name in packages[""]["dependencies"]}


def test_the_ends_are_those_of_the_stated_ranges():
    stated = {name: versions for name, versions in package.ranges().items() if versions != "*"}
    oldest, newest = locked("oldest"), locked("newest")
    assert oldest.keys() == newest.keys() >= stated.keys()
    for name, versions in stated.items():
        assert satisfies(oldest[name], versions) and satisfies(newest[name], versions)
        major, minor, _ = map(int, oldest[name].split("."))
        below = f"1.{minor - 1}.999" if name == "@playwright/test" else f"{major - 1}.999.0"
        above = f"{int(newest[name].split('.')[0]) + 1}.0.0"
        assert not satisfies(below, versions) and not satisfies(above, versions), name


def project(folder, end, library):
    """A harness app with glue of its own."""
    root = shutil.copytree(ROOT / "runtime/conformance", folder / "app")
    modules = root / "node_modules"
    with tarfile.open(fileobj=io.BytesIO(package.tarball())) as archive:
        archive.extractall(modules, filter="data")
    (modules / "package").rename(modules / package.NAME)
    for each in (ENDS / end).glob("node_modules/[!.]*"):
        (modules / each.name).symlink_to(each, target_is_directory=True)
    (root / "package.json").write_text('{"type": "module"}')
    (root / "vitest.config.ts").write_text(CONFIG % package.NAME)
    (root / "setup.ts").write_text(SETUP % library)
    return root


@pytest.mark.release
@pytest.mark.parametrize("library", ["happy-dom", "jsdom"])
@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_the_conformance_cases_pass(tmp_path, end, library):
    if not (ENDS / end / "node_modules").is_dir() or (end == "newest" and not NEW_NODE.is_dir()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("run `make release-check`")
    root = project(tmp_path, end, library)
    node = NEW_NODE / "node" if end == "newest" else "node"
    reporters = ("--reporter=default", "--reporter=json", "--outputFile=result.json")
    command = (node, "node_modules/vitest/vitest.mjs", "run", *CASES, *reporters)
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-8000:]
    assert json.loads((root / "result.json").read_text())["numPassedTests"] >= 39
