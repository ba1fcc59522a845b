"""Which files Playwright takes for specs: testDir, testMatch and testIgnore, over all its projects."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.git import Git
from migrator.project.paths import SCRIPT_SUFFIXES, real, relative, repository_top
from migrator.readers.builtins import ROOT, project_path
from migrator.readers.playwright_config import read_playwright_config
from migrator.readers.specs import Reader
from migrator.readers.values import UNDEFINED, Arr, Obj, Regex, Value

_SPEC_NAME = re.compile(r"\.(spec|test)\.[cm]?[jt]sx?$", re.IGNORECASE)
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*&#%`^+<=>|~$"
_DEFAULT_MATCH = (_SPEC_NAME,)
Patterns = tuple[str | re.Pattern[str], ...]


@dataclass(frozen=True)
class _Selection:
    """One Playwright project's. `folder` is root-relative and ends in a slash; empty for the root."""

    folder: str
    match: Patterns
    ignore: Patterns

    def accepts_name(self, path: str) -> bool:
        return _matches(self.match, path) and not _matches(self.ignore, path)


class SuiteFiles:
    """A setting that is known only at run time counts as Playwright's default."""

    def __init__(self, project: Project) -> None:
        self.root = project.root
        try:
            config = read_playwright_config(Reader(project))
            settings = [config.value.props | each.props for each in config.projects or [Obj({})]]
        except InputError:
            settings = [{}]  # The planner reports it.
        self._selections = {self._selection(each) for each in settings}
        # Playwright heeds .gitignore unless it is given a testDir.
        self._heeds_gitignore = all(
            each.get("respectGitIgnore", "testDir" not in each) is True for each in settings
        )

    @property
    def folders(self) -> set[str]:
        return {selection.folder for selection in self._selections}

    def covers(self, folder: str) -> bool:
        """Whether a path is in or above a testDir."""
        folder = "" if folder == "." else f"{folder}/"
        return any(folder.startswith(each) or each.startswith(folder) for each in self.folders)

    def among(self, paths: Iterable[str]) -> list[str]:
        """The specs among root-relative paths. One outside every testDir goes by its name alone."""
        specs = [path for path in paths if path.endswith(SCRIPT_SUFFIXES) and self._selects(path)]
        if not (specs and self._heeds_gitignore and repository_top(self.root)):
            return specs
        try:
            # A project that its enclosing repository ignores as a whole has no .gitignore to heed there.
            ignored = Git(self.root).ignored([".", *specs])
        except InputError:
            return specs
        return specs if "." in ignored else [spec for spec in specs if spec not in ignored]

    def only_others_run(self, spec: str, own: dict[str, Value]) -> bool:
        """Whether some project runs the spec, but not the one with the settings `own`."""
        running = {s for s in self._selections if spec.startswith(s.folder) and s.accepts_name(spec)}
        return bool(running) and self._selection(own) not in running

    def _selects(self, path: str) -> bool:
        own = [each for each in self._selections if path.startswith(each.folder)] or self._selections
        return any(each.accepts_name(path) for each in own)

    def _selection(self, settings: dict[str, Value]) -> _Selection:
        folder = relative(self.root, real(self.root / (project_path(settings.get("testDir")) or "")))
        return _Selection(
            "" if folder in (None, ".") else f"{folder}/",
            _patterns(settings.get("testMatch", UNDEFINED), _DEFAULT_MATCH),
            _patterns(settings.get("testIgnore", UNDEFINED), ()),
        )


def _patterns(value: Value, default: Patterns) -> Patterns:
    patterns: list[str | re.Pattern[str]] = []
    for item in value.items if isinstance(value, Arr) else [value]:
        if isinstance(item, str):
            patterns.append(item if item.startswith("**/") else f"**/{item.removeprefix(f'{ROOT}/')}")
        elif isinstance(item, Regex) and (pattern := _compiled(item)):
            patterns.append(pattern)
        else:
            patterns += default
    return tuple(patterns)


def _compiled(regex: Regex) -> re.Pattern[str] | None:
    try:
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", regex.source), re.I if "i" in regex.flags else 0)
    except re.error:
        return None


def _matches(patterns: Patterns, path: str) -> bool:
    return any(_glob(each, path) if isinstance(each, str) else each.search(f"/{path}") for each in patterns)


def _glob(pattern: str, path: str) -> bool:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.EXTGLOB | glob.BRACE | glob.DOTGLOB | glob.IGNORECASE | glob.FORCEUNIX
    return glob.globmatch(path, pattern, flags=flags)


def loading_order(path: str) -> list[tuple[list[int], str]]:
    """Playwright sorts each folder with `localeCompare`: punctuation, digits, letters, and case last."""
    return [
        ([_PUNCTUATION.find(c) if c in _PUNCTUATION else ord(c) + 100 for c in part.lower()], part.swapcase())
        for part in path.split("/")
    ]
