"""Replaces a call with a rule's code, in a form that is valid at that position."""

from collections.abc import Callable, Sequence

from migrator.codemod.mapping import obstacles
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.values import Func
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.names import VARIABLES
from migrator.codemod.syntax.tree import (
    FUNCTIONS,
    Node,
    Source,
    arguments,
    is_async,
    kids,
    outermost,
    parameters,
    span,
    text,
    walk,
)

_BLOCKS = ("statement_block", "switch_case", "switch_default")


def statement_of(node: Node, *, declares: bool) -> Node | None:
    """The statement that is this expression alone or, if `declares`, one variable set to it."""
    parent = outermost(node).parent
    if declares and parent and parent.type == "assignment_expression":
        parent = parent.parent
    elif declares and parent and parent.type == "variable_declarator":
        parent = parent.parent
        return parent if parent and parent.type in VARIABLES and len(kids(parent)) == 1 else None
    return parent if parent and parent.type == "expression_statement" else None


def place(call: Call, code: str, edits: Edits, *, drops_result: bool) -> Obstacle | None:
    parent = outermost(call.node).parent
    target = parent if parent and parent.type == "await_expression" else call.node
    is_awaited = target is parent or kids(call.node)[0].type == "await_expression"
    # An `await` in the call's own operands does not mean that the rule's code waits.
    waits = code.startswith("await ") or (
        _awaits_directly(code) and not _awaits_directly(edits.text(call.node))
    )
    if statement := statement_of(target, declares=drops_result):
        if waits and not is_awaited:
            return obstacles.NOT_AWAITED
        return None if replace_statement(statement, code, edits) else obstacles.CONFLICT
    if ";\n" in code and len(kids(Source("code.ts", code).root)) > 1:
        code = f"await (async () => {{\n{code};\n}})()"
        waits = True
    if waits and not is_awaited:
        # Handing the promise to the caller is as good as awaiting it.
        if not parent or parent.type not in ("return_statement", "arrow_function"):
            return obstacles.NOT_AWAITED
        code = code.removeprefix("await ")
        if _awaits_directly(code) and not (parent.type == "arrow_function" and is_async(parent)):
            code = f"(async () => {code})()"
    return None if edits.replace(span(target), code or "undefined") else obstacles.CONFLICT


def replace_statement(statement: Node, code: str, edits: Edits) -> bool:
    indent = edits.source.indent_at(statement.start_byte)
    in_block = statement.parent and statement.parent.type in _BLOCKS
    remarks = (
        (text(node) for node in walk(statement) if node.type == "comment")
        if b"/" in (statement.text or b"")
        else ()
    )
    # Comments among the arguments that the rule consumed move above its code.
    lead = "".join(f"{remark}\n{indent}" for remark in remarks if remark not in code)
    if not code:
        return (
            edits.replace(span(statement), lead if in_block else f"{{ {lead} }}")
            if lead
            else edits.remove(statement)
        )
    parts = (
        [part.text.decode() for part in kids(Source("code.ts", code).root) if part.text]
        if ";\n" in code
        else [code]
    )
    joined = f"\n{indent}".join(part.removesuffix(";") + ";" for part in parts)
    # In a file without semicolons, a leading parenthesis would continue the line above.
    guard = ";" if joined.startswith("(") and in_block else ""
    return edits.replace(
        span(statement), lead + (guard + joined if in_block or len(parts) == 1 else f"{{ {joined} }}")
    )


def _awaits_directly(code: str) -> bool:
    pending = [Source("code.ts", code).root] if "await" in code else []
    while pending:
        node = pending.pop()
        if node.type == "await_expression":
            return True
        if node.type not in FUNCTIONS:
            pending += node.named_children
    return False


def drop_arguments(
    call: Call, function: Func, indexes: Sequence[int], edits: Callable[[Module], Edits]
) -> bool:
    """Takes page objects out of a helper's call and out of its parameters."""
    given, declared = arguments(call.node), parameters(function.node)
    if len(given) != len(call.args) or any(index >= len(declared) for index in indexes):
        return False
    at_call, at_helper = edits(call.module), edits(function.scope.module)
    if function.node.child_by_field_name("parameter"):
        return _drop(at_call, given, indexes) and at_helper.replace(span(declared[0]), "()")
    return _drop(at_call, given, indexes) and _drop(at_helper, declared, indexes)


def _drop(edits: Edits, items: list[Node], indexes: Sequence[int]) -> bool:
    for index in indexes:
        item = items[index]
        after = item.next_sibling
        end = after.end_byte if after and after.type == "," else item.end_byte
        if index + 1 < len(items) and not edits.source.slice(end, items[index + 1].start_byte).strip():
            end = items[index + 1].start_byte
        # An argument with rewritten calls in it does more than name a page object.
        inner = [change for change in edits.changes(item.start_byte, item.end_byte) if change[2]]
        if inner or not edits.replace((item.start_byte, end), ""):
            return False
    return True
