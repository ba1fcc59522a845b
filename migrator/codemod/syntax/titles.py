"""The calls that declare a test file's tests and blocks."""

from dataclasses import dataclass

from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import FUNCTIONS, Source, arguments, callee, text, walk


@dataclass(frozen=True, slots=True)
class TitledCall:
    """A call with a title and a callback, by its first and last row."""

    title: str
    is_suite: bool
    first: int
    last: int


def titled_calls(path: str, code: str) -> list[TitledCall]:
    calls = []
    for node in walk(Source(path, code).root):
        given = arguments(node) if node.type == "call_expression" else []
        if len(given) > 1 and given[0].type == "string" and any(kid.type in FUNCTIONS for kid in given):
            is_suite = "describe" in text(callee(node)).partition("(")[0]
            calls.append(TitledCall(string_value(given[0]), is_suite, node.start_point[0], node.end_point[0]))
    return calls
