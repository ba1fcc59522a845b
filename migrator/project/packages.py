"""package.json, and the package manager that a project uses."""

from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.paths import upwards
from migrator.reader.modules import read_json

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}


def read_manifest(project: Project, path: str = "package.json") -> dict[str, Any]:
    """Empty when there is no such file."""
    content = read_json(project, path) if project.has(path) else {}
    tables = ("dependencies", "devDependencies", "scripts")
    if not isinstance(content, dict) or not all(isinstance(content.get(key, {}), dict) for key in tables):
        raise InputError(f"must be an object, as must its {', '.join(tables)}", path)
    return content


def declared(manifest: dict[str, Any]) -> dict[str, str]:
    """Each dependency of either kind, with its version range."""
    both = manifest.get("dependencies", {}) | manifest.get("devDependencies", {})
    return {name: str(versions) for name, versions in both.items()}


def package_manager(project: Project) -> str:
    named = str(read_manifest(project).get("packageManager", "")).partition("@")[0]
    return named if named in _LOCK_FILES.values() else _by_lock_file(project.root)


def _by_lock_file(folder: Path) -> str:
    found = (tool for at in upwards(folder) for lock, tool in _LOCK_FILES.items() if (at / lock).exists())
    return next(found, "npm")
