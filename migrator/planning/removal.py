"""A spec without some of its tests, and without what only they needed."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from migrator.project.checkout import Project
from migrator.readers.specs import Reader, SourceTest, Spec
from migrator.readers.suite import TestApi
from migrator.syntax.edits import Edits
from migrator.syntax.tree import Node, Source, callee, kids, text
from migrator.syntax.unused import Unused, is_inert, remove_unused, unused_declarations

_BLOCKS = ("program", "statement_block")
_NESTING = ("expression_statement", "call_expression", "arguments", "arrow_function", "function_expression")


@dataclass(frozen=True)
class Removal:
    # None when no test is left.
    text: str | None
    removed: set[str]


def without_tests(project: Project, spec: str, titles: Collection[str]) -> Removal:
    """The tests of one loop or helper call go only all together."""
    read = Reader(project).read(spec, traced=False)
    staying = {test.declaration.anchor for test in read.tests if test.title not in titles}
    going = [test for test in read.tests if test.declaration.anchor not in staying]
    removed = {test.title for test in going}
    if going and not staying:
        return Removal(None, removed)
    original = (project.root / spec).read_bytes().decode()
    return Removal(_in_style_of(original, cut(read, going, Edits(read.module.source))), removed)


def cut(spec: Spec, going: Sequence[SourceTest], edits: Edits) -> str:
    """Applies `edits` with those tests gone."""
    if not going:
        return edits.apply()
    gone = {test.declaration.anchor for test in going}
    staying = sorted(
        {test.declaration.anchor.start_byte for test in spec.tests if test.declaration.anchor not in gone}
    )
    for statement in {_outermost_statement(spec.module.source.root, anchor, staying) for anchor in gone}:
        edits.remove(statement, with_comments=True)
    return _without_orphans(spec, edits.apply())


def _outermost_statement(root: Node, anchor: Node, staying: list[int]) -> Node:
    """The largest statement around a test that holds no staying test: its own, its loop, or its block."""
    node = root
    while node != anchor:
        inner = node.child_with_descendant(anchor) or anchor
        index = bisect_left(staying, inner.start_byte)
        if node.type in _BLOCKS and not (index < len(staying) and staying[index] < inner.end_byte):
            return inner
        node = inner
    return anchor


def _declaring_blocks(root: Node) -> list[Node]:
    """The file and its describe blocks. Test bodies come along, and have nothing newly unused."""
    blocks, pending = [root], kids(root)
    while pending:
        node = pending.pop()
        if node.type == "statement_block":
            blocks.append(node)
        if node.type == "statement_block" or (node.type in _NESTING and not text(node).startswith("async")):
            pending += kids(node)
    return blocks


def _without_orphans(spec: Spec, code: str) -> str:
    blocks = _declaring_blocks(spec.module.source.root)
    never_used = {unused.name for block in blocks for unused in unused_declarations(block)}
    variants = {name for name, value in spec.module.scope.names.items() if isinstance(value, TestApi)}

    def is_orphan(unused: Unused) -> bool:
        statement = unused.statement
        return unused.name not in never_used and (
            statement.type == "import_statement"
            or unused.name in variants
            or is_inert(statement, lambda call: text(callee(call)).endswith((".join", ".map", ".repeat")))
        )

    while True:
        edits = Edits(Source(spec.module.path, code))
        changed = [remove_unused(edits, block, is_orphan) for block in _declaring_blocks(edits.source.root)]
        if not any(changed):
            return code
        code = edits.apply()


def _in_style_of(original: str, changed: str) -> str:
    """Gives back the byte order mark, and each line's own ending."""
    mark = "\ufeff" if original.startswith("\ufeff") else ""
    before, after = original.removeprefix(mark).split("\n"), changed.split("\n")
    usual = "\r" if original.count("\r\n") * 2 > original.count("\n") else ""
    lines = [line + usual for line in after[:-1]] + after[-1:]
    matcher = SequenceMatcher(
        None, [line.removesuffix("\r") for line in before[:-1]], after[:-1], autojunk=False
    )
    for old, new, size in matcher.get_matching_blocks():
        lines[new : new + size] = before[old : old + size]
    return mark + "\n".join(lines)
