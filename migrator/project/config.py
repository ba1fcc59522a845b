"""migrate.toml: its keys, and how it is loaded. docs/configuration.md describes each key."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from migrator.errors import InputError
from migrator.project import schema
from migrator.project.schema import BadValue, Check, Key, list_of, mapping_of, one_of, spell, table, text

CONFIG_NAME = "migrate.toml"
CONFIG_VERSION = 1


@dataclass(frozen=True)
class HarnessConfig:
    """`[harness]`: the code that surrounds each test of a team's own harness."""

    preamble: str = ""
    # The Playwright fixture that holds the page object.
    fixture: str = ""
    setup: str = ""
    teardown: str = ""


@dataclass(frozen=True)
class CallMapping:
    """An entry of `[calls]`: what a page-object call becomes."""

    to: str
    # The option keys that the call may be given.
    options: tuple[str, ...] = ()
    # "exact" or "projected" when the call is an assertion; empty when it is an action.
    assertion: str = ""
    note: str = ""
    # The ids of the checks in the method that `to` has an answer for.
    accounts_for: tuple[str, ...] | None = None


@dataclass(frozen=True)
class TargetSetting:
    """An entry of `[targets]`."""

    # As it is written.
    key: str
    spec: str
    # Of a test or a block, after those of the blocks around it. Empty for the whole spec.
    title: str
    # "node", "dom" or "auto".
    target: str
    line: int = 0


@dataclass(frozen=True)
class SpaConfig:
    """`[spa]` or `[web]`. What is left empty is read from the Playwright and Vite configs."""

    environment: str = ""
    vite_config: str = ""
    mode: str = ""
    playwright_project: tuple[str, ...] = ()
    base_url: str = ""
    # Origins on this machine that may be sent the requests that no route answers.
    backends: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    # Vite plugins whose dev-server hook may run, such as one that serves a mock API.
    server_plugins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Config:
    version: int = CONFIG_VERSION
    # "chat-flow", "spa", "web" or "harness"; empty to detect it from the checkout.
    profile: str = ""
    output_dir: str = ""
    support_dir: str = ""
    # Gitignore-style patterns, added to those that are always protected.
    protected: tuple[str, ...] = ()
    # The project's own glue module for each target ("node", "dom"), in place of the generated one.
    glue: Mapping[str, str] = field(default_factory=dict)
    rule_modules: tuple[str, ...] = ()
    # The ids of checks, in any mapped method or replaced fixture, that the harness has an answer for.
    accounts_for: tuple[str, ...] = ()
    # A folder whose templates replace the built-in ones of the same name.
    templates: str = ""
    # Whether prune keeps a test whose proof is "none".
    require_proof: bool = True
    # What the project runs in place of `playwright test`, with the same arguments.
    playwright_command: tuple[str, ...] = ()
    harness: HarnessConfig = HarnessConfig()
    # By dotted call, such as "app.login".
    calls: Mapping[str, CallMapping] = field(default_factory=dict)
    targets: tuple[TargetSetting, ...] = ()
    spa: SpaConfig = field(default_factory=SpaConfig)
    web: SpaConfig = field(default_factory=SpaConfig)

    @property
    def pages(self) -> SpaConfig:
        """The table of the profile that loads the app's pages."""
        return self.web if self.profile == "web" else self.spa


def _version(value: object, key: Key) -> int:
    if schema.typed(int)(value, key) != CONFIG_VERSION:
        raise BadValue(key, f"version {value} is unknown; this release reads version {CONFIG_VERSION}")
    return CONFIG_VERSION


def _path(value: object, key: Key) -> str:
    given = text(value, key)
    if not given or "\0" in given:
        raise BadValue(key, f"`{spell(key)}` must be a path, relative to the project root")
    path = posixpath.normpath(given.replace("\\", "/"))
    if PureWindowsPath(path).anchor or path.split("/")[0] == "..":
        raise BadValue(key, f'`{spell(key)}` must be a relative path inside the project, not "{given}"')
    return path


def _url(value: object, key: Key) -> str:
    url = text(value, key)
    if not re.fullmatch(r"https?://[^\s/]+(/\S*)?", url):
        raise BadValue(key, f'`{spell(key)}` must be a URL such as "http://localhost:5173", not "{url}"')
    return url


def _loopback_origin(value: object, key: Key) -> str:
    url = text(value, key)
    if not re.fullmatch(r"https?://(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?/?", url):
        example = '"http://localhost:3000"'
        raise BadValue(key, f'`{spell(key)}` takes origins on this machine, such as {example}, not "{url}"')
    return url.rstrip("/")


_CALL_KEYS: dict[str, Check[Any]] = {
    "to": text,
    "options": list_of(text),
    "assertion": one_of("exact", "projected"),
    "note": text,
    "accounts_for": list_of(text),
}


def _call(value: object, key: Key) -> CallMapping:
    if not re.fullmatch(r"(?!\d)[\w$]+(\.(?!\d)[\w$]+)*", key[-1]):
        raise BadValue(key, f'`{spell(key)}` must name a call, such as "app.login"')
    if isinstance(value, str):
        return CallMapping(value)
    if not isinstance(value, dict):
        raise BadValue(key, f"`{spell(key)}` must be a string of code, or a table with the key `to`")
    if value and "to" not in value and not any(schema.nearest(name, _CALL_KEYS) for name in value):
        # TOML reads a bare app.login as the key login of a table app.
        quoted = f'"{key[-1]}.{next(iter(value))}"'
        raise BadValue(key, f"`{spell(key)}` has no `to`; a dotted call needs quotes, as in {quoted}")
    mapping = table(CallMapping, _CALL_KEYS, required=["to"])(value, key)
    if mapping.assertion == "projected" and not mapping.note.strip():
        raise BadValue(key, f"`{spell(key)}` is projected, so it needs a `note` on what it no longer sees")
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
            raise BadValue((*key, each.key), f'`{spell((*key, each.key))}` names the same as "{first.key}"')
    return tuple(found.values())


def _names(value: object, key: Key) -> tuple[str, ...]:
    names = list_of(text)(value, key) if isinstance(value, list) else [text(value, key)]
    return tuple(filter(None, names))


_HARNESS_KEYS: dict[str, Check[Any]] = {"preamble": text, "fixture": text, "setup": text, "teardown": text}

_SPA_KEYS: dict[str, Check[Any]] = {
    "environment": one_of("happy-dom", "jsdom"),
    "vite_config": _path,
    "mode": text,
    "playwright_project": _names,
    "base_url": _url,
    "backends": list_of(_loopback_origin),
    "env": mapping_of(text),
    "server_plugins": list_of(text),
}

_VITE_KEYS = ("vite_config", "mode", "server_plugins")

_KEYS: dict[str, Check[Any]] = {
    "version": _version,
    "profile": one_of("chat-flow", "spa", "web", "harness"),
    "output_dir": _path,
    "support_dir": _path,
    "protected": list_of(text),
    "glue": table(dict, {"node": _path, "dom": _path}),
    "rule_modules": list_of(_path),
    "accounts_for": list_of(text),
    "templates": _path,
    "require_proof": schema.typed(bool),
    "playwright_command": list_of(text),
    "harness": table(HarnessConfig, _HARNESS_KEYS),
    "calls": mapping_of(_call),
    "targets": _targets,
    "spa": table(SpaConfig, _SPA_KEYS),
    "web": table(SpaConfig, {key: check for key, check in _SPA_KEYS.items() if key not in _VITE_KEYS}),
}


def parse_config(text: str, name: str = CONFIG_NAME) -> Config:
    source = text.removeprefix("\ufeff")
    try:
        data = tomllib.loads(source)
        # A newer file has keys that we do not know: its version is the thing to report.
        _version(data.get("version", CONFIG_VERSION), ("version",))
        config = table(Config, _KEYS)(data, ())
        lines = schema.lines_of_keys(source, "targets") if config.targets else {}
        return replace(config, targets=tuple(replace(t, line=lines.get(t.key, 0)) for t in config.targets))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else source.rstrip().count("\n") + 1
        raise InputError(f"not valid TOML: {error}", name, line) from error
    except BadValue as error:
        raise InputError(error.message, name, schema.line_of(source, error.key)) from error


def _paths(config: Config) -> Iterator[tuple[Key, str]]:
    yield ("output_dir",), config.output_dir
    yield ("support_dir",), config.support_dir
    yield ("templates",), config.templates
    yield ("spa", "vite_config"), config.spa.vite_config
    yield from ((("glue", target), path) for target, path in config.glue.items())
    yield from ((("rule_modules",), path) for path in config.rule_modules)


def load_config(root: Path) -> Config:
    file = root / CONFIG_NAME
    if not file.is_file():
        return Config()
    try:
        source = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text; save it as UTF-8", CONFIG_NAME) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", CONFIG_NAME) from error
    config = parse_config(source)
    for key, path in _paths(config):
        if not (root / path).resolve().is_relative_to(root.resolve()):
            message = f'`{spell(key)}` must stay inside the project, but a link takes "{path}" out of it'
            raise InputError(message, CONFIG_NAME, schema.line_of(source, key))
    return config
