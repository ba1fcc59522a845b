"""`migrate init --install` in a web app of 0.1.0 or 0.2.0: all of the upgrade, or none of it."""

import os
import shlex
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from migrator.codemod.install import install as installer
from migrator.codemod.output.writer import WriteError, Writer
from migrator.codemod.restore.plan import plan_restore
from migrator.errors import InputError
from migrator.model import OutputFile, Plan
from migrator.project.checkout import Project
from migrator.project.git import Git


def uninstall(project: Project, *, dry_run: bool, force: bool, tell: Callable[[str], None]) -> Plan:
    git = Git.at(project.root, "to undo the upgrade")
    with Writer(project).locked() as writer:
        _require_clean(git)
        plan = plan_restore(project, git, force=force)
        for file in plan.files:
            if reason := writer.refusal(file.path):
                raise WriteError(reason, file.path)
        words = installer.removal(project)
        if words:
            tell(f"{'Would run' if dry_run else 'Running'} {shlex.join(words)}")
        if dry_run:
            return plan
        # Someone may have saved a file while Playwright was listing.
        _require_clean(git)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # The package manager needs the tarball and writes the manifest. It runs last, since its changes to
        # node_modules cannot be undone.
        late = [file for file in plan.files if file.path.endswith((".tgz", "migrate.toml"))]
        with installer.restored_on_failure(project, [file.path for file in plan.files]):
            _apply(writer, [file for file in plan.files if file not in late and file.path != "package.json"])
            if words:
                installer.run_manager(project, writer, words)
            _apply(writer, late)
        shutil.rmtree(project.root / ".migrate", ignore_errors=True)
        for folder in sorted(
            {at for file in plan.files for at in Path(file.path).parents[:-1]}, reverse=True
        ):
            with suppress(OSError):
                (project.root / folder).rmdir()
    return plan


def _require_clean(git: Git) -> None:
    changes = [change.path for change in (*git.diff("--cached"), *git.diff())]
    for path in (*changes, *git.untracked()):
        message = "not committed; the upgrade needs a clean working tree, so that git can undo the upgrade"
        raise InputError(message, os.path.relpath(git.top / path))


def _apply(writer: Writer, files: list[OutputFile]) -> None:
    for file in files:
        if file.action == "delete":
            writer.delete(file.path)
        else:
            writer.write(file.path, file.content)
