"""Finds what a spec contains besides the removed tests: side effects, dormant tests and comments."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from migrator.codemod.syntax.names import free_names
from migrator.codemod.syntax.tree import (
    FUNCTIONS,
    Node,
    Source,
    arguments,
    child,
    kids,
    outermost,
    text,
    unwrap,
    walk,
)

_CALLS = ("call_expression", "new_expression")
_WRITES = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_DECLARING = {"describe", "only", "skip", "fixme", "fail", "serial", "parallel"}
LEAVING = ("continue_statement", "break_statement", "return_statement")
_STRINGS = ("string", "template_string")
# Calls without side effects, by their first name (`_PURE`) or their last (`READING`).
_PURE = {"path", "os", "JSON", "Math", "Array", "Date", "Map", "Set", "URL", "RegExp", "Buffer"}
_PURE |= {"String", "Number", "Boolean", "require", "fileURLToPath"}
READING = {"join", "map", "flatMap", "forEach", "filter", "find", "some", "every", "slice", "concat", "at"}
READING |= {"includes", "startsWith", "endsWith", "split", "trim", "repeat", "replace", "replaceAll", "has"}
READING |= {"toLowerCase", "toUpperCase", "toString", "toISOString", "keys", "values", "entries", "freeze"}
READING |= {"fromEntries", "readFileSync", "readdirSync", "existsSync", "cwd", "extend"}


def chain(node: Node) -> list[str]:
    """The names in `a.b().c[0]`, from the left. The first is empty unless it starts with a name."""
    names = []
    while (node := unwrap(node)).type in (*_CALLS, *_WRITES, "member_expression", "subscript_expression"):
        if node.type == "member_expression":
            names.append(text(child(node, "property")))
        node = kids(node)[0]
    return [text(node) if node.type == "identifier" else "", *reversed(names)]


def outside(root: Node, skip: Callable[[Node], bool]) -> Iterator[Node]:
    """Every node except the subtrees that `skip` accepts."""
    pending = [root]
    while pending:
        if not skip(node := pending.pop()):
            yield node
            pending += reversed(node.named_children)


def is_pure(call: Node) -> bool:
    names = chain(call)
    return names[0] in _PURE or (len(names) > 1 and names[-1] in READING)


def effects(root: Node, skip: Callable[[Node], bool], imported: Collection[str] = ()) -> Iterator[Node]:
    """The assignments and calls that may reach beyond the names which `root` itself declares."""
    outer = {"", *imported, *free_names(root)}
    for node in outside(root, skip):
        if node.type in _WRITES or (node.type == "unary_expression" and node.children[0].type == "delete"):
            if chain(kids(node)[0])[0] in outer:
                yield node
        elif node.type in _CALLS and not is_pure(node):
            first, *members = chain(node)
            if first in outer or not members:
                yield node


def is_function(node: Node) -> bool:
    return node.type in FUNCTIONS


def is_for_its_value(call: Node) -> bool:
    while (parent := outermost(call).parent) and parent.type == "await_expression":
        call = parent
    return call.type in _CALLS and parent is not None and parent.type != "expression_statement"


def declares_test(node: Node, apis: Collection[str]) -> bool:
    """Whether the node looks like `test("title", body)` or a `describe`, even if it never runs."""
    if node.type != "call_expression":
        return False
    (first, *members), given = chain(node), arguments(node)
    if first not in (*apis, "test", "it", "describe") or not _DECLARING.issuperset(members):
        return False
    return "describe" in members or (len(given) > 1 and given[-1].type not in _STRINGS)


def is_code(comment: Node) -> bool:
    """Whether a line of a comment reads as a call, a function, or a row of a table."""
    for line in (each.strip(" \t/*") for each in text(comment).split("\n")):
        source = Source("comment.ts", f"[{line}\n]")
        if line.endswith(",") and not source.root.has_error:
            return True
        tokens = list(_tokens(source.root))
        if any(token.type == "=>" for token in tokens):
            return True
        for name, bracket in pairwise(tokens):
            if bracket.type == "(" and name.end_byte == bracket.start_byte and "identifier" in name.type:
                rest = source.slice(bracket.end_byte, len(source.data)).lstrip(" ")
                if rest[0] in "\"'`\n" or line.endswith((";", "{")):
                    return True
    return False


def _tokens(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if not node.children:
            yield node


def contains_tests(source: Source) -> bool:
    """Whether a helper file contains a test, even a dormant or commented-out one."""
    commented = (node for node in walk(source.root) if node.type == "comment" and is_code(node))
    lines = "\n".join(line.strip(" \t/*") for node in commented for line in text(node).split("\n"))
    roots = (source.root, Source(source.path, lines).root)
    return any(declares_test(node, ()) for root in roots for node in walk(root))
