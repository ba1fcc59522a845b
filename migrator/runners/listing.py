"""The tests of a checkout according to Playwright itself."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from migrator.project import packages
from migrator.project.checkout import Project
from migrator.project.paths import relative
from migrator.runners import environment, toolchain

_SECONDS = 300


class NoListing(Exception):
    """Playwright is missing or cannot load the suite."""


def playwright_tests(project: Project, defaults: Mapping[str, str]) -> set[tuple[str, str]]:
    """The spec and title of each test in `playwright test --list`, once for all Playwright projects."""
    root = project.root
    node, package = toolchain.find_node(root), packages.package_dir(root, "@playwright/test")
    if node is None or package is None:
        raise NoListing("Node or @playwright/test is not installed")
    with tempfile.TemporaryDirectory(prefix="migrate-", ignore_cleanup_errors=True) as folder:
        settings = environment.settings(defaults)
        variables = environment.isolated(Path(folder), node, settings, allow_network=False)
        report = Path(folder, "list.json")
        variables["PLAYWRIGHT_JSON_OUTPUT_NAME"] = str(report)
        command = [str(node.path), str(package / "cli.js"), "test", "--list", "--reporter=json"]
        try:
            result = subprocess.run(command, cwd=root, env=variables, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise NoListing(f"it took over {_SECONDS} s") from error
        if not report.exists():
            raise NoListing(
                result.stderr.decode("utf-8", "replace").strip().partition("\n")[0] or "it failed"
            )
        listing = json.loads(report.read_text(encoding="utf-8"))
    if listing["errors"]:
        raise NoListing(str(listing["errors"][0].get("message", "it failed")).partition("\n")[0])
    base = Path(listing["config"]["rootDir"])
    return {
        (relative(root, (base / file["file"]).resolve()) or file["file"], title)
        for file in listing["suites"]
        for title in _titles(file)
    }


def _titles(suite: dict[str, Any], *parents: str) -> Iterator[str]:
    for spec in suite["specs"]:
        yield " > ".join(filter(None, (*parents, spec["title"])))
    for inner in suite.get("suites", ()):
        yield from _titles(inner, *parents, inner["title"])
