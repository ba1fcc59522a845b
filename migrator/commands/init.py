"""`migrate init`: the files that it writes, and what it leaves for the user to do."""

import posixpath
import shlex
from dataclasses import replace

from migrator.errors import InputError
from migrator.model import OutputFile, Plan
from migrator.profiles import proposed_for
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, CONFIG_VERSION, parse_config

_HEAD = f"""\
# Settings for `migrate`. Its docs/configuration.md describes every key.
version = {CONFIG_VERSION}
"""


def propose(project: Project) -> Plan:
    """A file that exists is `unchanged`. The notices are the next steps, in order."""
    profile = proposed_for(project)
    playwright = profile.context().playwright
    if not project.has("package.json") and not playwright.path:
        raise InputError(
            f"{project.root} has no package.json; run this in the project, or name it with --root"
        )
    config = OutputFile(CONFIG_NAME, _HEAD + profile.config_text())
    if not project.has(CONFIG_NAME):
        profile = type(profile)(replace(project, config=parse_config(config.content)))
    steps = list(profile.next_steps(shlex.quote(posixpath.normpath(playwright.test_dir))))
    if profile.name != profile.project.config.profile and not profile.is_evident():
        steps.insert(0, f'Add `profile = "{profile.name}"` at the top of {CONFIG_NAME}')

    def kept(file: OutputFile) -> OutputFile:
        is_there = project.has(file.path) or (project.root / file.path).is_symlink()
        return replace(file, content="", action="unchanged", note="already there") if is_there else file

    return Plan(files=tuple(map(kept, (config, *profile.set_up_files()))), notices=tuple(steps))
