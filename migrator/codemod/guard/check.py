"""`migrate guard`: the violations in a revision."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from migrator.codemod.guard import revisions
from migrator.codemod.guard.imports import Boundary
from migrator.codemod.guard.revisions import Revision, Touch
from migrator.codemod.output.protection import Protection
from migrator.codemod.profiles import profile_for
from migrator.model import Problem
from migrator.project.checkout import Project
from migrator.project.git import Git
from migrator.project.paths import real

ADVICE = "Migrations must not change the harness: report a gap instead (`migrate gaps`)."


def violations(project: Project, *, staged: bool, base: str | None, paths: Sequence[str]) -> list[Problem]:
    """By default, checks the uncommitted changes."""
    if paths:
        revision = revisions.named(project.root, paths)
    else:
        git = Git.at(project.root, "to find what changed; name the paths instead")
        if base is not None:
            revision = revisions.branch(git, base)
        else:
            revision = revisions.staged(git) if staged else revisions.uncommitted(git)
    return _check(project, revision)


def _check(project: Project, revision: Revision) -> list[Problem]:
    profile = profile_for(project)
    protections = [Protection(project.root, project.config.protected)]
    support, output = {project.root / profile.support_dir}, {project.root / profile.output_dir}
    for folder, text in dict.fromkeys(revision.configs):
        settings = _settings(text)
        if isinstance(patterns := settings.get("protected"), list):
            protections.append(Protection(folder, map(str, patterns)))
        for key, folders in (("support_dir", support), ("output_dir", output)):
            if isinstance(settings.get(key), str) and settings[key]:
                folders.add(real(folder / settings[key]))
    problems = {problem.file: problem for problem in _touched(project.root, revision.touches, protections)}
    imports = Boundary(project, protections, support, output).crossings(revision)
    return sorted({*problems.values(), *imports}, key=lambda p: (p.file, p.line, p.message))


def _settings(text: bytes) -> dict[str, Any]:
    # Not validated: an earlier version of the file may have keys that no longer exist.
    try:
        return tomllib.loads(text.decode("utf-8-sig"))
    except ValueError:
        return {}


def _touched(root: Path, touches: list[Touch], protections: list[Protection]) -> Iterator[Problem]:
    for touch in touches:
        routes = [touch.path, *([touch.path.parent / touch.link] if touch.link else [])]
        hits = (
            protection.root / name
            for route in routes
            for protection in protections
            if (name := protection.reached_by(route))
        )
        if (hit := next(hits, None)) is None:
            continue
        name, harness_file = (Path(os.path.relpath(path, root)).as_posix() for path in (touch.path, hit))
        what = "a harness file" if name == harness_file else f"a path to the harness file {harness_file}"
        yield Problem(name, 0, f"{what}{touch.how and ', ' + touch.how}. {ADVICE}")
