"""package.json, and the package manager that a project uses."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.paths import upwards

LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
LAUNCHERS = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}


def manifest(folder: Path) -> dict[str, Any]:
    """The folder's package.json; empty if it has none."""
    file = folder / "package.json"
    if not file.is_file():
        return {}
    try:
        content = json.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        message = f"not valid JSON: {getattr(error, 'msg', error)}"
        raise InputError(message, os.path.relpath(file), getattr(error, "lineno", 0)) from error
    tables = ("dependencies", "devDependencies", "scripts")
    if not isinstance(content, dict) or not all(isinstance(content.get(key, {}), dict) for key in tables):
        raise InputError(f"must be an object, as must its {', '.join(tables)}", os.path.relpath(file))
    return content


def dependencies(folder: Path) -> dict[str, str]:
    """Each declared dependency of either kind, with its version range."""
    content = manifest(folder)
    both = content.get("dependencies", {}) | content.get("devDependencies", {})
    return {name: str(versions) for name, versions in both.items()}


def package_dir(folder: Path, name: str) -> Path | None:
    """Where Node finds a package from `folder`: in its node_modules, or in one further up."""
    candidates = (parent / "node_modules" / name for parent in (folder, *folder.parents))
    return next((path for path in candidates if (path / "package.json").is_file()), None)


def installed_version(folder: Path, name: str) -> str | None:
    package = package_dir(folder, name)
    return str(manifest(package).get("version", "0")) if package else None


def package_manager(folder: Path) -> str:
    named = str(manifest(folder).get("packageManager", "")).partition("@")[0]
    return named if named in LOCK_FILES.values() else _by_lock_file(folder)


def launcher(folder: Path) -> str:
    """The words that run an installed package's program."""
    return LAUNCHERS[package_manager(folder)]


def shown_command(project: Project) -> str:
    """What the team types to run Playwright."""
    return shlex.join(project.config.playwright_command) or f"{launcher(project.root)} playwright test"


def _by_lock_file(folder: Path) -> str:
    found = (tool for at in upwards(folder) for lock, tool in LOCK_FILES.items() if (at / lock).exists())
    return next(found, "npm")
