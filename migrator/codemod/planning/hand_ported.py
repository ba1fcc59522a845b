"""Finds the tests that the team has already ported by hand, under the name that our file would take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from migrator.codemod.imports.graph import Imports
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.backend import Backend, Translation, spec_stem
from migrator.codemod.planning.target_choice import Choice
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import Source, arguments, callee, text, walk
from migrator.project.files import is_generated

_PORTED = Obstacle(
    "already-ported",
    "spec",
    "your {} already has this test, so no copy is generated; nothing proves that the two check the same",
    "Compare the two tests, and delete the original yourself. Or rename your port, to migrate the original.",
)
_DECLARES = re.compile(r"(describe|suite|it|test)\b")
_NEVER_RUNS = re.compile(r"\.(skip|todo|fixme)\b")
_NO_TEST = re.compile(r"describe|suite|\.(step|before|after)")


@dataclass(frozen=True)
class Port:
    path: str
    tests: frozenset[SourceTest]
    notice: str


def find_ports(backends: Sequence[Backend], spec: Spec, movable: Sequence[SourceTest]) -> list[Port]:
    """The team's files that have a name which a target would use, each with its tests of `movable`."""
    project, own = backends[0].project, spec.module.path
    stem = f"{backends[0].profile.output_dir}/{spec_stem(own)}"
    names = (f"{stem}{each.suffix}{ending}" for each in backends for ending in (".ts", ".tsx", ".js"))
    ports = []
    for path in filter(project.has, names) if movable else ():
        if path != own and not is_generated(project.root / path):
            originals = {_original(titles, spec) for titles in _tests(Imports(project).source(path))}
            tests = frozenset(test for test in movable if test in originals)
            notice = (
                f"You have already ported {own}, as {path}. Tests found there by title, and so not written: "
                f"{len(tests)} of {len(movable)}."
            )
            ports += [Port(path, tests, notice)] if originals else []
    return ports


def blocked_if_ported(choice: Choice, ports: Sequence[Port]) -> Choice:
    test = choice.attempt.test
    gaps = [_PORTED.saying(port.path).at(test.declaration.call) for port in ports if test in port.tests]
    return Choice(Translation(test, gaps=gaps)) if gaps else choice


def _tests(source: Source) -> Iterator[list[str]]:
    """The titles of each test that runs, after those of the blocks around it."""
    blocks: list[tuple[int, str, bool]] = []
    for call in (node for node in walk(source.root) if node.type == "call_expression"):
        function, given = text(callee(call)), arguments(call)
        if len(given) > 1 and given[0].type in ("string", "template_string") and _DECLARES.match(function):
            blocks = [block for block in blocks if block[0] > call.start_byte]
            blocks.append((call.end_byte, string_value(given[0]), bool(_NEVER_RUNS.search(function))))
            if not _NO_TEST.search(function) and not any(is_skipped for _, _, is_skipped in blocks):
                yield [title for _, title, _ in blocks]


def _original(titles: Sequence[str], spec: Spec) -> SourceTest | None:
    """The single test of the spec that matches these titles, if there is one."""
    own, around = _words(titles[-1]), set(_words(" ".join([spec_stem(spec.module.path), *titles[:-1]])))
    blocks = [_words(re.sub(r"\(\w+\)$", "", title)) for title in titles[:-1]]

    def likeness(title: str) -> tuple[int, int]:
        """A port may keep a title, move its start or all of it into `describe`, or add to its end."""
        words = _words(title)
        start, end = words[: -len(own)], words[-len(own) :]
        ways = (
            words in blocks,
            len(words) > 1 and own[: len(words)] == words,
            end == own and around.issuperset(start),
            words == own,
        )
        return max(
            ((rank, len(words)) for rank, fits in enumerate(ways, 1) if fits and words), default=(0, 0)
        )

    # What stands before " - " is often the name of the spec's subject, which the port leaves out.
    scores = {
        test: max(likeness(test.declaration.title), likeness(test.declaration.title.partition(" - ")[2]))
        for test in spec.tests
    }
    best = max(scores.values())
    same = [test for test in spec.tests if scores[test] == best and best[0]]
    if len(same) > 1:
        same = [test for test in same if around.issuperset(_words(" ".join(test.titles[:-1])))]
    return same[0] if len(same) == 1 else None


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+|[^\w\s.,:;()>'\"-]|-(?=\d)", title.casefold())
