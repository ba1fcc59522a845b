"""The package, as npm would unpack it, with the oldest and the newest version of all that it relies on."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from nodesemver import satisfies

from migrator.runtime import package

ROOT = Path(__file__).parents[2]
ENDS = Path(__file__).parent / "ends"
# The newest vitest and jsdom need Node 22. .ci/run puts one here.
NEW_NODE = Path(os.environ.get("NEW_NODE_BIN", ROOT / ".tools/node/bin"))


def locked(end):
    packages = json.loads((ENDS / end / "package-lock.json").read_text())["packages"]
    return {name: packages[f"node_modules/{name}"]["version"] for name in packages[""]["dependencies"]}


def test_the_ends_are_those_of_the_stated_ranges():
    stated = {name: versions for name, versions in package.ranges().items() if versions != "*"}
    oldest, newest = locked("oldest"), locked("newest")
    assert oldest.keys() == newest.keys() == stated.keys()
    for name, versions in stated.items():
        assert satisfies(oldest[name], versions) and satisfies(newest[name], versions)
        major, minor, _ = map(int, oldest[name].split("."))
        below = f"1.{minor - 1}.999" if name == "@playwright/test" else f"{major - 1}.999.0"
        above = f"{int(newest[name].split('.')[0]) + 1}.0.0"
        assert not satisfies(below, versions) and not satisfies(above, versions), name


def project(folder, end):
    root = shutil.copytree(ROOT / "tests/verify/two_engines", folder / "app")
    shutil.copytree(ROOT / "tests/verify/own_glue", root, dirs_exist_ok=True)
    modules = root / "node_modules"
    with tarfile.open(fileobj=io.BytesIO(package.tarball())) as archive:
        archive.extractall(modules, filter="data")
    (modules / "package").rename(modules / package.NAME)
    for source in (ENDS / end, ROOT):
        for each in source.glob("node_modules/[!.]*"):
            if not (modules / each.name).exists():
                (modules / each.name).symlink_to(each, target_is_directory=True)
    manifest = json.loads((root / "package.json").read_text())
    manifest.setdefault("devDependencies", {})[package.NAME] = "file:runtime.tgz"
    (root / "package.json").write_text(json.dumps(manifest))
    return root


@pytest.mark.slow
@pytest.mark.parametrize("environment", ["happy-dom", "jsdom"])
@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_dom_tests_verify(tmp_path, end, environment):
    if not (ENDS / end / "node_modules").is_dir() or (end == "newest" and not NEW_NODE.is_dir()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "needs `make setup` and NEW_NODE_BIN"
        )
    root = project(tmp_path, end)
    path = os.pathsep.join([*([str(NEW_NODE)] if end == "newest" else []), os.environ["PATH"]])

    def run(*command):
        env = os.environ | {"PATH": path}
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, encoding="utf-8", timeout=900)
        assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-4000:]
        return done.stdout

    config = root / "vitest.config.js"
    config.write_text(config.read_text().replace("happy-dom", environment))
    options = ("--target=dom", "--verify", "--proof=off", "--jobs=1", "--format=json")
    report = json.loads(run(sys.executable, "-m", "migrator", "e2e/двигатели.spec.js", *options))
    assert [test["verify"]["state"] for test in report["tests"]] == ["verified"] * 10
