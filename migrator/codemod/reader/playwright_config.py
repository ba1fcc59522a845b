"""The one reader of playwright.config, as far as it is constant, and the paths of Playwright's snapshots."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from migrator.codemod.reader.builtins import ROOT, project_path
from migrator.codemod.reader.project_filters import Selection
from migrator.codemod.reader.values import UNDEFINED, UNKNOWN, Arr, NotConstant, Obj, Ref, Unknown, Value
from migrator.project.checkout import Project
from migrator.project.playwright_config_path import playwright_config_file

_DEFAULT_TEMPLATE = (
    "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{-projectName}{-snapshotSuffix}{ext}"
)
_DEFAULT_ARIA_TEMPLATE = "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{ext}"
_UNSAFE = re.compile(r"[\x00-\x2C\x2E-\x2F\x3A-\x40\x5B-\x60\x7B-\x7F]+")
# When one of these tokens is empty, the character before it is dropped too.
_OPTIONAL_TOKENS = ("projectName", "snapshotSuffix", "ext")


@dataclass(frozen=True)
class PlaywrightConfig:
    root: Path
    # Empty when the project has none.
    path: str
    value: Obj
    projects: list[Obj]
    # The project whose settings count: the first that is not another project's set-up or teardown.
    project: Obj

    @property
    def folder(self) -> str:
        """The base of the config's relative paths."""
        return posixpath.dirname(self.path)

    def selection(self, settings: Mapping[str, Value]) -> Selection:
        return Selection(self.root, self.folder, settings)

    @cached_property
    def selections(self) -> dict[Obj, Selection]:
        """Each project's selection, starting with `project`."""
        projects = (self.project, *self.projects)
        return {each: self.selection(self.value.props | each.props) for each in projects}

    @cached_property
    def _running(self) -> dict[str, list[Obj]]:
        return {}

    def projects_for(self, spec: str, words: Sequence[str] | None = None) -> list[Obj]:
        """The projects that run a spec, or the test with these titles and tags. All if none runs the spec."""
        if spec not in self._running:
            self._running[spec] = [each for each, chosen in self.selections.items() if chosen.runs(spec)]
        found = self._running[spec] or [*self.selections]
        if words is None:
            return found
        return [each for each in found if self.selections[each].greps(self.grep_words(spec, words))]

    def grep_words(self, spec: str, words: Sequence[str]) -> list[str]:
        """What `grep` searches, after the project's name."""
        top = project_path(self.value.props.get("testDir"), self.folder)
        file = posixpath.relpath(f"/{spec}", f"/{self.folder if top is None else top}")
        return [file, *texts_of(self.value.props.get("tag")), *words]

    def get(self, *keys: str, project: Obj | None = None) -> Value:
        """A setting such as ("use", "baseURL"): the project's, or else the top level's. Only `use` merges."""
        for current in (project or self.project, self.value):
            found = own = _property(current, keys[0])
            for key in keys[1:]:
                found = _property(found, key)
            if (found if keys[0] == "use" else own) is not UNDEFINED:
                return found
        return UNDEFINED

    @property
    def test_dir(self) -> str:
        given = project_path(self.get("testDir"), self.folder)
        return self.folder if given is None else given

    def snapshot_path(self, spec: str, name: str, extension: str, titles: Sequence[str] = ()) -> str:
        """Where Playwright on Linux keeps the snapshot `name` + `extension` of the test with `titles`."""
        project = self.projects_for(spec)[0]

        def setting(*keys: str) -> str:
            value = self.get(*keys, project=project)
            if not (isinstance(value, str) or value is UNDEFINED):
                raise NotConstant(f"`{keys[-1]}` of {self.path}")
            return value if isinstance(value, str) else ""

        is_aria = extension == ".aria.yml"
        template = (
            (is_aria and setting("expect", "toMatchAriaSnapshot", "pathTemplate"))
            or setting("snapshotPathTemplate")
            or (_DEFAULT_ARIA_TEMPLATE if is_aria else _DEFAULT_TEMPLATE)
        )
        test_dir = posixpath.join(ROOT, self.folder, setting("testDir"))
        within = posixpath.relpath(f"{ROOT}/{spec}", test_dir)
        tokens: dict[str, Callable[[], str]] = {
            "testDir": lambda: test_dir,
            "snapshotDir": lambda: posixpath.join(ROOT, self.folder, setting("snapshotDir") or test_dir),
            "testFileDir": lambda: posixpath.dirname(within),
            "testFileName": lambda: posixpath.basename(within),
            "testFileBaseName": lambda: posixpath.splitext(posixpath.basename(within))[0],
            "testFilePath": lambda: within,
            **({"testName": lambda: _file_name(" ".join(titles))} if titles else {}),
            "projectName": lambda: sanitize(setting("name")),
            "platform": lambda: "linux",
            "snapshotSuffix": lambda: "linux",
            "arg": lambda: name,
            "ext": lambda: extension,
        }

        def fill(match: re.Match[str]) -> str:
            mark, token = ("", match[1]) if match[1] in tokens else (match[1][0], match[1][1:])
            if token not in tokens:
                raise NotConstant(f"the token {match[0]} in the snapshot path of {self.path}")
            value = tokens[token]()
            return mark + value if value or token not in _OPTIONAL_TOKENS else ""

        return project_path(re.sub(r"\{([^{}]+)\}", fill, template), self.folder) or ""


def _property(owner: Value, key: str) -> Value:
    """Unknown if a spread of a run-time value may set the key."""
    if not isinstance(owner, Obj):
        return UNKNOWN if _may_give(owner, key) else UNDEFINED
    for name, value in reversed(owner.props.items()):
        if name == key:
            return value
        if name.startswith("...") and key not in owner.props and _may_give(value, key):
            return UNKNOWN
    return UNDEFINED


def _may_give(value: Value, key: str) -> bool:
    if isinstance(value, Unknown):
        return not value.sources or any(_may_give(each, key) for each in value.sources)
    if isinstance(value, Ref):
        return not value.path.startswith(("process.env.", "playwright.devices"))
    return isinstance(value, Obj) and _property(value, key) is not UNDEFINED


def texts_of(value: Value) -> list[str]:
    """A setting that is one string or several."""
    return [each for each in (value.items if isinstance(value, Arr) else [value]) if isinstance(each, str)]


def sanitize(name: str) -> str:
    return _UNSAFE.sub("-", name)


def _file_name(title: str) -> str:
    """As in Playwright, a hash replaces the middle of a long title. JavaScript counts in UTF-16."""
    units = title.encode("utf-16-le", "surrogatepass")
    if len(units) > 200:
        start, end = (part.decode("utf-16-le", "replace") for part in (units[:92], units[-94:]))
        title = f"{start}-{hashlib.sha1(title.encode(errors='replace')).hexdigest()[:5]}-{end}"
    return sanitize(title)


def anonymous_name(titles: tuple[str, ...], index: int) -> str:
    """The name of a test's index-th unnamed snapshot."""
    return _file_name(" ".join((*titles, str(index))))


def split_name(name: str) -> tuple[str, str]:
    """A given snapshot name as its sanitised stem and its extension."""
    stem, extension = posixpath.splitext(name)
    return sanitize(stem), extension


class _Evaluator(Protocol):
    project: Project

    def value_of(self, path: str) -> Value: ...


def read_playwright_config(reader: _Evaluator) -> PlaywrightConfig:
    root = reader.project.root
    path = playwright_config_file(root)
    config = _defined(reader.value_of(path) if path else Obj({}))
    listed = config.props.get("projects")
    projects = [_defined(each) for each in (listed.items if isinstance(listed, Arr) else [])]
    projects = [each for each in projects if each.props.keys() != {"...0"}]
    served = [each for each in projects if each.props.get("name") not in serving(projects)]
    chosen = sorted(served, key=lambda each: each.props.get("default") is False)
    return PlaywrightConfig(root, path, config, projects, (*chosen, *projects, Obj({}))[0])


def serving(projects: Sequence[Obj]) -> list[str]:
    keys = ("dependencies", "teardown")
    return [name for each in projects for key in keys for name in texts_of(each.props.get(key))]


def _defined(value: Value) -> Obj:
    """To Playwright, a setting that is `undefined` is not given."""
    if not isinstance(value, Obj):
        return Obj({"...0": value}, open=True)
    return Obj({key: each for key, each in value.props.items() if each is not UNDEFINED}, value.open)
