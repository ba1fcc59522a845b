"""Each folder of cases/ is a suite that once lost a test or a check. It is laid over cases/base."""

import json
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from migrator.cli import main
from migrator.playwright.listing import list_suite
from migrator.project.checkout import Project

CASES = Path(__file__).parent / "cases"
NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def lay(root, *cases, files=None):
    """A committed project: the base, these cases over it, and then `files`."""
    for case in ("base", *cases):
        shutil.copytree(CASES / case, root, dirs_exist_ok=True)
    (root / "node_modules").symlink_to(NODE_MODULES, target_is_directory=True)
    git(root, "init", "--quiet")
    return commit(root, files)


def commit(root, files=None):
    for path, text in (files or {}).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", "Save")
    return root


def git(root, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def migrate(root, *arguments, code=0):
    """The JSON report of a command that must end with `code`."""
    with chdir(root):
        result = CliRunner().invoke(
            main, [*arguments, "--format", "json"], env={"MIGRATE_DEBUG": "1"}, catch_exceptions=False
        )
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


def playwright_tests(root):
    """The spec and title of each test, once for all Playwright projects."""
    return {(test.spec, test.title) for test in list_suite(Project.open(root), {}).tests}
