"""From an import specifier to a file, and back."""

import os
import posixpath
import re
from functools import cache, cached_property, partial
from pathlib import Path

from migrator.codemod.imports.entry_points import (
    exported_files,
    mapped,
    split_specifier,
    wildcard,
    workspace_packages,
)
from migrator.codemod.imports.tsconfig import TSCONFIG_NAMES, Aliases, read_tsconfig
from migrator.project.checkout import Project
from migrator.project.packages import manifest, package_dir
from migrator.project.paths import real, repository_top, upwards

_PLAYWRIGHT = ("playwright", "@playwright/")
_LOOKUP_ORDER = (".js", ".ts", ".jsx", ".tsx", ".cjs", ".mjs", ".cts", ".mts")


class Resolver:
    """Turns an import specifier into a project file, as Playwright's loader does."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._entries: dict[tuple[str, str], str | None] = {}
        self._aliases: dict[str, Aliases] = {}
        self._tsconfig = cache(partial(read_tsconfig, project))
        self._around = upwards(project.root)[1:] if repository_top(project.root) else []

    def resolve(self, importer: str, specifier: str) -> str | None:
        key = (posixpath.dirname(importer), specifier)
        if key not in self._resolved:
            self._resolved[key] = self._first(self._bases(*key))
        return self._resolved[key]

    def package_name(self, importer: str, specifier: str) -> str:
        """The specifier itself, unless it is a `#` import that stands for a package."""
        targets = self._subpath_import(posixpath.dirname(importer), specifier)[1]
        return targets[0] if targets and not targets[0].startswith(".") else specifier

    def package_entry(self, importer: str, specifier: str) -> str | None:
        """The entry file of a workspace package, or of an installed package that depends on Playwright."""
        key = (posixpath.dirname(importer), self.package_name(importer, specifier))
        if key not in self._entries:
            self._entries[key] = None if specifier.startswith((".", "/")) else self._entry(*key)
        return self._entries[key]

    def _entry(self, folder: str, specifier: str) -> str | None:
        name, subpath = split_specifier(specifier)
        if not name or ":" in name:
            return None
        package = package_dir(self.project.root / folder, name) or self._workspace.get(name)
        if package is None:
            return None
        content, base = manifest(package), self._name(real(package))
        needs = [
            each for key, table in content.items() if key.endswith("ependencies") for each in table or ()
        ]
        if (
            is_installed(base)
            and "playwright" not in name
            and not any(each.startswith(_PLAYWRIGHT) for each in needs)
        ):
            return None
        return self._first([posixpath.join(base, file) for file in exported_files(package, subpath)])

    @cached_property
    def _workspace(self) -> dict[str, Path]:
        return workspace_packages(self.project.root)

    def _subpath_import(self, folder: str, specifier: str) -> tuple[str, list[str]]:
        """The folder of the nearest package.json, and what its `imports` give."""
        folders = self._upwards(folder) if specifier.startswith("#") else []
        owner = next((at for at in folders if self.project.has(posixpath.join(at, "package.json"))), None)
        if owner is None:
            return "", []
        return owner, mapped(manifest(self.project.root / owner).get("imports"), specifier)

    def _bases(self, folder: str, specifier: str) -> list[str]:
        if specifier.startswith("."):
            return [posixpath.join(folder, specifier)]
        bases = []
        for pattern, targets in self.aliases(folder):
            if (middle := wildcard(pattern, specifier)) is not None:
                bases += [target.replace("*", middle) for target in targets]
        owner, targets = self._subpath_import(folder, specifier)
        return bases + [posixpath.join(owner, target) for target in targets if target.startswith(".")]

    def _first(self, bases: list[str]) -> str | None:
        return next((file for base in bases if (file := self._file_at(posixpath.normpath(base)))), None)

    def _file_at(self, base: str) -> str | None:
        stem = re.sub(r"\.[cm]?jsx?$", "", base)
        prefixes = dict.fromkeys((stem, base, f"{base}/index"))
        names = [base, *(prefix + suffix for prefix in prefixes for suffix in _LOOKUP_ORDER)]
        root = os.fspath(self.project.root)
        # Most of these do not exist, and pathlib takes several times as long to say so.
        return next((name for name in names if os.path.isfile(os.path.join(root, name))), None)

    def aliases(self, folder: str) -> Aliases:
        """`paths` and `baseUrl` of the nearest tsconfig, the most specific first."""
        if folder not in self._aliases:
            names = (posixpath.join(at, name) for at in self._upwards(folder) for name in TSCONFIG_NAMES)
            config = next((name for name in names if self.project.has(name)), None)
            found = self._tsconfig(config).aliases if config and not is_installed(folder) else []
            self._aliases[folder] = sorted(found, key=lambda alias: -len(alias[0].partition("*")[0]))
        return self._aliases[folder]

    def _upwards(self, folder: str) -> list[str]:
        """The folder and its parents, up to the top of the repository."""
        start = self.project.root / folder
        inside = [at for at in (start, *start.parents) if at.is_relative_to(self.project.root)]
        return [self._name(at) for at in (*inside, *self._around)]

    def _name(self, path: Path) -> str:
        name = Path(os.path.relpath(path, self.project.root)).as_posix()
        return "" if name == "." else name


def relative_specifier(importer: str, file: str) -> str:
    """The relative specifier with which `importer` would import a project file."""
    bare = re.sub(r"(/index)?\.(ts|tsx|js|jsx)$", "", file)
    relative = posixpath.relpath(f"/{bare}", f"/{posixpath.dirname(importer)}")
    return relative if relative.startswith("../") else f"./{relative}"


def is_installed(path: str) -> bool:
    return "node_modules" in path.split("/")
