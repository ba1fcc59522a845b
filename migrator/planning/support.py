"""The thin files through which tests reach the runtime, and its copy for a project without the package."""

import posixpath
import re
from collections.abc import Iterable

from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.packages import (
    dependencies,
)
from migrator.runtime import package
from migrator.syntax.literals import literal

COPY_FOLDER = "runtime"
_ENTRY_IN_COPY = re.compile(rf'from "[./]+/{COPY_FOLDER}/([\w-]+)\.mjs"')
_COPY_HEAD = f"""\
// Built code of {package.NAME}. `migrate init --install` replaces this folder with that package.
// @ts-nocheck
// biome-ignore-all lint: built code
/* eslint-disable */
"""


def has_package(project: Project) -> bool:
    return package.NAME in dependencies(project.root)


def thin_file(project: Project, path: str, depth: int, entry: str, code: str) -> OutputFile:
    """Tests import these paths, so a new runtime never has to change a test."""
    in_copy = f"{'../' * depth or './'}{COPY_FOLDER}/{entry}.mjs"
    specifier = f"{package.NAME}/{entry}" if has_package(project) else in_copy
    return OutputFile(path, code.replace("{}", literal(specifier)) + "\n")


def copy_for(folder: str, support: Iterable[OutputFile]) -> list[OutputFile]:
    """The built files that this support code imports. None, where it imports the package."""
    entries = {entry for file in support for entry in _ENTRY_IN_COPY.findall(file.content)}
    return [
        OutputFile(
            posixpath.join(folder, COPY_FOLDER, name),
            _COPY_HEAD + text.partition("\n//# sourceMappingURL=")[0],
        )
        for name, text in sorted(package.built_files(entries).items())
    ]


def imported_by(copy: Iterable[OutputFile]) -> list[str]:
    """The package's dependencies, which a project with a copy has to provide itself."""
    code = "".join(file.content for file in copy)
    names = package.manifest()["dependencies"] if code else ()
    return [name for name in names if re.search(rf'(from |import\()"{re.escape(name)}["/]', code)]
