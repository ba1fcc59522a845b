"""Which of Playwright's matchers a test file needs in place of vitest's laxer ones."""

import re
from functools import cache

from migrator.codemod.syntax.tree import Node, Source, arguments, callee, child, text, walk
from migrator.codemod.syntax.tree_shaking import exports
from migrator.runtime import package

# These need all of Playwright's `expect`, since more than the matchers differs.
_NEEDS_ALL = {
    *("resolves", "rejects", "any", "anything", "arrayContaining", "arrayOf", "closeTo"),
    *("objectContaining", "stringContaining", "stringMatching"),
}
# Playwright rejects an argument to these matchers, and vitest ignores it.
_UNARY = re.compile(r"toBe(Defined|Undefined|Null|NaN|Truthy|Falsy)")
_MEMBERS = ("property_identifier", "shorthand_property_identifier_pattern", "string_fragment")


@cache
def _strict_matchers() -> frozenset[str]:
    """The matchers that are laxer in vitest. All others give the same verdicts there."""
    source = Source("values.ts", package.source("matchers/values.ts"))
    return frozenset(name for name in exports(source) if name.startswith("to"))


def matchers_in(code: str) -> list[str] | None:
    """None if the code needs all matchers. A name counts on any object: `expect` may have an alias."""
    names: set[str] = set()
    for node in walk(Source("test.ts", code).root):
        if node.type in _MEMBERS:
            names.add(text(node))
        elif node.type == "call_expression" and _is_unusual(node):
            return None
    return None if names & _NEEDS_ALL else sorted(names & _strict_matchers())


def _is_unusual(call: Node) -> bool:
    function = callee(call)
    if function.type == "member_expression":
        return bool(_UNARY.fullmatch(text(child(function, "property"))) and arguments(call))
    return function.type == "subscript_expression"
