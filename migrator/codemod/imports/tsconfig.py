"""The one reader of tsconfig.json and jsconfig.json."""

import os
import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from migrator.codemod.imports.entry_points import split_specifier
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_json
from migrator.project.packages import package_dir

TSCONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
Aliases = list[tuple[str, list[str]]]


@dataclass(frozen=True)
class TsConfig:
    """A tsconfig merged with the configs that it extends. Folders are root-relative."""

    base_url: str | None = None
    # `paths`, and the folder of the file that gives them.
    paths: tuple[str, dict[str, list[str]]] | None = None
    # None when the config lists no files, and so includes all.
    include: list[str] | None = None
    references: tuple["TsConfig", ...] = ()
    target: str = ""
    use_define_for_class_fields: bool | None = None

    @property
    def assigns_fields(self) -> bool:
        """True if class fields are assigned, not defined. As in Playwright, the first setting wins."""
        for each in (self, *self.references):
            if each.use_define_for_class_fields is not None:
                return not each.use_define_for_class_fields
            if each.target:
                return re.fullmatch(r"es(\d|201\d|202[01])", each.target) is not None
        return False

    @property
    def aliases(self) -> Aliases:
        """Patterns and their root-relative targets: this config's, then those of its references."""
        folder, paths = self.paths or ("", {})
        base = folder if self.base_url is None else self.base_url
        own = [(pattern, [_joined(base, each) for each in targets]) for pattern, targets in paths.items()]
        if self.base_url is not None:
            own.append(("*", [_joined(base, "*")]))
        return own + [alias for other in self.references for alias in other.aliases]


def read_tsconfig(project: Project, path: str, above: tuple[str, ...] = ()) -> TsConfig:
    if path in above or not (project.root / path).is_file():
        return TsConfig()
    folder, data, config = posixpath.dirname(path), read_json(project, path), TsConfig()

    def other(name: str) -> TsConfig:
        return read_tsconfig(project, _named(project, folder, name), (*above, path))

    try:
        parents, options = data.get("extends") or [], data.get("compilerOptions") or {}
        for parent in map(other, [parents] if isinstance(parents, str) else parents):
            given: dict[str, Any] = {key: each for key, each in vars(parent).items() if each or each is False}
            config = replace(config, **given)
        if "baseUrl" in options:
            config = replace(config, base_url=_joined(folder, options["baseUrl"]))
        if "paths" in options:
            config = replace(config, paths=(folder, options["paths"] or {}))
        if "target" in options:
            config = replace(config, target=str(options["target"] or "").lower())
        if "useDefineForClassFields" in options:
            config = replace(config, use_define_for_class_fields=options["useDefineForClassFields"])
        if "include" in data or "files" in data:
            config = replace(config, include=[str(each) for each in data.get("include") or []])
        references = (other(each["path"]) for each in data.get("references") or [])
        config = replace(config, references=(*config.references, *references))
        config.aliases  # noqa: B018 - a target that is no path fails here, where its file is known
    except (AttributeError, TypeError, KeyError) as error:
        raise InputError("not a valid TypeScript configuration", path) from error
    return config


def _named(project: Project, folder: str, name: str) -> str:
    """What `extends` or a reference names: a file or a folder, here or in a package."""
    bases = [_joined(folder, name)]
    package, subpath = split_specifier(name)
    if not name.startswith(".") and (installed := package_dir(project.root / folder, package)):
        bases.append(_joined(Path(os.path.relpath(installed, project.root)).as_posix(), subpath))
    names = [_joined(base + ending) for base in bases for ending in ("", ".json", "/tsconfig.json")]
    return next((each for each in names if (project.root / each).is_file()), names[0])


def _joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))
