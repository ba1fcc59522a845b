"""Parses a locator into its last step that finds something, and the locator that it searches in."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from migrator.codemod.mapping.api import Site
from migrator.codemod.reader.values import UNDEFINED, NotConstant, Obj, Ref, Regex, Value, plain
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.tree import Node, Source, arguments, callee, child, kids, text, unwrap, walk
from migrator.codemod.syntax.uses import key_of

CHAT_INPUT = "chat input"
_KINDS = {"getByTestId": "testid", "getByText": "text", "getByLabel": "label", "locator": "css"}
_POSITIONS = {"first": 0, "last": -1}
# The roles that each way of finding by words can reach.
_REACHES = {"text": ("button", "link", "menuitem"), "label": ("textbox", "switch", "combobox")}


@dataclass(frozen=True)
class Locator:
    # A role, or "testid", "text", "label" or "css". Empty for what is not understood.
    kind: str = ""
    name: Value = UNDEFINED
    is_exact: bool = False
    # None when the locator must match exactly one element.
    index: int | None = None
    within: Locator | None = None

    def finds(self, control: str) -> bool:
        """Whether the locator matches "KIND:NAME", as in Playwright. "any:" needs the exact name.

        A name that ends in "*" is a prefix.
        """
        kind, _, name = control.partition(":")
        wanted, is_exact = self.name, self.is_exact or self.kind in ("testid", "css") or kind == "any"
        if kind not in ("any", self.kind, *_REACHES.get(self.kind, ())):
            return False
        if isinstance(wanted, Regex):
            # Only a pattern of plain words means the same in both languages.
            is_plain = wanted.source.replace(" ", "").isalnum()
            return is_plain and wanted.source in name
        if not isinstance(wanted, str) or not wanted:
            return False
        if name.endswith("*"):
            return wanted.startswith(name[:-1])
        return wanted == name if is_exact else wanted.lower() in name.lower()


def locator_of(value: Value) -> Locator:
    if not isinstance(value, Ref) or value.kind != "locator" or value.also or value.args is None:
        return Locator()
    member, (first, second, *_) = value.member, (*value.args, UNDEFINED, UNDEFINED)
    outer = locator_of(value.parent) if value.parent and value.parent.kind != "page" else None
    options = next((each.props for each in (first, second) if isinstance(each, Obj)), {})
    if outer and outer.index is None:
        if member in _POSITIONS or (member == "nth" and isinstance(first, int | float)):
            return replace(outer, index=_POSITIONS.get(member, first))  # type: ignore[arg-type]
        if member == "filter" and options.keys() == {"hasText"}:
            return Locator("text", options["hasText"], within=outer)
    if options.keys() - {"name", "exact"}:
        return Locator()
    if member == "locator" and isinstance(first, str) and "data-lexical-editor" in first:
        return Locator("textbox", CHAT_INPUT, True, within=outer)
    kind = first if member == "getByRole" and isinstance(first, str) else _KINDS.get(member, "")
    name = options.get("name", UNDEFINED) if member == "getByRole" else first
    return Locator(kind, name, options.get("exact") is True, within=outer)


def name_code(site: Site, target: Locator, keys: tuple[str, ...] = ("name", "hasText")) -> str:
    """Code for the locator's name. Keeps the spec's variable, since the line may run with other values."""
    step = _naming_step(site)
    given = arguments(step) if step else []
    finder = text(callee(step)).rpartition(".")[2] if step else ""
    parts = [part for each in given if each.type == "object" for part in kids(each)]
    named = [
        part.child_by_field_name("value") or part
        for part in parts
        if (key_of(part) if part.type == "pair" else text(part)) in keys
    ]
    for node in given[:1] if finder in _KINDS else named:
        if node.type.endswith("identifier") and text(node) not in _assigned_names(site.call.module.source):
            return site.edits.text(node).rpartition(" ")[2]
    if not isinstance(target.name, str | Regex):
        raise NotConstant("what the locator looks for")
    return literal(plain(target.name))


def _naming_step(site: Site) -> Node | None:
    """The call that gave the locator its name, in this line or where a variable was set to it."""
    call = site.call
    node = unwrap(child(unwrap(callee(call.node)), "object"))
    if call.is_matcher:
        while node.type == "member_expression":
            node = unwrap(child(node, "object"))
        node = unwrap(arguments(node)[0]) if node.type == "call_expression" else node
    value = call.receiver
    while isinstance(value, Ref):
        if node.type == "identifier":
            assigned = (
                at for module, at, each in site.test.handles if each is value and module is call.module
            )
            node = unwrap(next(assigned, node).child_by_field_name("value") or node)
        if node.type != "call_expression" or value.member not in (*_POSITIONS, "nth"):
            break
        node, value = unwrap(unwrap(callee(node)).child_by_field_name("object") or node), value.parent
    return node if node.type == "call_expression" else None


@lru_cache(maxsize=16)
def _assigned_names(source: Source) -> set[str]:
    return {text(kids(node)[0]) for node in walk(source.root) if node.type.endswith("assignment_expression")}
