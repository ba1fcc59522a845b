"""Which names code declares, and which it takes from outside."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

from migrator.codemod.syntax.literals import literal, string_value
from migrator.codemod.syntax.tree import (
    FUNCTIONS,
    Node,
    Source,
    arguments,
    callee,
    child,
    kids,
    parameters,
    text,
)

VARIABLES = ("lexical_declaration", "variable_declaration")
NAMED_DECLARATIONS = frozenset(
    {
        "function_declaration",
        "generator_function_declaration",
        "class_declaration",
        "abstract_class_declaration",
        "enum_declaration",
        "interface_declaration",
        "type_alias_declaration",
    }
)
_LOADING_CALL = re.compile(rb"(?:require|import)\s*\(")
_REFERENCES = frozenset({"identifier", "shorthand_property_identifier", "type_identifier"})
_BINDERS = frozenset({"identifier", "shorthand_property_identifier_pattern"})


@dataclass(frozen=True)
class Import:
    """One imported name. `exported` is "default", "*" or the module's own name for it."""

    local: str
    exported: str
    specifier: str
    type_only: bool
    node: Node


def specifier_of(statement: Node) -> Node | None:
    """The string of an `import`, an `import x = require(...)` or an `export ... from`."""
    if statement.type not in ("import_statement", "export_statement"):
        return None
    clause = next((kid for kid in statement.named_children if kid.type == "import_require_clause"), statement)
    return clause.child_by_field_name("source")


def imports_of(statement: Node) -> list[Import]:
    source = specifier_of(statement)
    if source and (clause := source.parent) and clause.type == "import_require_clause":
        name = kids(clause)[0]
        return [Import(text(name), "*", string_value(source), _has_type_keyword(statement), name)]
    clause = next((kid for kid in statement.named_children if kid.type == "import_clause"), None)
    if not source or not clause:
        return []
    specifier, all_types = string_value(source), _has_type_keyword(statement)
    found = []
    for part in kids(clause):
        if part.type == "identifier":
            found.append(Import(text(part), "default", specifier, all_types, part))
        elif part.type == "namespace_import":
            found.append(Import(text(kids(part)[0]), "*", specifier, all_types, part))
        else:
            for item in kids(part):
                name = child(item, "name")
                local = text(item.child_by_field_name("alias") or name)
                found.append(Import(local, text(name), specifier, all_types or _has_type_keyword(item), item))
    return found


def requires_of(statement: Node) -> list[Import]:
    """`const { a, b: c } = require("x")` and `const x = require("x")`, as the imports that they are."""
    declarators = kids(statement) if statement.type in VARIABLES else []
    value = declarators[0].child_by_field_name("value") if len(declarators) == 1 else None
    if not value or value.type != "call_expression" or text(callee(value)) != "require":
        return []
    given, pattern = arguments(value), child(declarators[0], "name")
    if len(given) != 1 or given[0].type != "string":
        return []
    specifier = string_value(given[0])
    if pattern.type == "identifier":
        is_whole_module = specifier.startswith(".") or "playwright" in specifier
        return [Import(text(pattern), "*" if is_whole_module else "default", specifier, False, pattern)]
    pairs = [(item.child_by_field_name("value") or item, item) for item in kids(pattern)]
    if pattern.type != "object_pattern" or any(local.type not in _BINDERS for local, _ in pairs):
        return []
    return [
        Import(text(local), text(item.child_by_field_name("key") or item), specifier, False, item)
        for local, item in pairs
    ]


def import_lines(imports: Iterable[tuple[str, str, str, bool]]) -> list[str]:
    """Import statements for (specifier, exported name, local name, type only)."""
    lines: list[str] = []
    named: dict[str, list[str]] = {}
    for specifier, exported, local, type_only in dict.fromkeys(imports):
        keyword = "type " if type_only else ""
        if exported in ("*", "default"):
            clause = local if exported == "default" else f"* as {local}"
            lines.append(f"import {keyword}{clause} from {literal(specifier)};")
        else:
            alias = "" if local == exported else f" as {local}"
            named.setdefault(specifier, []).append(keyword + exported + alias)
    return lines + [
        f"import {{ {', '.join(sorted(items))} }} from {literal(name)};" for name, items in named.items()
    ]


def _has_type_keyword(node: Node) -> bool:
    return any(token.type == "type" for token in node.children)


def binders(pattern: Node) -> Iterator[Node]:
    """The names that a parameter or a destructuring pattern binds."""
    kind = pattern.type
    if kind in _BINDERS:
        yield pattern
    elif kind in ("required_parameter", "optional_parameter"):
        yield from binders(child(pattern, "pattern"))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from binders(child(pattern, "left"))
    elif kind == "pair_pattern":
        yield from binders(child(pattern, "value"))
    elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
        for part in pattern.named_children:
            yield from binders(part)


def without_export(statement: Node) -> Node:
    if statement.type == "export_statement":
        return statement.child_by_field_name("declaration") or statement
    return statement


def declared_names(statement: Node) -> list[str]:
    declaration = without_export(statement)
    kind = declaration.type
    if kind in VARIABLES:
        return [text(name) for part in kids(declaration) for name in binders(child(part, "name"))]
    if kind in NAMED_DECLARATIONS:
        return [text(child(declaration, "name"))]
    if kind == "import_statement":
        return [item.local for item in imports_of(declaration)]
    return []


def own_names(node: Node, kind: str) -> list[str]:
    """The names whose scope is this node."""
    if kind in ("program", "statement_block", "for_statement", "switch_case"):
        return [name for statement in node.named_children for name in declared_names(statement)]
    if kind in FUNCTIONS:
        generics = kids(node.child_by_field_name("type_parameters"))
        names = [text(name) for parameter in parameters(node) for name in binders(parameter)]
        return names + [text(child(generic, "name")) for generic in generics]
    if kind == "for_in_statement" and node.child_by_field_name("kind"):
        return [text(name) for name in binders(child(node, "left"))]
    if kind == "catch_clause" and (caught := node.child_by_field_name("parameter")):
        return [text(name) for name in binders(caught)]
    return []


def free_names(root: Node, sought: Set[str] | None = None) -> dict[str, Node]:
    """Each name that the code uses and does not itself declare, with its first use.

    The search ends early once it has found all that are `sought`.
    """
    found: dict[str, Node] = {}
    pending: list[tuple[Node, frozenset[str]]] = [(root, frozenset())]
    while pending:
        node, bound = pending.pop()
        kind = node.type
        if kind in _REFERENCES:
            if (name := text(node)) not in bound:
                found.setdefault(name, node)
                if sought and name in sought and found.keys() >= sought:
                    break
        elif kind != "import_statement":
            if names := own_names(node, kind):
                bound = bound.union(names)
            pending.extend((part, bound) for part in reversed(_using_parts(node, kind)))
    return found


def _using_parts(node: Node, kind: str) -> list[Node]:
    """The children in which a name is a use. Labels in types and declared names are not."""
    parts = node.named_children
    if kind in ("required_parameter", "optional_parameter") and parts and parts[0].type == "identifier":
        return parts[1:]
    if kind == "nested_type_identifier":
        return parts[:1]
    if kind in NAMED_DECLARATIONS or (kind == "variable_declarator" and parts[0].type == "identifier"):
        return parts[1:]
    return parts


def specifier_nodes(source: Source) -> list[Node]:
    """The string of every import, re-export, `require` and dynamic import."""
    found = [node for part in source.root.named_children if (node := specifier_of(part))]
    for node in source.find(_LOADING_CALL):
        if node.type == "call_expression" and text(callee(node)) in ("require", "import"):
            found += [given for given in arguments(node)[:1] if given.type == "string"]
    return found
