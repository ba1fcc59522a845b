"""playwright.config, as far as it is constant, and the names that Playwright gives its snapshots."""

import hashlib
import posixpath
import re
from dataclasses import dataclass

from migrator.project.paths import SCRIPT_SUFFIXES
from migrator.readers.builtins import project_path
from migrator.readers.specs import Reader
from migrator.readers.values import UNDEFINED, Arr, Obj, Value

_DEFAULT_TEMPLATE = (
    "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{-projectName}{-snapshotSuffix}{ext}"
)
_DEFAULT_ARIA_TEMPLATE = "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{ext}"
_UNSAFE = re.compile(r"[\x00-\x2C\x2E-\x2F\x3A-\x40\x5B-\x60\x7B-\x7F]+")


@dataclass(frozen=True)
class PlaywrightConfig:
    # Empty when the project has none.
    path: str
    value: Obj
    # The project whose settings count: the first that is not another's set-up.
    project: Obj

    @property
    def projects(self) -> list[Obj]:
        return _objects(self.value.props.get("projects"))

    def get(self, *keys: str) -> Value:
        """A setting such as ("use", "baseURL"): the project's, or else the top level's."""
        for current in (self.project, self.value):
            found: Value = current
            for key in keys:
                found = found.props.get(key, UNDEFINED) if isinstance(found, Obj) else UNDEFINED
            if found is not UNDEFINED:
                return found
        return UNDEFINED

    @property
    def test_dir(self) -> str:
        return project_path(self.get("testDir")) or ""

    def snapshot_path(self, spec: str, name: str, extension: str) -> str:
        """Where Playwright on Linux keeps the snapshot `name` + `extension` of a spec."""
        is_aria = extension == ".aria.yml"
        templates = [self.get("expect", "toMatchAriaSnapshot", "pathTemplate")] if is_aria else []
        templates += [
            self.get("snapshotPathTemplate"),
            _DEFAULT_ARIA_TEMPLATE if is_aria else _DEFAULT_TEMPLATE,
        ]
        template = next(each for each in templates if isinstance(each, str))
        within = posixpath.relpath(f"/{spec}", f"/{self.test_dir}")
        project_name = self.project.props.get("name")
        tokens = {
            "testDir": self.test_dir or ".",
            "snapshotDir": project_path(self.get("snapshotDir")) or self.test_dir or ".",
            "testFileDir": posixpath.dirname(within),
            "testFileName": posixpath.basename(within),
            "testFilePath": within,
            "projectName": sanitize(project_name) if isinstance(project_name, str) else "",
            "platform": "linux",
            "snapshotSuffix": "linux",
            "arg": name,
            "ext": extension,
        }

        def fill(match: re.Match[str]) -> str:
            return match[1] + tokens[match[2]] if tokens[match[2]] else ""

        return project_path(re.sub(rf"\{{(.??)({'|'.join(tokens)})\}}", fill, template)) or ""


def sanitize(name: str) -> str:
    return _UNSAFE.sub("-", name)


def anonymous_name(titles: tuple[str, ...], index: int) -> str:
    """The name of a test's index-th unnamed snapshot. A long one has its middle replaced by a hash."""
    name = " ".join((*titles, str(index)))
    if len(name) > 100:
        name = f"{name[:46]}-{hashlib.sha1(name.encode()).hexdigest()[:5]}-{name[-47:]}"
    return sanitize(name)


def split_name(name: str) -> tuple[str, str]:
    """A given snapshot name as its sanitised stem and its extension."""
    stem, extension = posixpath.splitext(name)
    return sanitize(stem), extension


def _objects(value: Value) -> list[Obj]:
    return [item for item in value.items if isinstance(item, Obj)] if isinstance(value, Arr) else []


def read_playwright_config(reader: Reader) -> PlaywrightConfig:
    names = (f"playwright.config{suffix}" for suffix in SCRIPT_SUFFIXES)
    path = next((name for name in names if reader.project.has(name)), "")
    value = reader.value_of(path) if path else None
    config = value if isinstance(value, Obj) else Obj({})
    projects = _objects(config.props.get("projects"))
    lists = (project.props.get("dependencies") for project in projects)
    setups = {name for listed in lists if isinstance(listed, Arr) for name in listed.items}
    chosen = next((project for project in projects if project.props.get("name") not in setups), Obj({}))
    return PlaywrightConfig(path, config, chosen)
