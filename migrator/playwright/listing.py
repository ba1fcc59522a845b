"""Runs `playwright test --list`."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
from nodesemver import satisfies  # type: ignore[import-untyped]

from migrator.playwright import environment, toolchain
from migrator.playwright.listed_tests import ListedProject, ListedTest, Listing
from migrator.project import packages
from migrator.project.checkout import Project
from migrator.project.masking.mask import mask_for
from migrator.project.paths import real
from migrator.project.playwright_config_path import config_arguments

_SECONDS = 300


class NoListing(Exception):
    """Playwright is missing or cannot load the suite."""

    def __init__(self, reason: str, file: str = "", line: int = 0) -> None:
        super().__init__(f"{file}:{line}: {reason}" if file else reason)
        self.reason, self.file, self.line = reason, file, line


# Lists the suite on the first call, or raises NoListing.
Lister = Callable[[], Listing]


def list_suite(
    project: Project,
    defaults: Mapping[str, str] | None,
    overlay: Mapping[str, str | None] | None = None,
    opt_in: bool = False,
) -> Listing:
    """`playwright test --list` for all projects, as if files had the texts in `overlay` (None: deleted).

    Without `defaults`, Playwright runs in the user's own environment, as the originals do. `opt_in` adds the
    projects that run only when they are named.
    """
    root = project.root
    node, package = toolchain.find_node(root), packages.package_dir(root, "@playwright/test")
    if node is None or package is None:
        raise NoListing("Node or @playwright/test is not installed")
    with tempfile.TemporaryDirectory(prefix="migrate-", ignore_cleanup_errors=True) as folder:
        report, texts = Path(folder, "list.json"), Path(folder, "overlay.json")
        variables = environment.users_own(allow_network=False)
        if defaults is not None:
            variables = environment.isolated(
                Path(folder), node, environment.settings(defaults), allow_network=False
            )
        variables |= {"MIGRATE_LISTING": str(report), "MIGRATE_OVERLAY": str(texts)}
        command = [str(node.path)]
        if overlay:
            texts.write_text(json.dumps({str(real(root / path)): text for path, text in overlay.items()}))
            command += ["--require", str(environment.SCRIPTS / "file-overlay.cjs")]
        command += [
            str(package / "cli.js"),
            "test",
            "--list",
            "--pass-with-no-tests",
            *config_arguments(root),
        ]
        # A version without the wildcard has no such projects.
        if opt_in and satisfies(packages.installed_version(root, "@playwright/test"), ">=1.50", loose=True):
            command += ["--project=*"]
        command += ["--reporter", str(environment.SCRIPTS / "list-reporter.cjs")]
        try:
            result = subprocess.run(
                command,
                cwd=root,
                env=variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise NoListing(f"listing the tests took over {_SECONDS} s") from error
        found = json.loads(report.read_bytes()) if report.exists() else {}
    for problem in found.get("errors", ()):
        file = _within(root, problem.get("file", root.parent))
        reason = mask_for(root).text(_first_line(problem["message"]))
        raise NoListing(reason) if file.startswith("..") else NoListing(reason, file, problem["line"])
    if result.returncode or not found.get("projects"):
        raise NoListing(mask_for(root).text(_first_line(result.stderr.decode("utf-8", "replace"))))
    return _listing(root, found)


def _listing(root: Path, found: dict[str, Any]) -> Listing:
    projects = [ListedProject(**_frozen(each)) for each in found["projects"]]
    tests = []
    for each in found["tests"]:
        places: dict[str, Any] = {key: _within(root, each[key]) for key in ("spec", "file")}
        tests.append(ListedTest(**_frozen(each) | places | {"project": projects[each["project"]]}))
    return Listing(tuple(projects), tuple(tests))


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


def _within(root: Path, file: str) -> str:
    return Path(os.path.relpath(real(Path(file)), root)).as_posix()


def _first_line(message: str) -> str:
    """Node prints the source of an uncaught error above the error itself."""
    lines = click.unstyle(message).strip().splitlines() or ["Playwright failed with no message"]
    return next((line for line in lines if line.partition(":")[0].endswith("Error")), lines[0])
