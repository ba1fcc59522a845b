"""`migrate doctor`: why a checkout cannot run migrated tests, and the remedy."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from migrator.codemod.install import install
from migrator.codemod.install.required_packages import misfit, peers, uses_runtime
from migrator.codemod.install.support_upgrade import leftovers
from migrator.codemod.profiles import profile_for
from migrator.codemod.profiles.base import Profile
from migrator.codemod.profiles.checks import check_dependencies
from migrator.model import DoctorCheck
from migrator.playwright import toolchain
from migrator.project import packages
from migrator.project.checkout import Project
from migrator.runtime.package import NAME, manifest


def diagnose(project: Project) -> list[DoctorCheck]:
    root, profile = project.root, profile_for(project)
    if not project.has("package.json"):
        remedy = "Run this command in the project's folder, or name the folder with --root."
        return [DoctorCheck(False, f"{root} has no package.json", remedy)]
    return [
        _node(root),
        check_dependencies(root),
        _vitest(root),
        *_packages(profile),
        *_runtime(profile),
        *profile.diagnose(),
    ]


def _node(root: Path) -> DoctorCheck:
    from nodesemver import satisfies  # type: ignore[import-untyped]

    node = toolchain.find_node(root)
    if node is None:
        return DoctorCheck(False, "Node is not on PATH", "Install Node.js.")
    for name, package in (
        ("package.json", root),
        ("vitest", packages.package_dir(root, "vitest")),
    ):
        engines = packages.manifest(package).get("engines") if package else None
        wanted = engines.get("node") if isinstance(engines, dict) else None
        if isinstance(wanted, str) and not satisfies(node.version.partition("-")[0], wanted, loose=True):
            message = f"Node is {node.version}, but {name} asks for {wanted}"
            return DoctorCheck(False, message, f"Put Node {wanted} first on PATH.")
    return DoctorCheck(True, f"Node {node.version}")


def _vitest(root: Path) -> DoctorCheck:
    version = packages.installed_version(root, "vitest")
    if version and toolchain.is_supported_vitest(version):
        return DoctorCheck(True, f"vitest {version}")
    if version:
        message = f"vitest is {version}, but {toolchain.oldest_vitest()} or later is needed"
        return DoctorCheck(False, message, _add(root, ["vitest@latest"]))
    return DoctorCheck(False, "vitest is not installed", _add(root, ["vitest"]))


def _packages(profile: Profile) -> Iterator[DoctorCheck]:
    root = profile.project.root
    names = [name for name in peers(profile) if name != "vitest"]
    versions = {name: packages.installed_version(root, name) for name in names}
    if missing := [name for name, version in versions.items() if not version]:
        is_declared = set(missing) <= set(packages.dependencies(root))
        remedy = _add(root, missing) if is_declared else f"Run `{install.COMMAND}`."
        yield DoctorCheck(False, f"The DOM target needs {', '.join(missing)}", remedy)
    elif names:
        yield DoctorCheck(True, f"The DOM target has {', '.join(names)}")
    for name, version in versions.items():
        if version and (problem := misfit(name, version)):
            yield DoctorCheck(
                False, f"For migrated tests, {problem}; the project has {version}", "Change the version."
            )


def _runtime(profile: Profile) -> Iterator[DoctorCheck]:
    project, remedy = profile.project, f"Run `{install.COMMAND}`."
    version, own = packages.installed_version(project.root, NAME), manifest()["version"]
    match install.state(project):
        case "current":
            yield DoctorCheck(True, f"The runtime is {version}, which matches this tool")
        case "older":
            which = "another build of that version" if version == own else own
            yield DoctorCheck(
                False, f"The runtime is older than this tool: {version}, against {which}", remedy
            )
        case "newer":
            yield DoctorCheck(
                False, f"The runtime is {version}, newer than this tool's {own}", "Upgrade migrate."
            )
        case "missing":
            yield DoctorCheck(False, f"{NAME} is not installed, or its tarball is gone", remedy)
        case "undeclared" if uses_runtime(profile):
            yield DoctorCheck(False, f"DOM tests need the runtime, {NAME}", remedy)
    if peers(profile) and leftovers(profile):
        yield DoctorCheck(False, f"{profile.support_dir} contains files of an earlier runtime", remedy)


def _add(root: Path, names: Sequence[str]) -> str:
    if set(names) <= set(packages.dependencies(root)):
        return f"Run `{packages.package_manager(root)} install`."
    return f"Run `{packages.package_manager(root)} add -D {' '.join(names)}`."
