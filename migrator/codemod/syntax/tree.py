"""Source text as a syntax tree."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter_typescript
from tree_sitter import Language, Parser
from tree_sitter import Node as Node

from migrator.errors import InputError

Span = tuple[int, int]

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_expression",
        "function_declaration",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
_IMPORTED_ARRAY_TYPE = re.compile(rb":\s*import\([^)]*\)[.\w]+\[\]")
_WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)


@cache
def _parser(jsx: bool) -> Parser:
    grammar = tree_sitter_typescript.language_tsx() if jsx else tree_sitter_typescript.language_typescript()
    return Parser(Language(grammar))


class Source:
    """A parsed file. Offsets are bytes of `data`, whose lines end in LF."""

    __slots__ = ("data", "path", "root")

    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self.data = content.replace("\r\n", "\n").encode()
        # Only TypeScript proper reads `<T>x` as a cast; every other kind of file may contain JSX.
        self.root = _parser(not path.endswith((".ts", ".mts", ".cts"))).parse(self.data).root_node

    def slice(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def indent_at(self, offset: int) -> str:
        """The white space that begins the line containing `offset`."""
        start = self.line_start(offset)
        # A generated file may be one long line.
        line = self.data[start : min(offset, start + 4096)].decode(errors="ignore")
        return line[: len(line) - len(line.lstrip())]

    def find(self, pattern: re.Pattern[bytes]) -> Iterator[Node]:
        """The smallest node around each match. Far quicker than a walk, but a match may lie in a comment."""
        for match in pattern.finditer(self.data):
            if node := self.root.named_descendant_for_byte_range(*match.span()):
                yield node

    def find_text(self, wanted: str) -> Iterator[Node]:
        """As `find`, without the cost of compiling a pattern."""
        data, end = wanted.encode(), 0
        while (start := self.data.find(data, end)) >= 0:
            end = start + len(data)
            if node := self.root.named_descendant_for_byte_range(start, end):
                yield node

    def first_error(self, within: Node | None = None) -> Node | None:
        """The first syntax error, ignoring valid TypeScript that the grammar cannot parse."""
        pending = [within or self.root]
        while pending:
            node = pending.pop()
            if not node.has_error or _is_grammar_gap(node):
                continue
            if (node.is_error or node.is_missing) and not self._has_imported_array_type(node):
                return node
            pending.extend(reversed(node.children))
        return None

    def _has_imported_array_type(self, node: Node) -> bool:
        start = self.line_start(node.start_byte)
        return bool(_IMPORTED_ARRAY_TYPE.search(self.data[start : start + 400].partition(b"\n")[0]))


def _is_grammar_gap(node: Node) -> bool:
    if node.type in ("type_annotation", "type_alias_declaration", "interface_declaration", "jsx_element"):
        return True
    start = text(node)[:120]
    if node.type == "export_statement":
        return start.startswith("export type *")
    return node.type in ("call_expression", "binary_expression") and "<typeof import(" in start.split("\n")[0]


def text(node: Node) -> str:
    return (node.text or b"").decode()


def span(node: Node) -> Span:
    return node.start_byte, node.end_byte


def line(node: Node) -> int:
    return node.start_point[0] + 1


def kids(node: Node | None) -> list[Node]:
    """Named children without comments, which the grammar allows anywhere."""
    return [kid for kid in node.named_children if not kid.is_extra or kid.is_error] if node else []


def child(node: Node, field: str) -> Node:
    """A field that the grammar requires. In broken code, the node's last token stands in."""
    return node.child_by_field_name(field) or node.children[-1]


def unwrap(node: Node) -> Node:
    """The expression inside parentheses and type assertions."""
    while node.type in _WRAPPERS and (inner := kids(node)):
        node = inner[0]
    return node


def outermost(node: Node) -> Node:
    """The expression with the parentheses and type assertions around it."""
    while (parent := node.parent) and parent.type in _WRAPPERS:
        node = parent
    return node


def callee(call: Node) -> Node:
    """What is called. The grammar reads `await f<T>(x)` as a call of `await f`."""
    function = child(call, "function")
    return kids(function)[0] if function.type == "await_expression" else function


def arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return kids(listed) if listed and listed.type == "arguments" else []


def parameters(function: Node) -> list[Node]:
    single = function.child_by_field_name("parameter")
    return [single] if single else kids(function.child_by_field_name("parameters"))


def is_async(function: Node) -> bool:
    return any(token.type == "async" for token in function.children)


@lru_cache(maxsize=256)
def parse_once(path: str, content: str) -> Source:
    """For a project's file, which several passes read."""
    return Source(path, content)


def walk(node: Node) -> Iterator[Node]:
    """Every named node in source order, without recursion."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if children := current.named_children:
            pending += reversed(children)


def require_valid(source: Source, within: Node | None = None) -> None:
    if broken := source.first_error(within):
        near = (
            f'missing "{broken.type}"'
            if broken.is_missing
            else f"near `{text(broken).split(chr(10))[0][:40]}`"
        )
        raise InputError(f"syntax error, {near}", source.path, line(broken))
