"""Edits by byte span, so that all else stays exactly as its author wrote it."""

import re
from bisect import bisect_left, insort

from migrator.codemod.syntax.tree import Node, Source, Span, kids, text, walk

_BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
_CONTINUING = ("(", "[", "`", "+", "-", "/", "<")


class Edits:
    """Replacements in one file. Where two nest, the outer one wins."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._texts: dict[Span, str] = {}
        # By start, and the longer first.
        self._order: list[tuple[int, int]] = []

    def copy(self) -> "Edits":
        twin = Edits(self.source)
        twin._texts, twin._order = dict(self._texts), list(self._order)
        return twin

    def replace(self, where: Span, replacement: str) -> bool:
        """False when that span already has another replacement."""
        if where not in self._texts:
            self._texts[where] = replacement
            insort(self._order, (where[0], -where[1]))
        return self._texts[where] == replacement

    def remove(self, statement: Node, *, with_comments: bool = False) -> bool:
        """Removes a statement without changing its neighbours' meaning, with or without semicolons."""
        last = last_own_token(statement)
        if statement.parent and statement.parent.type not in _BLOCKS:
            return self.replace((statement.start_byte, last.end_byte), "{}")
        start, end = statement.start_byte, last.end_byte
        line_start = self.source.line_start(start)
        if self.source.slice(line_start, start).strip() == ";":
            start = self.source.data.index(b";", line_start)
        if last.end_byte == statement.end_byte and _separates_neighbours(statement):
            return self.replace((start, end), ";")
        comments = attached_comments(self.source, statement) if with_comments else []
        start = min([start, *(comment.start_byte for comment in comments)])
        end = max([end, *(comment.end_byte for comment in comments)])
        return self.replace(_whole_lines(self.source, start, end), "")

    def changes(self, start: int, end: int) -> list[tuple[int, int, str]]:
        found = []
        for index in range(bisect_left(self._order, (start, -end)), len(self._order)):
            begin, stop = self._order[index][0], -self._order[index][1]
            if begin >= end:
                break
            replacement = self._texts[begin, stop]
            # Removals of neighbours may both claim the blank line between them.
            if stop <= end and (begin >= start or (not replacement and stop > start)):
                found.append((max(begin, start), stop, replacement))
                start = stop
        return found

    def apply(self, start: int = 0, end: int | None = None) -> str:
        end = len(self.source.data) if end is None else end
        parts = []
        for begin, stop, replacement in self.changes(start, end):
            parts += [self.source.slice(start, begin), replacement]
            start = stop
        return "".join(parts) + self.source.slice(start, end)

    def text(self, node: Node) -> str:
        return self.apply(node.start_byte, node.end_byte)


def commented_start(source: Source, statement: Node) -> int:
    """Where the comments begin that stand directly above a statement."""
    first = statement
    while (above := first.prev_sibling) and above.type == "comment":
        own_line = not source.slice(source.line_start(above.start_byte), above.start_byte).strip()
        if not own_line or above.end_point[0] < first.start_point[0] - 1:
            break
        first = above
    return first.start_byte


def attached_comments(source: Source, statement: Node) -> list[Node]:
    """The comments directly above and after a statement that has its lines to itself."""
    last = last_own_token(statement)
    after = (statement if last.end_byte == statement.end_byte else last).next_sibling
    beside = [after] if after and after.start_point[0] == last.end_point[0] else []
    before = source.slice(source.line_start(statement.start_byte), statement.start_byte).strip()
    if before not in ("", ";") or any(node.type != "comment" for node in beside):
        return []
    start, above, node = commented_start(source, statement), [], statement.prev_sibling
    while node and node.start_byte >= start:
        above.append(node)
        node = node.prev_sibling
    return above + beside


def last_own_token(statement: Node) -> Node:
    """Without semicolons, a line such as `;[1].forEach(f)` begins with the end of the statement above."""
    *others, last = [node for node in statement.children if node.type != "comment"] or [statement]
    return (
        others[-1] if others and last.type == ";" and last.start_point[0] > others[-1].end_point[0] else last
    )


def _separates_neighbours(statement: Node) -> bool:
    """Whether removing this statement could make the next statement continue an earlier one."""
    after = statement.next_named_sibling
    while after and after.type == "comment":
        after = after.next_named_sibling
    if not after or not text(after).startswith(_CONTINUING):
        return False
    earlier = (each for each in kids(statement.parent) if each.start_byte < statement.start_byte)
    return any(last_own_token(each).type != ";" for each in earlier)


_LINE_END = re.compile(rb"[ \t]*(?:\n|\Z)")
_BLANK_LINE = re.compile(rb"[ \t]*\n")
_BLOCK_END = re.compile(rb"[ \t]*\}|\s*\Z")


def _whole_lines(source: Source, start: int, end: int) -> Span:
    """Widens a removal to its lines, and to one blank line where two would meet."""
    data = source.data
    line_start = source.line_start(start)
    rest = _LINE_END.match(data, end)
    if not rest or data[line_start:start].strip():
        return start, end
    above = source.line_start(line_start - 1) if line_start else 0
    previous = data[above:line_start].strip()
    blank_below = _BLANK_LINE.match(data, rest.end())
    if blank_below and (not previous or previous.endswith(b"{")):
        return line_start, blank_below.end()
    if not previous and _BLOCK_END.match(data, rest.end()):
        return above, rest.end()
    return line_start, rest.end()


def reindent(code: str, indent: str, *, path: str = "fragment.ts") -> str:
    """Moves code to another depth. Lines inside template literals are data, and are not changed."""
    lines = code.split("\n")
    fixed: set[int] = set()
    if "`" in code or "\\\n" in code:
        for node in walk(Source(path, code).root):
            if node.type in ("template_string", "string"):
                fixed.update(range(node.start_point[0] + 1, node.end_point[0] + 1))
    movable = [line for row, line in enumerate(lines) if row not in fixed and line.strip()]
    common = min((len(line) - len(line.lstrip()) for line in movable), default=0)
    return "\n".join(
        line if row in fixed else indent + line[common:] if line.strip() else ""
        for row, line in enumerate(lines)
    ).strip("\n")
