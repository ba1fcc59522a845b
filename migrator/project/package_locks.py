"""The versions that a lock file pins, in one form for npm, pnpm, Yarn and Bun."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from migrator.project.files import plain

# The dependent (a package at its version, a workspace, or for Yarn a range), the dependency, and its version.
Resolution = tuple[str, str, str]
_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_YARN_ENTRY = re.compile(r'^([^\s#].*):\n(?: .*\n)*? {2}version:? "?([^"\n]+)', re.MULTILINE)


def resolutions(name: str, text: str) -> set[Resolution]:
    """`name` is the file name. bun.lockb is given as Bun prints it. Raises ValueError for a broken file."""
    text = plain(text)
    try:
        if not text.strip():
            return set()
        if name == "pnpm-lock.yaml":
            # The base loader leaves a version such as 1.10 a string.
            documents = yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            return {each for lock in documents if lock for each in _pnpm(lock)}
        if name == "bun.lock":
            return set(_bun(json.loads(re.sub(r",(?=\s*[}\]])", "", text))))
        return set(_npm(json.loads(text)) if name.endswith(".json") else _yarn(text))
    except (yaml.YAMLError, AttributeError, TypeError, LookupError) as error:
        raise ValueError(error) from error


def moved(before: set[Resolution], after: set[Resolution]) -> list[tuple[str, str, str]]:
    """Each dependency that now resolves to another version: its name, and both versions."""
    now: dict[tuple[str, str], list[str]] = {}
    for asker, name, version in after - before:
        now.setdefault((asker, name), []).append(version)
    return sorted(
        {(name, old, new) for asker, name, old in before - after for new in now.get((asker, name), ())}
    )


def _in_tree(tree: Mapping[str, tuple[str, Mapping[str, Any]]], folder: str) -> Iterator[Resolution]:
    """`tree` has each package's version and manifest by its path. Dependencies nest in `folder`."""
    for path, (version, manifest) in tree.items():
        asker = f"{manifest['name']}@{version}" if version else path
        steps = path.split("/") if path else []
        for name in (name for table in _TABLES for name in manifest.get(table, ())):
            places = ("/".join(filter(None, [*steps[:n], folder, name])) for n in range(len(steps), -1, -1))
            if found := next((tree[place] for place in places if place in tree), None):
                yield asker, name, found[0]


def _npm(lock: Mapping[str, Any]) -> Iterator[Resolution]:
    tree = {}
    for path, entry in (lock.get("packages") or dict(_flattened(lock, ""))).items():
        _, is_installed, name = path.rpartition("node_modules/")
        tree[path] = (entry.get("version", "") if is_installed else "", {**entry, "name": name})
    return _in_tree(tree, "node_modules")


def _flattened(entry: Mapping[str, Any], path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The nested entries of npm's first format, as the later ones list them."""
    nested = entry.get("dependencies", {})
    # At the top, `requires` is only a flag.
    wanted = entry.get("requires", nested) if path else nested
    yield path, {"version": entry.get("version", ""), "dependencies": wanted}
    for name, inner in nested.items():
        yield from _flattened(inner, f"{path}/node_modules/{name}".lstrip("/"))


def _bun(lock: Mapping[str, Any]) -> Iterator[Resolution]:
    tree = {}
    for path, (identifier, *rest) in lock["packages"].items():
        name, version = _split(identifier)
        manifest: dict[str, Any] = next((each for each in rest if isinstance(each, dict)), {})
        tree[path] = (version, {**manifest, "name": name})
    tree |= {each["name"] if path else "": ("", each) for path, each in lock["workspaces"].items()}
    return _in_tree(tree, "")


def _pnpm(lock: Mapping[str, Any]) -> Iterator[Resolution]:
    askers = {".": lock, **lock.get("importers", {}), **lock.get("packages", {}), **lock.get("snapshots", {})}
    for asker, entry in askers.items():
        for name, given in (pair for table in _TABLES[:3] for pair in entry.get(table, {}).items()):
            version = given if isinstance(given, str) else given["version"]
            # The peers that follow in brackets change as packages are added.
            yield asker.partition("(")[0].lstrip("/"), name, version.partition("(")[0]


def _yarn(text: str) -> Iterator[Resolution]:
    for heading, version in _YARN_ENTRY.findall(text):
        for request in heading.replace('"', "").split(", ") if "@" in heading else ():
            name, versions = _split(request)
            yield versions, name, version


def _split(identifier: str) -> tuple[str, str]:
    name, _, version = identifier[1:].partition("@")
    return identifier[0] + name, version
