"""Finds in the checkout the components that show a stubbed part, and the names that only they render."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import Node, Source, kids, text, walk
from migrator.project.checkout import Project
from migrator.rules.dyad.profile import dom_stubs as stubs

_NOT_APP = re.compile(r"\.(?:test|spec|stories)\.|/__tests__/|^src/testing/")
# Patterns, not trees: every source file is searched, and only the few components are parsed.
_SPECIFIER = re.compile(r"""(?:from|import\()\s*["']([^"'\n]+)["']""")
_DELIMITER = re.compile(r"""[<>"'`{}]""")
_TEST_ID = re.compile(r"(?i)test-?id$")
_LOCALES = "src/i18n/locales/en"


class StubbedComponents:
    def __init__(self, project: Project) -> None:
        self._project = project
        # Page objects name the same few elements in every test.
        self.rendering = lru_cache(maxsize=4096)(self._rendering)

    def as_variables(self) -> dict[str, str]:
        """Passes the names to the glue, so that it recognises a name that a test computes."""
        return {"MIGRATE_STUBBED_NAMES": json.dumps({name: stub.code for name, stub in self.names.items()})}

    def _rendering(self, word: str) -> list[Obstacle]:
        """The stubs that a locator's word points at: a test id or text, a part of one, or a selector."""
        word = _plain(word).strip("^$")
        wholes = {word, *_DELIMITER.split(word)[1::2], *re.findall(r"testid=([\w-]+)", word)}
        is_phrase = bool(re.search(r"\w[ -]\w", word))
        found = [(name, stub) for name, stub in self.names.items() if _is_among(name, wholes)]
        if not found and is_phrase:
            found = [(name, stub) for name, stub in self.names.items() if word in name]
            found = [] if found and any(word in piece for piece in self._elsewhere) else found
        return [stub for _, stub in found]

    @cached_property
    def names(self) -> dict[str, Obstacle]:
        """Test ids and texts, in lower case. The start of a computed test id ends in `*`."""
        found = {
            _plain(name): stub
            for path, stub in self._components.items()
            for name in self._names_in(Source(path, self._sources[path]).root)
        }
        return {
            name: stub
            for name, stub in sorted(found.items())
            if re.search(r"\w\w", name)
            and name not in stubs.WORKING_CONTROLS
            and not {name, name.replace("*", "$")} & self._elsewhere
        }

    @cached_property
    def _sources(self) -> dict[str, str]:
        root = self._project.root
        files = {file.relative_to(root).as_posix(): file for file in sorted(root.glob("src/**/*.ts*"))}
        return {
            path: file.read_text(encoding="utf-8-sig", errors="replace")
            for path, file in files.items()
            if not _NOT_APP.search(path) and file.is_file()
        }

    @cached_property
    def _components(self) -> dict[str, Obstacle]:
        """The components that contain a stub or show its data, and components that only those import."""
        markup = [path for path in self._sources if path.endswith(".tsx")]
        found = {}
        for path in markup:
            if own := stubs.IN_COMPONENT.in_text(self._sources[path]) + stubs.FED_COMPONENTS.found([path]):
                found[path] = own[0]
        importers = self._importers({_stem(path) for path in markup})
        while inner := {
            path: found[min(users)]
            for path, users in importers.items()
            if path in markup and path not in found and users <= found.keys()
        }:
            found |= inner
        return found

    def _importers(self, stems: set[str]) -> dict[str, set[str]]:
        resolver, importers = Resolver(self._project), defaultdict(set)
        for path, content in self._sources.items():
            for specifier in _SPECIFIER.findall(content):
                if _stem(specifier) in stems and (target := resolver.resolve(path, specifier)):
                    importers[target].add(path)
        return importers

    @cached_property
    def _elsewhere(self) -> set[str]:
        """Every string and text of the other files, and much else."""
        others = (content for path, content in self._sources.items() if path not in self._components)
        pieces = {piece for content in others for piece in _DELIMITER.split(content)}
        translated = [each for key in pieces & self._translations.keys() for each in self._translations[key]]
        return set(map(_plain, (*pieces, *translated)))

    @cached_property
    def _translations(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in sorted((self._project.root / _LOCALES).glob("*.json")):
            try:
                messages = json.loads(file.read_bytes())
            except ValueError:
                # The app cannot be built either, which its tests will report.
                continue
            for key, message in _flattened(messages):
                found[key].append(message)
                found[f"{file.stem}:{key}"].append(message)
        return dict(found)

    def _names_in(self, root: Node) -> Iterator[str]:
        for node in walk(root):
            if node.type == "jsx_text":
                yield text(node)
            elif node.type == "jsx_attribute" and _TEST_ID.search(text(kids(node)[0])):
                yield from _test_ids(node)
            elif node.type == "string":
                value = string_value(node)
                yield from self._translations.get(value, [value] if _is_label(node, value) else [])


def _test_ids(attribute: Node) -> Iterator[str]:
    for node in walk(attribute):
        if node.type in ("string", "template_string"):
            start, computed, _ = text(node)[1:-1].partition("${")
            yield f"{start}*" if computed else start


def _is_label(node: Node, value: str) -> bool:
    """Whether the string is shown to users, unlike a key, a class or a value that is only compared."""
    shown = ("jsx_attribute", "jsx_expression", "ternary_expression")
    return value[:1].isupper() and node.parent is not None and node.parent.type in shown


def _is_among(name: str, words: set[str]) -> bool:
    return any(word.startswith(name[:-1]) for word in words) if name.endswith("*") else name in words


def _flattened(messages: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(messages, str):
        yield key.removeprefix("."), messages
    elif isinstance(messages, Mapping):
        for name, inner in messages.items():
            yield from _flattened(inner, f"{key}.{name}")


@lru_cache(maxsize=16_384)
def _stem(path: str) -> str:
    return posixpath.basename(re.sub(r"(/index)?(\.[jt]sx?)?$", "", path))


def _plain(name: str) -> str:
    return " ".join(name.lower().split())
