"""`migrate init`: the files that it writes, and what it leaves for the user to do."""

import os
import posixpath
import shlex
from collections.abc import Callable
from dataclasses import replace

from migrator.codemod.install import install as installer
from migrator.codemod.install.required_packages import RequiredPackages, needs, peers
from migrator.codemod.install.support_upgrade import upgrade
from migrator.codemod.output.writer import Writer
from migrator.codemod.profiles import profile_for
from migrator.codemod.profiles.base import Profile
from migrator.errors import InputError
from migrator.model import OutputFile, Plan
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, CONFIG_VERSION
from migrator.runtime import package

_HEAD = f"""\
# Settings for `migrate`. Its docs/reference.md describes every key.
version = {CONFIG_VERSION}
"""


def _proposal(profile: Profile) -> Plan:
    """The notices are the next steps, in order."""
    project, playwright = profile.project, profile.context().playwright
    if not project.has("package.json") and not playwright.path:
        raise InputError(
            f"{project.root} has no package.json; run this command in the project's folder, or pass --root"
        )
    migrating = f"Migrate: migrate {shlex.quote(posixpath.normpath(playwright.test_dir))} --verify"
    config = OutputFile(CONFIG_NAME, f'{_HEAD}profile = "{profile.name}"\n')
    if os.path.lexists(project.root / CONFIG_NAME):
        config = replace(config, content="", action="unchanged", note="already there")
    return Plan(files=(config,), notices=("Check the set-up: migrate doctor", migrating))


def initialise(
    project: Project, *, install: bool, dry_run: bool, force: bool, tell: Callable[[str], None]
) -> Plan:
    profile = profile_for(project)
    plan = _proposal(profile)
    # Without a target for its tests, a project has no use for the runtime.
    wanted = needs(profile) if peers(profile) and project.has("package.json") else None
    state = installer.state(project)
    lacks_runtime = wanted is not None and wanted.with_runtime and state != "current"
    is_due = wanted is not None and (lacks_runtime or bool(wanted.additions))
    docker_steps = installer.docker_steps(project) if lacks_runtime else []
    if wanted and install:
        _check(wanted, state, docker_steps)
    elif wanted and is_due:
        plan = replace(plan, notices=(*docker_steps, *_steps(wanted), *plan.notices))
    if wanted and install and is_due:
        line = shlex.join(installer.command(project, wanted))
        tell(f"{'Would run' if dry_run else 'Running'} {line}")
    if dry_run:
        return plan
    with Writer(project).locked() as writer:
        for file in plan.files:
            if file.action == "create":
                writer.write(file.path, file.content)
        if not (wanted and install):
            return plan
        if is_due:
            installer.install(project, writer, wanted)
        support = upgrade(profile, writer, force=force)
    changed = (file for file in support.files if file.action != "unchanged")
    return replace(plan, files=(*plan.files, *changed), notices=(*support.notices, *plan.notices))


def _check(wanted: RequiredPackages, state: installer.State, docker_steps: list[str]) -> None:
    if state == "newer":
        raise InputError(f"the project's {package.NAME} is newer than this tool; upgrade migrate")
    if wanted.conflicts:
        raise InputError(
            f"nothing was installed: {'. '.join(wanted.conflicts)}. "
            "`--install` does not change your version, since your other tests may depend on it. "
            f"Change the version yourself, then run `{installer.COMMAND}` again."
        )
    if docker_steps:
        reason = "a Dockerfile would install from package.json without the runtime's tarball, and so fail"
        again = f"Then run `{installer.COMMAND}` again."
        raise InputError("\n".join([f"nothing was installed: {reason}.", *docker_steps, again]))


def _steps(wanted: RequiredPackages) -> list[str]:
    added = ", ".join([*["the runtime"] * wanted.with_runtime, *wanted.additions])
    changes = [f"Change a version: {conflict}" for conflict in wanted.conflicts]
    return [*changes, f"Add {added}: {installer.COMMAND}"]
