"""The Playwright baselines that only pruned tests read.

The plan knows the baselines of tests on the node target. Any other test may read one by its title
(Playwright counts unnamed snapshots per test, so removing a test renumbers no other's) or by a name
that it spells or computes. When in doubt, a baseline is kept.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from migrator.codemod.imports.graph import Imports
from migrator.codemod.output.inventory import Inventory
from migrator.codemod.planning.side_effects import chain
from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.syntax.literals import strings_in
from migrator.codemod.syntax.tree import Node, Source, arguments, kids, text, unwrap, walk
from migrator.model import Plan, PlannedTest
from migrator.project.checkout import Project
from migrator.project.paths import is_test_code
from migrator.wording import grouped

_JOINED = ("template_string", "binary_expression")
_SPELT = ("string", "template_string", "string_fragment", "escape_sequence")
_EXTENSION = re.compile(r"(\.aria)?\.(txt|ya?ml|json|md|snap|png|dat)$")
# What Playwright puts after a name: a counter, the project, the platform.
_SUFFIX = re.compile(r"( \d+)?(( \w+){0,3} (linux|darwin|win32))?")
# Playwright shortens a long title in the middle.
_LONG_TITLE, _TITLE_START = 80, 30


@dataclass(frozen=True)
class _Reader:
    """Code whose baselines the plan does not know."""

    source: Source
    titles: Sequence[str] = ()
    # In a helper, only literal names count: passing on a name does not compute one.
    is_helper: bool = False

    def may_read(self, name: str, *, given_in_spec: bool) -> bool:
        if any(_named_after(title, name) for title in self.titles) or self.spells(name):
            return True
        return given_in_spec and not self.is_helper and any(map(_computes_a_name, walk(self.source.root)))

    def spells(self, name: str) -> bool:
        return any(_is_name(literal, name) for literal in self._literals)

    @cached_property
    def _literals(self) -> set[str]:
        return {_words(_EXTENSION.sub("", each)) for each in strings_in(self.source.root)} - {""}


def _computes_a_name(call: Node) -> bool:
    """Whether the call takes a snapshot under a computed name."""
    member = chain(call)[-1] if call.type == "call_expression" else ""
    if "snapshot" not in member.lower():
        return False
    given = [unwrap(each) for each in arguments(call)]
    # Playwright's own matcher takes a name first. Another function may take any value there.
    names = [
        each
        for place, each in enumerate(given)
        if each.type in _JOINED or (member == "toMatchSnapshot" and place == 0 and each.type != "object")
    ]
    for option in (option for each in given if each.type == "object" for option in kids(each)):
        if (
            option.type == "spread_element"
            or text(option.child_by_field_name("key") or option).strip("\"'") == "name"
        ):
            names.append(option.child_by_field_name("value") or option)
    return any(node.type not in _SPELT for name in names for node in walk(name))


def orphaned_baselines(
    project: Project,
    plan: Plan,
    inventory: Inventory,
    removed: Sequence[PlannedTest],
    left: Mapping[str, str],
) -> dict[str, set[str]]:
    """Each orphan, with the specs that used it. `left` has the new text of the pruned specs."""
    gone = {test for test in removed if test.target == "node"}
    staying = grouped((test for test in plan.tests if test not in gone), lambda test: test.spec)
    used = {baseline.path for tests in staying.values() for test in tests for baseline in test.baselines}
    uses = grouped(((b.path, test) for test in gone for b in test.baselines), lambda use: use[0])
    specs = {*all_specs(project), *left, *(file.stamp.spec for file in inventory.files.values())}
    readers: dict[str, list[_Reader]] = {}
    imports, orphans = Imports(project, left), {}
    for path, rows in uses.items():
        test = rows[0][1]
        if path in used or not (project.root / path).is_file():
            continue
        own = posixpath.basename(test.spec)
        # A path template with the spec's name in it keeps the baselines of other specs apart.
        sharers = [spec for spec in specs if own not in path or posixpath.basename(spec) == own]
        for spec in set(sharers) - set(readers):
            readers[spec] = list(_readers(imports, spec, staying.get(spec), inventory, pruned=spec in left))
        others = [reader for spec in sharers for reader in readers[spec]]
        if not others or not _may_be_read(project, _name_in(path, own), test, others):
            orphans[path] = {test.spec for _, test in rows}
    return orphans


def _may_be_read(project: Project, name: str, test: PlannedTest, readers: Sequence[_Reader]) -> bool:
    if _named_after(test.title, name):
        return any(reader.may_read(name, given_in_spec=False) for reader in readers)
    if _Reader(Imports(project).source(test.spec)).spells(name):
        return any(reader.may_read(name, given_in_spec=True) for reader in readers)
    # The name comes from a helper, which any of the readers may call.
    return True


def _readers(
    imports: Imports, spec: str, tests: list[PlannedTest] | None, inventory: Inventory, *, pruned: bool
) -> Iterator[_Reader]:
    titles = {
        path: [title for title, _ in file.stamp.released]
        for path, file in inventory.files.items()
        if file.stamp.spec == spec and file.stamp.target == "dom"
    }
    if tests is None and not pruned and imports.project.has(spec):
        titles[spec] = []
    elif unknown := [test.title for test in tests or () if test.target != "node"]:
        titles[spec] = unknown
    yield from (_Reader(imports.source(path), own) for path, own in titles.items())
    yield from (
        _Reader(imports.source(path), is_helper=True) for path in imports.reached(titles, is_test_code)
    )


def _name_in(path: str, spec_name: str) -> str:
    return _words(_EXTENSION.sub("", posixpath.basename(path).replace(spec_name, "")))


def _named_after(title: str, name: str) -> bool:
    words = _words(title)
    if len(title) > _LONG_TITLE:
        return name.startswith(words[:_TITLE_START])
    return _is_name(words, name)


def _is_name(words: str, name: str) -> bool:
    return name.startswith(words) and _SUFFIX.fullmatch(name[len(words) :]) is not None


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
