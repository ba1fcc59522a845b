"""Which files Playwright treats as specs, across all its projects."""

from collections.abc import Iterable, Mapping

from migrator.codemod.reader.exclusion import Exclusion
from migrator.codemod.reader.playwright_config import PlaywrightConfig
from migrator.codemod.reader.specs import Reader
from migrator.codemod.reader.values import Obj, Value
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.paths import SCRIPT_SUFFIXES

_PUNCTUATION = " _-,;:!?.'\"()[]{}@*&#%`^+<=>|~$"


def _config_of(project: Project) -> PlaywrightConfig:
    try:
        return Reader(project).playwright
    except InputError:
        # The planner reports the error.
        return PlaywrightConfig(project.root, "", Obj({}), [], Obj({}))


def exclusion_of(project: Project) -> Exclusion:
    return Exclusion(_config_of(project), project.listed_tests)


class SuiteFiles:
    def __init__(self, project: Project) -> None:
        self._config = _config_of(project)
        self._selections = list(self._config.selections.values())
        self.folders = {selection.folder for selection in self._selections}

    def covers(self, folder: str) -> bool:
        """Whether a path is in or above a testDir."""
        folder = "" if folder == "." else f"{folder}/"
        return any(folder.startswith(each) or each.startswith(folder) for each in self.folders)

    def among(self, paths: Iterable[str]) -> list[str]:
        """The specs among root-relative paths. Outside every testDir, only a file's name counts."""
        return [path for path in paths if path.endswith(SCRIPT_SUFFIXES) and self._selects(path)]

    def only_others_run(self, spec: str, own: Mapping[str, Value]) -> bool:
        """Whether some project runs the spec, but not the project with the settings `own`."""
        return any(each.runs(spec) for each in self._selections) and not self._config.selection(own).runs(
            spec
        )

    def _selects(self, path: str) -> bool:
        if path.startswith(tuple(self.folders)):
            return any(each.runs(path) for each in self._selections)
        return any(each.accepts_name(path) for each in self._selections)


def loading_order(path: str) -> list[tuple[list[int], str]]:
    """Playwright sorts each folder with `localeCompare`: punctuation, digits, letters, and case last."""
    return [
        ([_PUNCTUATION.find(c) if c in _PUNCTUATION else ord(c) + 100 for c in part.lower()], part.swapcase())
        for part in path.split("/")
    ]
