"""Finds the names and strings that code uses. Reads the tree, so comments do not count."""

from collections.abc import Collection, Iterator

from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import free_names
from migrator.codemod.syntax.tree import Node, arguments, callee, child, text, unwrap, walk

_STRINGS = ("string", "template_string")


def used_names(code: Node) -> set[str]:
    """The globals that the code names, and the properties that it reads, writes or calls."""
    names, has_computed_key = set(free_names(code)), False
    for node in walk(code):
        if node.type in ("member_expression", "subscript_expression"):
            name = property_name(node)
            has_computed_key |= name is None and child(node, "index").type != "number"
            names.add(name or "")
        elif node.type == "shorthand_property_identifier_pattern":
            names.add(text(node))
        elif node.type == "pair_pattern":
            names.add(key_of(node))
    # Any string may then be a key.
    return names.union(strings_in(code)) if has_computed_key else names


def property_name(member: Node) -> str | None:
    """None for a key that is computed."""
    if member.type == "member_expression":
        return text(child(member, "property"))
    index = member.child_by_field_name("index")
    return string_value(index) if index and index.type in _STRINGS else None


def key_of(pair: Node) -> str:
    key = child(pair, "key")
    return string_value(key) if key.type == "string" else text(key)


def strings_in(code: Node) -> list[str]:
    return [string_value(node) for node in walk(code) if node.type in _STRINGS]


def method_calls(code: Node) -> Iterator[tuple[str, Node]]:
    """Each method call, with the method's name; "[]" if the name is computed."""
    for node in walk(code):
        target = unwrap(callee(node)) if node.type == "call_expression" else None
        if target and target.type in ("member_expression", "subscript_expression"):
            yield property_name(target) or "[]", node


def strings_passed_to(code: Node, methods: Collection[str]) -> list[str]:
    given = [each for name, call in method_calls(code) if name in methods for each in arguments(call)[:1]]
    if any(each.type not in _STRINGS for each in given):
        # The argument is not a literal, so any string in the code may be its value.
        return strings_in(code)
    return [string_value(each) for each in given]


def values_of_key(code: Node, key: str) -> list[str]:
    """The strings that the code's object literals give to a key."""
    values = (child(node, "value") for node in walk(code) if node.type == "pair" and key_of(node) == key)
    return [string_value(value) for value in map(unwrap, values) if value.type in _STRINGS]
