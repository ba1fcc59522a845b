"""Finds a project's own script that starts the app and then runs Playwright."""

import re

from migrator.project.checkout import Project
from migrator.project.packages import manifest

_LAST_COMMAND = re.compile(r"(?:^|&&)\s*node\s+([\w./-]+)\s*$")


def find_wrapper(project: Project) -> list[str]:
    """Only a guess, for `init` to write down. Of variants such as `e2e:real`, the plainest name wins."""
    scripts = manifest(project.root).get("scripts", {})
    for name in sorted(scripts, key=len):
        found = _LAST_COMMAND.search(str(scripts[name]))
        if found and project.has(found[1]):
            source = (project.root / found[1]).read_bytes()
            if all(word in source for word in (b"child_process", b"playwright", b"process.argv")):
                return ["node", found[1]]
    return []
