"""Removes the imports and declarations that nothing uses any more."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.names import (
    NAMED_DECLARATIONS,
    VARIABLES,
    declared_names,
    free_names,
    imports_of,
)
from migrator.codemod.syntax.tree import FUNCTIONS, Node, Source, callee, child, kids, span, text, walk

_WORD = re.compile(r"[\w$]+")
_STATEMENT_END = re.compile(r"\n\}\);\n")
# Calls whose only effect is their result.
_PURE_CALLS = ("path.", "JSON.", "Object.", "String", "Number", "require", "os.", "fileURLToPath")

_HARMLESS = FUNCTIONS | {
    "identifier",
    "property_identifier",
    "shorthand_property_identifier",
    "type_annotation",
}
_HARMLESS |= {
    "string",
    "string_fragment",
    "escape_sequence",
    "number",
    "regex",
    "true",
    "false",
    "null",
    "undefined",
}
_CONTAINERS = frozenset(
    {"variable_declarator", "array", "object", "pair", "template_string", "parenthesized_expression"}
)


@dataclass(frozen=True)
class Unused:
    name: str
    statement: Node


def unused_declarations(block: Node) -> Iterator[Unused]:
    """Names that a block declares, does not export, and uses nowhere but in their own declaration."""
    statements = kids(block)
    owners = {
        name: each for each in statements if each.type != "export_statement" for name in declared_names(each)
    }
    for statement in statements:
        # Most statements cannot change the answer, and a search for words is far cheaper than scoping.
        if not owners:
            return
        mentioned = {
            name for name in owners.keys() & _WORD.findall(text(statement)) if owners[name] != statement
        }
        for name in mentioned & free_names(statement, mentioned).keys() if mentioned else ():
            del owners[name]
    yield from (Unused(name, statement) for name, statement in owners.items())


def is_inert(statement: Node, is_pure_call: Callable[[Node], bool] = lambda _: False) -> bool:
    """Whether running a declaration does nothing but bind names."""
    if statement.type in NAMED_DECLARATIONS:
        return True
    if statement.type not in VARIABLES:
        return False
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in ("await_expression", "assignment_expression", "update_expression"):
            return False
        if node.type == "call_expression" and not (
            text(callee(node)).startswith(_PURE_CALLS) or is_pure_call(node)
        ):
            return False
        if node.type not in FUNCTIONS:
            pending.extend(node.named_children)
    return True


def remove_unused(edits: Edits, block: Node, removable: Callable[[Unused], bool]) -> bool:
    """Removes what `removable` accepts. True if anything was removed, which may leave more unused."""
    by_statement: dict[Node, set[str]] = {}
    for unused in unused_declarations(block):
        if removable(unused):
            by_statement.setdefault(unused.statement, set()).add(unused.name)
    changed = False
    for statement, names in by_statement.items():
        is_import = statement.type == "import_statement"
        if names == set(declared_names(statement)):
            changed |= edits.remove(statement, with_comments=not is_import)
        elif is_import:
            _remove_items(edits, [item.node for item in imports_of(statement) if item.local in names])
            changed = True
        elif len(declarators := kids(statement)) == 1:
            pattern = child(declarators[0], "name")
            items = [item for item in kids(pattern) if text(item) in names]
            if items and pattern.type == "object_pattern" and "..." not in text(pattern):
                _remove_items(edits, items)
                changed = True
    return changed


def _remove_items(edits: Edits, items: list[Node]) -> None:
    """Takes items out of a comma-separated list."""
    for item in items:
        parent = item.parent
        assert parent
        if parent.type == "named_imports" and all(other in items for other in kids(parent)):
            item, parent = parent, parent.parent or parent
        siblings = kids(parent)
        kept = [other for other in siblings if other not in items and other != item]
        index = siblings.index(item)
        if kept and kept[-1].start_byte < item.start_byte:
            edits.replace((siblings[index - 1].end_byte, item.end_byte), "")
        elif index + 1 < len(siblings):
            edits.replace((item.start_byte, siblings[index + 1].start_byte), "")


def without_unused_locals(code: str, path: str) -> str:
    """Drops unused locals that cannot fail. Other unused names get an underscore, for linters."""
    pieces = []
    for source in _in_pieces(code, path):
        while (tidier := _tidied(source)) is not None:
            source = Source(path, tidier)
        pieces.append(source.data.decode())
    return "".join(pieces)


def _in_pieces(code: str, path: str) -> Iterator[Source]:
    """Runs of whole top-level statements, since a tree takes some eighty times the memory of its text."""
    start = 0
    for end in (match.end() for match in _STATEMENT_END.finditer(code)):
        source = Source(path, code[start:end])
        # The match is inside a string or a comment, and ends no statement.
        if source.root.has_error:
            break
        yield source
        start = end
    yield Source(path, code[start:])


def _tidied(source: Source) -> str | None:
    edits = Edits(source)
    changed = False
    for node in walk(source.root):
        if node.type == "statement_block" and any(kid.type in VARIABLES for kid in node.named_children):
            changed |= remove_unused(
                edits,
                node,
                lambda unused: (
                    cannot_fail(unused.statement) and unused.statement.type != "variable_declaration"
                ),
            )
            changed |= _mark_unused_variables(edits, node)
        elif node.type in FUNCTIONS:
            changed |= _mark_unused_parameters(edits, node)
    return edits.apply() if changed else None


def _mark_unused_variables(edits: Edits, block: Node) -> bool:
    changed = False
    for unused in unused_declarations(block):
        statement = unused.statement
        # A `var` is seen beyond its block.
        if statement.type != "lexical_declaration" or cannot_fail(statement) or unused.name[0] == "_":
            continue
        uses = [node for node in walk(statement) if text(node) == unused.name]
        if len(uses) == 1 and uses[0].type == "identifier" and f"_{unused.name}" not in text(block):
            changed |= edits.replace(span(uses[0]), f"_{unused.name}")
    return changed


def _mark_unused_parameters(edits: Edits, function: Node) -> bool:
    listed = kids(function.child_by_field_name("parameters"))
    used = free_names(child(function, "body")) if listed else {}
    changed = False
    for parameter in listed:
        name = parameter.child_by_field_name("pattern")
        if name and name.type == "identifier" and text(name) not in used and text(name)[0] != "_":
            others = (other for other in listed if other != parameter)
            if not any(text(name) in free_names(other) for other in others):
                changed |= edits.replace(span(name), "_" + text(name))
    return changed


def cannot_fail(statement: Node) -> bool:
    """Whether a declaration binds only literals, functions and other names: it neither acts nor throws."""
    if statement.type not in VARIABLES:
        return statement.type in NAMED_DECLARATIONS or statement.type == "function_signature"
    pending = kids(statement)
    while pending:
        node = pending.pop()
        if node.type not in _HARMLESS and node.type not in _CONTAINERS:
            return False
        if node.type in _CONTAINERS:
            pending += kids(node)
    return True
