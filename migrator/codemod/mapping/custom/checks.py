"""Validates what a project's own rule returns, so that a mistake in the rule cannot weaken a test."""

from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.method_checks import is_assertion
from migrator.codemod.mapping.obstacles import UNDECLARED_CHECK
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Call
from migrator.codemod.syntax.names import declared_names
from migrator.codemod.syntax.tree import Node, is_async, kids, outermost, text

_UNFINISHED = Obstacle(
    "unfinished-rule", "rule", "the rule for `{}` is not filled in yet", "Make the rule return a Rewrite."
)
_RESULT_USED = Obstacle(
    "result-used",
    "rule",
    "the test uses the result of `{}`, but the code that replaces the call has no result",
    "Map the call to one expression.",
)


def unfinished(site: Site) -> Obstacle:
    """The gap that a rule returns until it is written."""
    return _UNFINISHED.saying(site.call.name)


def checked(site: Site, rewrite: Rewrite) -> Outcome:
    call = site.call
    statements = kids(snippets.parse(rewrite.code or "").root)
    is_dropped = rewrite.code is not None and not statements
    if is_dropped if rewrite.check else is_assertion(call):
        return UNDECLARED_CHECK.saying(call.name)
    if rewrite.code is None:
        return rewrite
    is_expression = len(statements) == 1 and statements[0].type == "expression_statement"
    if not site.is_statement and not is_expression and not is_handle(call.result):
        return _RESULT_USED.saying(call.name)
    waits = _is_awaited(call)
    code = ";\n".join(
        f"await {snippets.bare(each)}" if waits and _may_be_a_promise(each) else snippets.bare(each)
        for each in statements
    )
    if any(map(declared_names, statements)):
        code = f"{{\n{code};\n}}"
    elif is_expression and not site.is_statement:
        expression = kids(statements[0])[0]
        if not snippets.is_primary(expression) and expression.type != "await_expression":
            code = f"({code})"
        if _hands_on_its_promise(call) and expression.type != "await_expression":
            code = f"Promise.resolve({code})"
    return replace(rewrite, code=code)


def lies_in(inner: Call, outer: Call) -> bool:
    return (
        inner.module is outer.module and outer.node.start_byte <= inner.node.start_byte < outer.node.end_byte
    )


def _is_awaited(call: Call) -> bool:
    parent = outermost(call.node).parent
    return any(node and node.type == "await_expression" for node in (parent, kids(call.node)[0]))


def _may_be_a_promise(statement: Node) -> bool:
    """A check that nothing awaits cannot fail its test."""
    if statement.type != "expression_statement" or kids(statement)[0].type != "call_expression":
        return False
    code = "".join(text(statement).split())
    return not code.startswith("expect(") or ").resolves." in code or ").rejects." in code


def _hands_on_its_promise(call: Call) -> bool:
    """Whether the test works with an async method's promise itself, as in `.then` or `.resolves`."""
    parent = outermost(call.node).parent
    is_consumed = _is_awaited(call) or (
        parent is not None and parent.type in ("return_statement", "arrow_function")
    )
    return call.function is not None and is_async(call.function.node) and not is_consumed
