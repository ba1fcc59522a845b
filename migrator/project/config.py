"""migrate.toml: its keys, and how it is loaded. docs/reference.md describes each key."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path, PureWindowsPath

from migrator.errors import InputError
from migrator.project import toml_validation
from migrator.project.atomic_files import read_utf8
from migrator.project.toml_validation import BadValue, Check, Key, mapping_of, one_of, spell, table, typed

CONFIG_NAME = "migrate.toml"
CONFIG_VERSION = 1


@dataclass(frozen=True)
class HarnessConfig:
    """`[harness]`: the code that surrounds each test of a team's own harness."""

    preamble: str = ""
    # The Playwright fixture that provides the page object.
    fixture: str = ""
    setup: str = ""
    teardown: str = ""


@dataclass(frozen=True)
class CallMapping:
    """An entry of `[calls]`: what a page-object call becomes."""

    to: str = ""
    # The option keys that the call may be given.
    options: tuple[str, ...] = ()
    # "exact" or "projected" when the call is an assertion; empty when it is an action.
    assertion: str = ""
    note: str = ""
    # The ids of the checks in the method that `to` replaces.
    accounts_for: tuple[str, ...] | None = None


@dataclass(frozen=True)
class TargetSetting:
    """An entry of `[targets]`."""

    # As written in migrate.toml.
    key: str
    spec: str
    # The title of a test or a block, after the titles of its enclosing blocks. Empty for the whole spec.
    title: str
    # "node", "dom" or "auto".
    target: str
    line: int = 0


@dataclass(frozen=True)
class Config:
    version: int = CONFIG_VERSION
    # "chat-flow" or "harness"; empty to detect it. Earlier releases also wrote "spa" and "web".
    profile: str = ""
    output_dir: str = ""
    support_dir: str = ""
    # Gitignore-style patterns, added to those that are always protected.
    protected: tuple[str, ...] = ()
    # The project's own glue module for each target ("node", "dom"), in place of the generated one.
    glue: Mapping[str, str] = field(default_factory=dict)
    rule_modules: tuple[str, ...] = ()
    # The ids of checks, in any mapped method or replaced fixture, that the harness covers.
    accounts_for: tuple[str, ...] = ()
    # A folder whose templates replace the built-in ones of the same name.
    templates: str = ""
    # Whether prune keeps a test whose proof is "none".
    require_proof: bool = True
    # What a web app runs in place of `playwright test`.
    playwright_command: tuple[str, ...] = ()
    harness: HarnessConfig = HarnessConfig()
    # By dotted call, such as "app.login".
    calls: Mapping[str, CallMapping] = field(default_factory=dict)
    targets: tuple[TargetSetting, ...] = ()


def _version(value: object, key: Key) -> int:
    if typed(int, value, key) != CONFIG_VERSION:
        raise BadValue(key, f"version {value} is unknown; this release reads version {CONFIG_VERSION}")
    return CONFIG_VERSION


def _path(value: object, key: Key) -> str:
    given = typed(str, value, key)
    if not given or "\0" in given:
        raise BadValue(key, f"`{spell(key)}` must be a path, relative to the project root")
    path = posixpath.normpath(given.replace("\\", "/"))
    if PureWindowsPath(path).anchor or path.split("/")[0] == "..":
        raise BadValue(key, f'`{spell(key)}` must be a relative path inside the project, not "{given}"')
    return path


def _call(value: object, key: Key) -> CallMapping:
    if not re.fullmatch(r"(?!\d)[\w$]+(\.(?!\d)[\w$]+)*", key[-1]):
        raise BadValue(key, f'`{spell(key)}` must name a call, such as "app.login"')
    if isinstance(value, str):
        return CallMapping(value)
    if not isinstance(value, dict):
        raise BadValue(key, f"`{spell(key)}` must be a string of code, or a table with the key `to`")
    known = [each.name for each in fields(CallMapping)]
    if value and "to" not in value and not any(toml_validation.nearest(name, known) for name in value):
        # TOML reads a bare app.login as the key login of a table app.
        quoted = f'"{key[-1]}.{next(iter(value))}"'
        raise BadValue(key, f"`{spell(key)}` has no `to`; a dotted call needs quotes, as in {quoted}")
    mapping = table(CallMapping, value, key, assertion=one_of("exact", "projected"))
    if "to" not in value:
        raise BadValue(key, f"`{spell(key)}` needs the key `to`")
    if mapping.assertion == "projected" and not mapping.note.strip():
        raise BadValue(key, f"`{spell(key)}` is projected, so it needs a `note` on what is not checked")
    return mapping


def _target(value: object, key: Key) -> TargetSetting:
    if isinstance(value, dict):
        example = '"e2e/cart.spec.ts > group > title" = "dom"'
        raise BadValue(key, f"`{spell(key)}` is a table; write each entry as one key in quotes: {example}")
    spec, separator, title = key[-1].partition(" > ")
    if separator and not title:
        raise BadValue(key, f"`{spell(key)}` needs a title after `>`")
    return TargetSetting(key[-1], _path(spec, key), title, one_of("node", "dom", "auto")(value, key))


def _targets(value: object, key: Key) -> tuple[TargetSetting, ...]:
    found: dict[tuple[str, str], TargetSetting] = {}
    for each in mapping_of(_target)(value, key).values():
        if (first := found.setdefault((each.spec, each.title), each)) is not each:
            raise BadValue((*key, each.key), f'`{spell((*key, each.key))}` duplicates "{first.key}"')
    return tuple(found.values())


_CHECKS: dict[str, Check] = {
    "profile": one_of("chat-flow", "harness", "spa", "web"),
    "output_dir": _path,
    "support_dir": _path,
    "glue": mapping_of(_path, ("node", "dom")),
    "rule_modules": lambda value, key: tuple(_path(each, key) for each in typed(tuple[str, ...], value, key)),
    "templates": _path,
    "harness": partial(table, HarnessConfig),
    "calls": mapping_of(_call),
    "targets": _targets,
}
# The tables of 0.1.0's and 0.2.0's web apps. Nothing reads them, but the file must open to be upgraded.
_RETIRED = ("spa", "web")


def parse_config(text: str) -> Config:
    source = text.removeprefix("\ufeff")
    try:
        data = tomllib.loads(source)
        # Check the version first, since a newer file would otherwise fail on its unknown keys.
        _version(data.get("version", CONFIG_VERSION), ("version",))
        config = table(Config, {key: data[key] for key in data if key not in _RETIRED}, (), **_CHECKS)
        lines = toml_validation.lines_of_keys(source, "targets") if config.targets else {}
        return replace(config, targets=tuple(replace(t, line=lines.get(t.key, 0)) for t in config.targets))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else source.rstrip().count("\n") + 1
        raise InputError(f"not valid TOML: {error}", CONFIG_NAME, line) from error
    except BadValue as error:
        raise InputError(error.message, CONFIG_NAME, toml_validation.line_of(source, error.key)) from error


def _paths(config: Config) -> Iterator[tuple[Key, str]]:
    yield ("output_dir",), config.output_dir
    yield ("support_dir",), config.support_dir
    yield ("templates",), config.templates
    yield from ((("glue", target), path) for target, path in config.glue.items())
    yield from ((("rule_modules",), path) for path in config.rule_modules)


def load_config(root: Path) -> Config:
    file = root / CONFIG_NAME
    if not file.is_file():
        return Config()
    source = read_utf8(file, CONFIG_NAME)
    config = parse_config(source)
    for key, path in _paths(config):
        if not (root / path).resolve().is_relative_to(root.resolve()):
            message = f'`{spell(key)}` must stay inside the project, but "{path}" links outside it'
            raise InputError(message, CONFIG_NAME, toml_validation.line_of(source, key))
    return config
