"""Twins are tests that get the same code on the node target, although they do different things to the UI.

That difference is what they test. A twin may be in any spec, so a run over some specs searches the others
too. For speed, it reads only the specs that contain the words of a test's strings. So that every run gives
the same answer, two tests count as twins only if each test's file contains the other test's words.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.node.backend import NodeBackend
from migrator.codemod.planning.node.code_digest import WORD, likeness
from migrator.codemod.planning.node.draft import Draft
from migrator.codemod.planning.ui_controls import Operation, operations, steps
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.reader.specs import SourceTest
from migrator.errors import InputError
from migrator.model import Gap
from migrator.project.checkout import Project
from migrator.project.files import is_generated, read_text

_TWIN = Obstacle(
    "differs-only-in-ui",
    "rule",
    "the test differs from {} only in UI actions, which the node target drops",
    'Use the DOM target, or keep the test in Playwright. To migrate it anyway, set "node" in `[targets]`.',
)


@dataclass(frozen=True, order=True)
class NodeForm:
    """A test that the node target can take."""

    spec: str
    # The test's index in the spec.
    index: int
    line: int
    title: str
    # A digest of the test's code on the node target.
    code: str
    # What each step of the test does to the UI.
    dropped: tuple[str, ...]
    words: frozenset[str]


def node_form(backend: NodeBackend, test: SourceTest, index: int, draft: Draft) -> NodeForm:
    code, words = likeness(backend, test, draft)
    dropped = tuple(done for _, done in _dropped(test))
    return NodeForm(test.spec.path, index, test.line, test.title, code, dropped, words)


def twin_gap(test: SourceTest, twin: NodeForm, *, blocking: bool) -> Gap:
    """The gap is placed at the first step that differs from the twin's."""
    theirs = (*twin.dropped, "")
    differing = (call for (call, done), other in zip(_dropped(test), theirs, strict=False) if done != other)
    named = f'"{twin.title}"' + ("" if twin.spec == test.spec.path else f" ({twin.spec}:{twin.line})")
    return replace(_TWIN.saying(named), blocking=blocking).at(next(differing, test.declaration.call))


def _dropped(test: SourceTest) -> Iterator[tuple[Call, str]]:
    def code(found: Sequence[Operation]) -> str:
        return "".join(f"{each.code}\n" for each in found)

    if in_fixtures := [each for run in test.fixtures.values() for each in operations(run.calls)]:
        yield test.declaration.call, code(in_fixtures)
    yield from ((call, code(found)) for call, found in steps(test.calls))


class Twins:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._words_in = cache(self._read_words)

    def files_to_search(
        self, forms: Sequence[NodeForm], planned: Collection[str], released: Collection[str]
    ) -> Iterator[str]:
        """The other specs, and released DOM files, that may contain a twin of one of `forms`."""
        by_longest: dict[str, set[frozenset[str]]] = {}
        for words in map(self._needed, forms):
            by_longest.setdefault(max(words, key=len, default=""), set()).add(words)
        for path in sorted({*all_specs(self._project), *released} - {*planned}) if forms else ():
            found = self._read_words(path)
            may_have = any(words <= found for word in (*found, "") for words in by_longest.get(word, ()))
            if may_have and (path in released or not is_generated(self._project.root / path)):
                yield path

    def among(self, forms: Sequence[NodeForm]) -> dict[str, dict[int, NodeForm]]:
        """By spec and index, the first twin of each test that has one."""
        alike: dict[str, dict[str, list[NodeForm]]] = {}
        for form in sorted(forms):
            alike.setdefault(form.code, {}).setdefault("".join(form.dropped), []).append(form)
        found: dict[str, dict[int, NodeForm]] = {}
        for kinds in (list(each.values()) for each in alike.values() if len(each) > 1):
            for own in kinds:
                for form in own:
                    firsts = (self._first_twin(form, others) for others in kinds if others is not own)
                    if twin := min(filter(None, firsts), default=None):
                        found.setdefault(form.spec, {})[form.index] = twin
        return found

    def _first_twin(self, form: NodeForm, others: Sequence[NodeForm]) -> NodeForm | None:
        return next((each for each in others if self._finds(form, each) and self._finds(each, form)), None)

    def _finds(self, form: NodeForm, other: NodeForm) -> bool:
        return form.spec == other.spec or self._needed(form) <= self._words_in(other.spec)

    def _needed(self, form: NodeForm) -> frozenset[str]:
        return form.words - self._written_by_rules

    @cached_property
    def _written_by_rules(self) -> set[str]:
        """A twin may get these words from a team's mapping, and not from its spec."""
        config = self._project.config
        mapped = WORD.findall(" ".join(mapping.to for mapping in config.calls.values()))
        return {*mapped, *(word for path in config.rule_modules for word in self._read_words(path))}

    def _read_words(self, path: str) -> set[str]:
        # A run that is given the file reports why it cannot be read.
        with suppress(InputError):
            return set(WORD.findall(read_text(self._project, path)))
        return set()
