"""Where a project keeps its Playwright configuration."""

import os
import posixpath
from itertools import pairwise
from pathlib import Path

from migrator.project.packages import manifest

# In the order in which Playwright looks.
PLAYWRIGHT_CONFIGS = tuple(f"playwright.config.{end}" for end in ("ts", "js", "mts", "mjs", "cts", "cjs"))
_DEEPEST = 3


def playwright_config_file(root: Path) -> str:
    """The config at the root, else the one a script names, else the single nearest below. Empty if none."""
    if found := _config_at(root, ".") or next(
        filter(None, (_config_at(root, at) for at in _named(root))), ""
    ):
        return found
    folders = ["."]
    for _ in range(_DEEPEST):
        folders = [f"{folder}/{name}" for folder in folders for name in _subfolders(root / folder)]
        if configs := [config for folder in folders if (config := _config_at(root, folder))]:
            return configs[0] if len(configs) == 1 else ""
    return ""


def _config_at(root: Path, place: str) -> str:
    names = (place, *(f"{place}/{name}" for name in PLAYWRIGHT_CONFIGS))
    return next((posixpath.normpath(name) for name in names if os.path.isfile(root / name)), "")


def _named(root: Path) -> list[str]:
    commands = (
        str(each).partition("playwright test")[2] for each in manifest(root).get("scripts", {}).values()
    )
    words = (pairwise(each.partition("&&")[0].replace("=", " ").split()) for each in commands)
    named = [value.strip("'\"") for pairs in words for flag, value in pairs if flag in ("-c", "--config")]
    return [name for name in named if ".migrated." not in name]


def _subfolders(folder: Path) -> list[str]:
    names = next(os.walk(folder), ("", [], []))[1]
    return [name for name in names if name != "node_modules" and not name.startswith(".")]


def server_setting(root: Path) -> tuple[str, int]:
    """The config file, and the line that sets the tests' server, or 0."""
    file = playwright_config_file(root)
    lines = (root / file).read_bytes().splitlines() if file else []
    named = (n for key in (b"webServer:", b"baseURL") for n, line in enumerate(lines, 1) if key in line)
    return file, next(named, 0)


def config_arguments(root: Path) -> list[str]:
    """For `playwright test`, run at the root."""
    file = playwright_config_file(root)
    return [f"--config={file}"] if file and file not in PLAYWRIGHT_CONFIGS else []
