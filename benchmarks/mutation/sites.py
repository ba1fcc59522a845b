"""Compiles every possible mutant into a file, each behind a switch that is read as the code runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from migrator.codemod.syntax.tree import FUNCTIONS, Node, Source, callee, child, kids, line, text

_EFFECTS = ("call_expression", "await_expression", "assignment_expression", "augmented_assignment_expression")
# No test reads a log, so a mutant in one would only waste a place. `super()` cannot be left out.
_LEFT_ALONE = re.compile(r"(\w*[lL]og(ger)?|console)\b|sendTelemetry|super$")
_EXCERPT = 70


@dataclass(frozen=True)
class Site:
    file: str
    line: int
    change: str
    excerpt: str


def instrument(path: str, content: str, first_number: int) -> tuple[str, list[Site]]:
    """The file with its mutants, numbered from `first_number`. With all of them off it works as before."""
    source = Source(path, content)
    if source.first_error():
        return content, []
    sites: list[Site] = []
    insertions: list[tuple[int, int, str]] = []
    for node, change, before, after in _changes(source.root):
        switch = f'(typeof __mutant === "function" && __mutant({first_number + len(sites)}))'
        # Nodes come outermost first, so at one offset the later opens later and closes sooner.
        insertions.append((node.start_byte, len(sites) + 1, before.replace("SWITCH", switch)))
        insertions.append((node.end_byte, -len(sites) - 1, after))
        sites.append(Site(path, line(node), change, " ".join(text(node).split())[:_EXCERPT]))
    parts, position = [], 0
    for offset, _, code in sorted(insertions):
        parts += [source.slice(position, offset), code]
        position = offset
    return "".join([*parts, source.slice(position, len(content.encode()))]), sites


def _changes(root: Node) -> Iterator[tuple[Node, str, str, str]]:
    """Only inside functions: what runs on import cannot be switched later."""
    pending = [(root, False)]
    while pending:
        node, in_function = pending.pop()
        if _is_left_alone(node):
            continue
        if in_function and (change := _change(node)):
            yield node, *change
        pending += ((each, in_function or node.type in FUNCTIONS) for each in reversed(kids(node)))


def _change(node: Node) -> tuple[str, str, str] | None:
    """Its name, and the code that goes before and after the node."""
    parent = node.parent
    if parent is None:
        return None
    if parent.type in ("if_statement", "ternary_expression") and node == child(parent, "condition"):
        return "negate", "(SWITCH !== !!(", "))"
    if node.type == "expression_statement" and parent.type == "statement_block":
        effect = kids(node)[0]
        is_removable = effect.type in _EFFECTS and not _is_left_alone(effect)
        return ("remove", "if (!SWITCH) ", "") if is_removable else None
    is_value = parent.type == "pair" and node == child(parent, "value")
    if is_value or parent.type == "return_statement":
        if node.type in ("true", "false"):
            return "flip", "(SWITCH !== ", ")"
        if node.type == "number":
            return "add one", "((SWITCH ? 1 : 0) + ", ")"
        if node.type in ("string", "template_string") and len(text(node)) > 2:
            return "empty", '(SWITCH ? "" : ', ")"
    return None


def _is_left_alone(node: Node) -> bool:
    return node.type == "call_expression" and bool(_LEFT_ALONE.match(text(callee(node))))
