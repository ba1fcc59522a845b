"""`migrate doctor`: what keeps a checkout from running migrated tests, and the remedy."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from migrator.planning.dom.backend import DomBackend
from migrator.profiles import profile_for
from migrator.profiles.base import Finding, Profile
from migrator.profiles.checks import check_dependencies
from migrator.project import packages
from migrator.project.checkout import Project
from migrator.report.style import Style, count, one_line
from migrator.runners import toolchain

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
    for name, package in (("package.json", root), ("vitest", packages.package_dir(root, "vitest"))):
        engines = packages.manifest(package).get("engines") if package else None
        wanted = engines.get("node") if isinstance(engines, dict) else None
        if isinstance(wanted, str) and not satisfies(node.version.partition("-")[0], wanted, loose=True):
            message = f"Node is {node.version}, but {name} asks for {wanted}"
            return Finding(False, message, f"Put Node {wanted} first on PATH.")
    return Finding(True, f"Node {node.version}")


def _vitest(root: Path) -> Finding:
    version = packages.installed_version(root, "vitest")
    if version and toolchain.is_supported_vitest(version):
        return Finding(True, f"vitest {version}")
    if version:
        message = f"vitest is {version}, but {toolchain.OLDEST_VITEST} or later is needed"
        return Finding(False, message, _add(root, ["vitest@latest"]))
    return Finding(False, "vitest is not installed", _add(root, ["vitest"]))


def _dom_packages(profile: Profile) -> list[str]:
    backends = profile.backends(profile.context())
    return [
        name for backend in backends if isinstance(backend, DomBackend) for name in backend.dev_dependencies
    ]


def _generated_imports(root: Path, names: Sequence[str]) -> Iterator[Finding]:
    if missing := [name for name in names if not packages.package_dir(root, name)]:
        yield Finding(False, f"The DOM target needs {', '.join(missing)}", _add(root, missing))
    elif names:
        yield Finding(True, f"The DOM target has {', '.join(names)}")


def _add(root: Path, names: Sequence[str]) -> str:
    if set(names) <= set(packages.dependencies(root)):
        return f"Run `{packages.package_manager(root)} install`."
    return f"Run `{packages.package_manager(root)} add -D {' '.join(names)}`."
