"""Which files and tests one Playwright project runs. A run-time setting counts as its default."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from migrator.codemod.reader.builtins import ROOT, project_path
from migrator.codemod.reader.values import UNDEFINED, Arr, Regex, Value
from migrator.project.paths import real, relative

_SPEC_NAME = re.compile(r"\.(spec|test)\.[cm]?[jt]sx?$", re.IGNORECASE)
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
Patterns = list[str | re.Pattern[str]]


@dataclass(frozen=True, eq=False)
class Selection:
    root: Path
    # The folder of the configuration, and the project's settings over those of the top level.
    base: str
    settings: Mapping[str, Value]
    _rules: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def folder(self) -> str:
        """The testDir, root-relative and ending in a slash; empty for the root."""
        given = project_path(self.settings.get("testDir"), self.base)
        folder = relative(self.root, real(self.root / (self.base if given is None else given)))
        return "" if folder in (None, ".") else f"{folder}/"

    def runs(self, path: str) -> bool:
        if not (path.startswith(self.folder) and self.accepts_name(path)):
            return False
        return self.settings.get("respectGitIgnore", "testDir" not in self.settings) is not True or not (
            self._is_ignored(path.removeprefix(self.folder).split("/"))
        )

    def accepts_name(self, path: str) -> bool:
        file = (self.root / path).as_posix()
        return _matches(self._file_patterns[0], file) and not _matches(self._file_patterns[1], file)

    @cached_property
    def _file_patterns(self) -> tuple[Patterns, Patterns]:
        return self._patterns("testMatch", [_SPEC_NAME]), self._patterns("testIgnore", [])

    @cached_property
    def _greps(self) -> tuple[Patterns, Patterns]:
        return self._patterns("grep", [re.compile("")]), self._patterns("grepInvert", [])

    def greps(self, words: list[str]) -> bool:
        """Whether `grep` and `grepInvert` let a test run. `words` are its file, titles and tags."""
        name = self.settings.get("name")
        title = " ".join([name if isinstance(name, str) else "", *words])
        return _matches(self._greps[0], title) and not _matches(self._greps[1], title)

    def _patterns(self, key: str, default: Patterns) -> Patterns:
        value = self.settings.get(key)
        patterns: Patterns = []
        for item in value.items if isinstance(value, Arr) else [value]:
            if isinstance(item, str):
                patterns.append(f"**/{item.removeprefix('**/').removeprefix(f'{ROOT}/')}")
            elif isinstance(item, Regex) and (pattern := _compiled(item)):
                patterns.append(pattern)
            else:
                patterns += default
        return patterns

    def _is_ignored(self, parts: list[str]) -> bool:
        """Playwright does not ask git: it reads the .gitignore files in and below its testDir, as globs."""
        rules: list[tuple[int, str]] = []
        ignored = False
        for depth in range(len(parts)):
            rules += [(depth, rule) for rule in self._rules_in("/".join(parts[:depth]))]
            is_folder, reopened = depth < len(parts) - 1, False
            for start, rule in rules:
                pattern, keeps = rule.removeprefix("!"), rule.startswith("!")
                name = "/".join(parts[start : depth + 1]) if "/" in pattern else parts[depth]
                if (is_folder or not pattern.endswith("/")) and _glob(pattern.strip("/"), name, exact=True):
                    ignored = not keeps
                reopened |= keeps and "/" in pattern
            if ignored and not reopened:
                return True
        return ignored

    def _rules_in(self, folder: str) -> list[str]:
        if folder not in self._rules:
            file = self.root / self.folder / folder / ".gitignore"
            lines = file.read_text("utf-8-sig", "replace").split("\n") if file.is_file() else []
            self._rules[folder] = [rule for line in lines if (rule := line.strip()) and rule[0] != "#"]
        return self._rules[folder]


def is_exact(setting: Value) -> bool:
    """Whether `Selection` can apply the setting exactly as Playwright does."""
    if isinstance(setting, Arr):
        return not setting.open and all(map(is_exact, setting.items))
    if isinstance(setting, Regex):
        return _compiled(setting) is not None
    return setting is UNDEFINED or isinstance(setting, str | bool)


def _compiled(regex: Regex) -> re.Pattern[str] | None:
    flags = sum(flag for letter, flag in _FLAGS.items() if letter in regex.flags)
    try:
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", regex.source), flags)
    except re.error:
        return None


def _matches(patterns: Patterns, text: str) -> bool:
    return any(
        _glob(each, text.lstrip("/")) if isinstance(each, str) else each.search(text) for each in patterns
    )


def _glob(pattern: str, path: str, *, exact: bool = False) -> bool:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.EXTGLOB | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
    return glob.globmatch(path, pattern, flags=flags | (glob.CASE if exact else glob.IGNORECASE))
