"""Puts the statements of a migrated copy back among those of its spec."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from migrator.codemod.restore.history import History
from migrator.codemod.restore.scoping import kept_apart
from migrator.codemod.restore.statement_tree import TEST_KINDS, Outliner, Path, Statement, bindings_of
from migrator.codemod.syntax.names import import_lines

_AT_THE_TOP = ("comment", "import")
_END_OF_NAMES = re.compile(r",?\s*\}\s*(from\b|[=:])")


@dataclass(frozen=True)
class Merger:
    """`ours` and `left` are the spec's side, `theirs` and `right` the copy's."""

    copy: str
    outliner: Outliner
    history: History
    # The tests that both sides have, in the same form.
    shared: frozenset[Path]

    def merged(self, ours: Statement, theirs: Statement) -> Statement:
        left, right = kept_apart(ours, theirs, self.outliner, self.copy)
        at = 0
        for index, statement in enumerate(right):
            missing = _missing(statement, left)
            if twin := self._twin(statement, left):
                place = left.index(twin)
                left[place], at = self._joined(twin, statement, missing), max(at, place + 1)
            elif self._is_new(statement):
                at = self._place(right[index:], left, at) + 1
                is_import = statement.kind == "import"
                left.insert(
                    at - 1, self._import_of(missing, statement) if is_import else self._new_part(statement)
                )
        return replace(ours, body=tuple(_spaced(left, ours.body, theirs.body)), tail=ours.tail or theirs.tail)

    def _is_new(self, statement: Statement) -> bool:
        if tests := statement.tests():
            return any(each.path not in self.shared for each in tests)
        # If none of a block's tests migrated, the copy has the block empty and skipped.
        return statement.kind != "block" or "skip" not in statement.calls

    def _new_part(self, statement: Statement) -> Statement:
        return replace(statement, body=tuple(map(self._new_part, filter(self._is_new, statement.body))))

    def _import_of(self, names: dict[str, str], statement: Statement) -> Statement:
        text = statement.text
        if names != statement.bindings:
            items = (
                (n.specifier, n.exported, n.local, n.type_only) for n in statement.imports if n.local in names
            )
            text = "\n".join(import_lines(items))
        return replace(statement, text=self.history.spelling(statement.path, names) or text)

    def _twin(self, statement: Statement, left: Sequence[Statement]) -> Statement | None:
        """The spec's statement that equals `statement`, or that `statement` can be merged into."""
        namesakes = (each for each in left if (each.kind, each.path) == (statement.kind, statement.path))
        if statement.kind == "block":
            paths = {test.path for test in statement.tests()}
            alike = (each for each in namesakes if each.shape and each.shape == statement.shape)
            is_sure = statement.path not in self.history.namesakes
            return next((e for e in alike if is_sure or any(test.path in paths for test in e.tests())), None)
        if statement.kind == "test" and statement.path not in self.shared:
            return None
        if missing := _missing(statement, left):
            return next((each for each in namesakes if self._widened(each, statement, missing)), None)
        declaring = (each for each in left if each.bindings.keys() & statement.bindings.keys())
        return next(namesakes, None) or next(declaring, None)

    def _joined(self, twin: Statement, statement: Statement, missing: dict[str, str]) -> Statement:
        if twin.kind == "block":
            return self.merged(twin, statement)
        if missing:
            text = self._widened(twin, statement, missing)
            return replace(twin, text=text, bindings={**twin.bindings, **missing})
        has_more = statement.comments > twin.comments and statement.shape == twin.shape
        return replace(twin, text=statement.text) if has_more else twin

    def _widened(self, twin: Statement, statement: Statement, missing: dict[str, str]) -> str:
        """An import or a destructuring with the missing names added; empty if they do not fit in."""
        if known := self.history.spelling(twin.path, {**twin.bindings, **missing}):
            return known
        items = [each for each in statement.imports if each.local in missing]
        end = _END_OF_NAMES.search(twin.text)
        start = twin.text[: end.start()] if end else ""
        if (
            not start
            or "//" in start.rpartition("\n")[2]
            or any(each.exported != each.local for each in items)
        ):
            return ""
        types = {each.local for each in items if each.type_only and not start.startswith("import type ")}
        return (
            start
            + "".join(f", {'type ' * (name in types)}{name}" for name in missing)
            + twin.text[len(start) :]
        )

    def _place(self, coming: Sequence[Statement], left: Sequence[Statement], at: int) -> int:
        """The index for `coming[0]`: its former position, or else tests last and what they use first."""
        kind, is_added = coming[0].kind, self.history.rank(coming[0]) == math.inf
        twins = (twin for each in coming[1:] if (twin := self._twin(each, left[at:])))
        limit = next(map(left.index, twins), len(left))
        rank = next((rank for rank in map(self.history.rank, coming) if rank < math.inf), math.inf)
        for index, other in enumerate(left[at:limit], at):
            if rank < self.history.rank(other) < math.inf or (is_added and _tier(kind) < _tier(other.kind)):
                return index
        return limit


def _tier(kind: str) -> int:
    return 0 if kind in _AT_THE_TOP else 2 if kind in TEST_KINDS else 1


def _missing(statement: Statement, left: Sequence[Statement]) -> dict[str, str]:
    known = bindings_of(left) if statement.bindings else {}
    return {name: meaning for name, meaning in statement.bindings.items() if name not in known}


def _spaced(body: Sequence[Statement], *sides: Sequence[Statement]) -> Iterator[Statement]:
    """Former neighbours keep their spacing. Others get a new line, and a first statement a blank line too."""
    firsts = [side[0] for side in sides if side]
    gaps = {(above.path, each.path): each.gap for side in reversed(sides) for above, each in pairwise(side)}
    yield from (replace(each, gap=firsts[0].gap) for each in body[:1])
    for above, each in pairwise(body):
        gap = each.gap
        if "\n" not in gap or any(first.path == each.path for first in firsts):
            is_close = each.kind == "import" and above.kind in _AT_THE_TOP
            gap = "\n" * (2 - is_close) + gap.rpartition("\n")[2]
        yield replace(each, gap=gaps.get((above.path, each.path), gap))
