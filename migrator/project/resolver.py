"""From an import specifier to a file, and back. The one reader of tsconfig."""

import posixpath
import re

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_json
from migrator.project.paths import SCRIPT_SUFFIXES


class Resolver:
    """Turns an import specifier into a project file, as Playwright's loader does."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._aliases: dict[str, list[tuple[str, list[str]]]] = {}

    def resolve(self, importer: str, specifier: str) -> str | None:
        key = (posixpath.dirname(importer), specifier)
        if key not in self._resolved:
            found = (file for base in self._bases(*key) if (file := self._file_at(posixpath.normpath(base))))
            self._resolved[key] = next(found, None)
        return self._resolved[key]

    def _bases(self, folder: str, specifier: str) -> list[str]:
        if specifier.startswith("."):
            return [posixpath.join(folder, specifier)]
        bases = []
        for pattern, targets in self.aliases(folder):
            head, star, tail = pattern.partition("*")
            if specifier == pattern or (star and specifier.startswith(head) and specifier.endswith(tail)):
                middle = specifier[len(head) : len(specifier) - len(tail)]
                bases += [target.replace("*", middle) for target in targets]
        return bases

    def _file_at(self, base: str) -> str | None:
        stem = re.sub(r"\.[cm]?jsx?$", "", base)
        names = [base, *(prefix + suffix for prefix in (stem, f"{base}/index") for suffix in SCRIPT_SUFFIXES)]
        try:
            return next((name for name in names if (self.project.root / name).is_file()), None)
        except (OSError, ValueError):
            return None

    def aliases(self, folder: str) -> list[tuple[str, list[str]]]:
        """`paths` and `baseUrl` of the nearest tsconfig, as patterns and their root-relative targets."""
        if folder not in self._aliases:
            names = (posixpath.join(folder, name) for name in ("tsconfig.json", "jsconfig.json"))
            config = next((name for name in names if self.project.has(name)), None)
            if config:
                found = self._aliases_in(config, set())
            else:
                found = self.aliases(posixpath.dirname(folder)) if folder else []
            self._aliases[folder] = sorted(found, key=lambda alias: -len(alias[0].partition("*")[0]))
        return self._aliases[folder]

    def _aliases_in(self, config: str, seen: set[str]) -> list[tuple[str, list[str]]]:
        if config in seen or not (self.project.root / config).is_file():
            return []
        seen.add(config)
        folder, data = posixpath.dirname(config), read_json(self.project, config)
        try:
            options = data.get("compilerOptions", {})
            base = posixpath.join(folder, options.get("baseUrl", "."))
            found = [
                (pattern, [posixpath.normpath(posixpath.join(base, target)) for target in targets])
                for pattern, targets in options.get("paths", {}).items()
            ]
            if "baseUrl" in options:
                found.append(("*", [posixpath.normpath(posixpath.join(base, "*"))]))
            parents = data.get("extends", [])
            related = [parents] if isinstance(parents, str) else list(parents)
            related += [reference["path"] for reference in data.get("references", [])]
            others = [posixpath.normpath(posixpath.join(folder, other)) for other in related]
        except (AttributeError, TypeError, KeyError) as error:
            raise InputError("not a valid TypeScript configuration", config) from error
        for other in others:
            found += self._aliases_in(other if other.endswith(".json") else f"{other}.json", seen)
        return found


def relative_specifier(importer: str, file: str) -> str:
    """How `importer` names a project file."""
    bare = re.sub(r"(/index)?\.(ts|tsx|js|jsx)$", "", file)
    relative = posixpath.relpath(f"/{bare}", f"/{posixpath.dirname(importer)}")
    return relative if relative.startswith("../") else f"./{relative}"
