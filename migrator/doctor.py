"""`migrate doctor`: what keeps a checkout from running migrated tests, and the remedy."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from migrator.planning.backend import Context
from migrator.planning.dom.backend import DomBackend
from migrator.profiles import profile_for
from migrator.profiles.base import Finding, Profile
from migrator.project.checkout import Project
from migrator.project.config import Config
from migrator.project.packages import package_manager
from migrator.report.style import Style, count, one_line
from migrator.verify import toolchain

SCHEMA = 1


def diagnose(project: Project) -> list[Finding]:
    root, profile = project.root, profile_for(project)
    if not project.has("package.json"):
        remedy = "Run this in the project's folder, or name it with --root."
        return [Finding(False, f"{root} has no package.json", remedy)]
    return [
        _node(root),
        check_dependencies(root),
        _vitest(root),
        *_generated_imports(root, _dom_packages(profile)),
        *profile.diagnose(),
    ]


def check_dependencies(root: Path, folder: str = "") -> Finding:
    """Whether all that a package.json asks for is installed."""
    package = root / folder
    subject = f"The dependencies of {folder}" if folder else "The project's dependencies"
    missing = [name for name in toolchain.dependencies(package) if not toolchain.package_dir(package, name)]
    if not missing:
        return Finding(True, f"{subject} are installed")
    names = ", ".join(missing[:5]) + (f" and {len(missing) - 5} more" if len(missing) > 5 else "")
    where = f" in {folder}" if folder else ""
    message = f"{subject} are missing from node_modules: {names}"
    return Finding(False, message, f"Run `{_package_manager(package)} install`{where}.")


def render(findings: Sequence[Finding], format: str, *, color: bool = False) -> str:
    problems = sum(not finding.ok for finding in findings)
    if format == "json":
        document = {"schema": SCHEMA, "findings": [asdict(f) for f in findings], "ok": not problems}
        return json.dumps(document, indent=2) + "\n"
    style = Style(color=color)
    lines = []
    for finding in findings:
        mark = style.paint("ok  ", "green") if finding.ok else style.paint("FAIL", "red", bold=True)
        lines.append(f"{mark}  {one_line(finding.message)}")
        if finding.remedy:
            lines.append(f"      {one_line(finding.remedy)}")
    verdict = f"{count(problems, 'problem')} found." if problems else "The checkout can run migrated tests."
    return "\n".join([*lines, "", verdict, ""])


def _node(root: Path) -> Finding:
    from nodesemver import satisfies  # type: ignore[import-untyped]

    node = toolchain.find_node(root)
    if node is None:
        return Finding(False, "Node is not on PATH", "Install Node.js.")
    for name, package in (("package.json", root), ("vitest", toolchain.package_dir(root, "vitest"))):
        engines = toolchain.manifest(package).get("engines") if package else None
        wanted = engines.get("node") if isinstance(engines, dict) else None
        if isinstance(wanted, str) and not satisfies(node.version.partition("-")[0], wanted, loose=True):
            message = f"Node is {node.version}, but {name} asks for {wanted}"
            return Finding(False, message, f"Put Node {wanted} first on PATH.")
    return Finding(True, f"Node {node.version}")


def _vitest(root: Path) -> Finding:
    version = toolchain.installed_version(root, "vitest")
    if version and toolchain.is_supported_vitest(version):
        return Finding(True, f"vitest {version}")
    if version:
        message = f"vitest is {version}, but {toolchain.OLDEST_VITEST} or later is needed"
        return Finding(False, message, _add(root, ["vitest@latest"]))
    return Finding(False, "vitest is not installed", _add(root, ["vitest"]))


def _dom_packages(profile: Profile) -> list[str]:
    backends = profile.backends(Context(profile))
    return [
        name for backend in backends if isinstance(backend, DomBackend) for name in backend.dev_dependencies
    ]


def _generated_imports(root: Path, packages: Sequence[str]) -> Iterator[Finding]:
    if missing := [name for name in packages if not toolchain.package_dir(root, name)]:
        yield Finding(False, f"The DOM target needs {', '.join(missing)}", _add(root, missing))
    elif packages:
        yield Finding(True, f"The DOM target has {', '.join(packages)}")


def _add(root: Path, packages: Sequence[str]) -> str:
    if set(packages) <= set(toolchain.dependencies(root)):
        return f"Run `{_package_manager(root)} install`."
    return f"Run `{_package_manager(root)} add -D {' '.join(packages)}`."


def _package_manager(folder: Path) -> str:
    return package_manager(Project(folder, Config()))
