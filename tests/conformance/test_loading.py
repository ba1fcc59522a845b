"""Runs the cases that need a server in Chromium and on the built runtime, as the `web` profile does."""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium

from migrator.runtime import package as runtime

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
CASES = ROOT / "runtime/conformance/web"
COUNT = sum(len(re.findall(r"^test\(", file.read_text("utf-8"), re.M)) for file in CASES.glob("cases/*.ts"))


def free_ports():
    """The first of two neighbours."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as first, socket.socket() as second:
            port = first.getsockname()[1]
            if second.connect_ex(("127.0.0.1", port + 1)):
                return port


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = shutil.copytree(CASES, tmp_path_factory.mktemp("loading") / "site")
    (root / "package.json").write_text('{"type": "module"}')
    (root / "node_modules").mkdir()
    for package in (ROOT / "node_modules").glob("[!.]*"):
        (root / "node_modules" / package.name).symlink_to(package, target_is_directory=True)
    return root


def run(site, script, *args, **env):
    env |= {"PORT": str(free_ports()), "RUNTIME_DIST": str(ROOT / "node_modules" / runtime.NAME / "dist")}
    command = ["node", f"node_modules/{script}", *args, "--reporter=json"]
    result = subprocess.run(
        command, cwd=site, env=os.environ | env, capture_output=True, text=True, timeout=900
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("dom", ["happy-dom", "jsdom"])
def test_the_cases_pass_on_the_runtime(site, dom):
    assert run(site, "vitest/vitest.mjs", "run", CONFORMANCE_DOM=dom)["numPassedTests"] == COUNT


@needs_chromium
def test_the_cases_pass_in_chromium(site):
    assert run(site, "playwright/cli.js", "test", CHROMIUM=CHROMIUM)["stats"]["expected"] == COUNT
