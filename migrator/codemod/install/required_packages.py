"""The packages that a project must add to run migrated tests, and the versions that conflict."""

import re
from dataclasses import dataclass

from nodesemver import satisfies, valid_range  # type: ignore[import-untyped]

from migrator.codemod.profiles.base import Profile
from migrator.playwright import toolchain
from migrator.project.checkout import Project
from migrator.project.packages import (
    dependencies,
    installed_version,
    package_manager,
)
from migrator.project.paths import upwards
from migrator.runtime import package

_WHY = {
    "vitest": "runs the migrated tests",
    "@playwright/test": "supplies the tests' selectors and roles",
}


@dataclass(frozen=True)
class RequiredPackages:
    # As arguments of the package manager.
    additions: list[str]
    # The project's own packages whose versions do not fit. The team must change them.
    conflicts: list[str]
    # Node tests do not need the runtime.
    with_runtime: bool


def peers(profile: Profile) -> list[str]:
    """The packages that migrated tests need from this project; none if it has no target."""
    backends = profile.backends(profile.context())
    return list(dict.fromkeys(name for backend in backends for name in backend.peers()))


def uses_runtime(profile: Profile) -> bool:
    """Also true if the runtime is merely installed, so that it is kept up to date."""
    has_dom = any(backend.target == "dom" for backend in profile.backends(profile.context()))
    return has_dom or package.NAME in dependencies(profile.project.root)


def misfit(name: str, version: str) -> str:
    """Why this version of a peer dependency is unsuitable; empty if it is suitable."""
    wanted = package.ranges().get(name, "*")
    # Only a peer range binds the package manager. For other ranges, a newer version is merely untested.
    if name in package.manifest()["rangesWhereUsed"]:
        wanted = f">={package.oldest_major(name)}"
    if satisfies(version.partition("-")[0], wanted, loose=True):
        return ""
    why = _WHY.get(name, "provides the tests' DOM")
    return f"{name} {why}, and must be {wanted}"


def needs(profile: Profile) -> RequiredPackages:
    project = profile.project
    own = dependencies(project.root)
    # In a workspace, the packages of its root count too.
    in_reach = {name for folder in upwards(project.root) for name in dependencies(folder)}
    additions, conflicts = [], []
    for name in peers(profile):
        version = _version(project, name)
        problem = version and misfit(name, version)
        if problem and name in own:
            conflicts.append(f"{problem}; the project has {own[name]}")
        elif problem or name not in in_reach:
            # Given a range, a package manager would take the newest in place of the installed one.
            additions.append(f"{name}@{_to_add(project, name) if problem or not version else version}")
    return RequiredPackages(additions, conflicts, uses_runtime(profile))


def manager_major(project: Project) -> int:
    """The major version of the package manager that runs in this folder; 0 if none runs."""
    said = toolchain.ask(project.root, package_manager(project.root), "--version") or ""
    found = re.search(r"^(\d+)\.", said, re.MULTILINE)
    return int(found[1]) if found else 0


def _version(project: Project, name: str) -> str:
    """The installed version, or else a version in the declared range. Empty if neither is known."""
    if installed := installed_version(project.root, name):
        return installed
    versions = dependencies(project.root).get(name, "")
    lowest = re.search(r"(\d+)(\.\d+)?(\.\d+)?", versions)
    if not lowest or not valid_range(versions, loose=True):
        return ""
    guesses = (f"{lowest[1]}.999.0", f"{lowest[1]}{lowest[2] or '.0'}{lowest[3] or '.0'}")
    return next((guess for guess in guesses if satisfies(guess, versions, loose=True)), "")


def _to_add(project: Project, name: str) -> str:
    """The major version that the runtime is developed with, which supports the same Node versions."""
    vite = _version(project, "vite")
    # vitest 4 needs Vite 6, and Yarn 1 cannot link it beside a second Vite.
    is_yarn_1 = name == "vitest" and package_manager(project.root) == "yarn" and manager_major(project) == 1
    if is_yarn_1 or (name == "vitest" and vite and satisfies(vite, "<6", loose=True)):
        return "3"
    major = re.search(r"\d+", package.manifest()["devDependencies"].get(name, ""))
    return major[0] if major else "latest"
