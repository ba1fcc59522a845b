"""The comments around a test, and its tags and annotations, which vitest has no place for."""

from collections.abc import Iterator

from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.syntax.edits import Edits, commented_start
from migrator.codemod.syntax.literals import comment
from migrator.codemod.syntax.names import declared_names, requires_of
from migrator.codemod.syntax.tree import Node, Source, arguments, kids, outermost, span, text

_BLOCKS = ("program", "statement_block")


def leading_remarks(test: SourceTest) -> str:
    return "\n".join(filter(None, [_comments(test), *_details(test)]))


def closing_comments(test: SourceTest) -> list[Node]:
    """The comment on the test's last line, and the comments that end each block around the test."""
    found: list[Node] = []
    node = test.declaration.anchor
    while block := node.parent:
        if block.type in _BLOCKS:
            after, last = node.next_sibling, block.named_child(block.named_child_count - 1)
            if after and after.type == "comment" and after.start_point[0] == node.end_point[0]:
                found.append(after)
            while last and last.type == "comment" and last.prev_sibling:
                found.append(last)
                last = last.prev_sibling
        node = block
    return found


def drop_orphan_comments(dropped: Node, edits: Edits) -> None:
    """Removes the comments of a dropped call's paragraph, if none of its statements is left."""
    block = dropped
    while block.parent and block.type not in _BLOCKS:
        block = block.parent
    paragraph: list[Node] = []
    for statement in kids(block):
        if paragraph and statement.start_point[0] > paragraph[-1].end_point[0] + 1:
            if statement.start_byte > dropped.start_byte:
                break
            paragraph = []
        paragraph.append(statement)
    gone = [(start, end) for start, end, code in edits.changes(*span(block)) if not code]
    if all(any(start <= each.start_byte < end for start, end in gone) for each in paragraph):
        for statement in paragraph:
            edits.remove(statement, with_comments=True)


def _details(test: SourceTest) -> Iterator[str]:
    """The `{ tag, annotation }` of the test and of its blocks."""
    for call in (*(suite.call for suite in test.suites), test.declaration.call):
        if call and len(given := arguments(call.node)) == 3:
            yield comment("In Playwright: " + " ".join(text(given[1]).split()))


def _comments(test: SourceTest) -> str:
    """The comments above the test, and above each block or loop around it."""
    source, anchor = test.spec.source, outermost(test.declaration.anchor)
    node: Node | None = anchor
    found: list[str] = []
    while node and node.parent:
        if node.parent.type in ("program", "statement_block") and not declared_names(node):
            above = node.prev_sibling
            start = commented_start(source, node)
            # A file's opening remarks often stand a blank line above its first test.
            while above and above.type == "comment":
                start, above = (
                    min(start, above.start_byte) if _starts_line(test, above) else start,
                    above.prev_sibling,
                )
            lines = source.slice(start, node.start_byte).strip().split("\n")
            found[:0] = [
                (" " if each.strip().startswith("*") else "") + each.strip() for each in lines if each.strip()
            ]
        node = node.parent
    return "\n".join(found)


def _starts_line(test: SourceTest, node: Node) -> bool:
    source = test.spec.source
    return not source.slice(source.line_start(node.start_byte), node.start_byte).strip()


def opening_comments(source: Source) -> str:
    """The comments above the first import, such as a licence or what the spec is for."""
    first = kids(source.root)[0]
    is_import = first.type == "import_statement" or requires_of(first)
    return (
        source.slice(0, first.start_byte).strip() if is_import and not source.data.startswith(b"#!") else ""
    )
