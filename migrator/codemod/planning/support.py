"""The files that migrated tests import: helpers for node tests, and runtime re-exports for DOM tests."""

import posixpath
from dataclasses import dataclass
from functools import cache

from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.tree import Source
from migrator.codemod.syntax.tree_shaking import exports
from migrator.model import OutputFile
from migrator.runtime import package

_INTERNAL = {f"matchers/{name}.ts" for name in ("asymmetric", "call-site", "equality", "polling")}
_INDEX_HEAD = "/** The helpers that migrated tests use. `migrate` adds and removes them as needed. */\n\n"


@dataclass(frozen=True, slots=True)
class HelperFile(OutputFile):
    """A helper module, planned in full. Only the declarations that tests use are written."""


def thin_file(path: str, entry: str, code: str) -> OutputFile:
    """Tests import these paths, so a new runtime never has to change a test."""
    return OutputFile(path, code.replace("{}", literal(f"{package.NAME}/{entry}")) + "\n")


@cache
def helper_sources(*folders: str) -> dict[str, str]:
    """The modules in these folders of runtime/src, and the matchers, by their names in the support folder."""
    own = {name: text for folder in folders for name, text in package.sources(folder).items()}
    return own | {f"matchers/{name}": text for name, text in package.sources("matchers").items()}


def helper_files(index: str, sources: dict[str, str]) -> list[HelperFile]:
    """The helper modules, and an `index` beside them that re-exports all their names."""
    lines = []
    for name in sorted(sources.keys() - _INTERNAL):
        names = sorted(exports(Source(name, sources[name])).items())
        listed = ", ".join(f"type {each}" if is_type else each for each, is_type in names)
        lines += (
            [f"export {{ {listed} }} from {literal('./' + name.removesuffix('.ts'))};\n"] if names else []
        )
    folder = posixpath.dirname(index)
    files = (HelperFile(posixpath.join(folder, name), text) for name, text in sources.items())
    return [HelperFile(index, _INDEX_HEAD + "".join(lines)), *files]
