"""The files that a package specifier or a `#` import may name, by Node's rules."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.project.packages import manifest
from migrator.project.paths import upwards

_CONDITIONS = ("node", "import", "require", "module-sync", "default")


def split_specifier(specifier: str) -> tuple[str, str]:
    """A package's name, and the path within it as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def exported_files(package: Path, subpath: str) -> list[str]:
    """Candidate files, relative to the package, best first. An extension may be missing."""
    content = manifest(package)
    exports = content.get("exports")
    if exports is None:
        return [*_targets(content.get("main")), "index"] if subpath == "." else [subpath]
    is_map = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    return mapped(exports if is_map else {".": exports}, subpath)


def mapped(table: Any, specifier: str) -> list[str]:
    """The targets of the most specific key of an `exports` or `imports` table."""
    if not isinstance(table, dict):
        return []
    if specifier in table:
        return list(_targets(table[specifier]))
    for key in sorted(table, key=lambda key: (-key.find("*"), -len(key))):
        if (middle := wildcard(key, specifier)) is not None:
            return [target.replace("*", middle) for target in _targets(table[key])]
    return []


def wildcard(pattern: str, specifier: str) -> str | None:
    """What the pattern's `*` stands for, if it matches."""
    head, star, tail = pattern.partition("*")
    if star and specifier.startswith(head) and specifier[len(head) :].endswith(tail):
        return specifier[len(head) : len(specifier) - len(tail)]
    return "" if specifier == pattern else None


def _targets(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict):
        yield from _targets([value for condition, value in entry.items() if condition in _CONDITIONS])
    elif isinstance(entry, list):
        for each in entry:
            yield from _targets(each)


def workspace_packages(start: Path) -> dict[str, Path]:
    """The packages of the workspace around a folder, by name. They need not be installed."""
    top, patterns = next(((at, found) for at in upwards(start) if (found := _members(at))), (start, []))
    if not patterns:
        return {}
    globs = [f"{each.rstrip('/').replace('!./', '!').removeprefix('./')}/package.json" for each in patterns]
    folders = ((top / file).parent for file in _glob(top, globs))
    return {name: folder for folder in folders if isinstance(name := manifest(folder).get("name"), str)}


def _members(folder: Path) -> list[str]:
    listed = manifest(folder).get("workspaces")
    if (file := folder / "pnpm-workspace.yaml").is_file():
        import yaml

        try:
            listed = yaml.safe_load(file.read_bytes())
        except yaml.YAMLError as error:
            row = getattr(getattr(error, "problem_mark", None), "line", -1) + 1
            raise InputError("not valid YAML", os.path.relpath(file), row) from error
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    return [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []


def _glob(top: Path, patterns: list[str]) -> list[str]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.NEGATE | glob.BRACE
    return sorted(glob.glob([*patterns, "!**/node_modules/**"], flags=flags, root_dir=top))
