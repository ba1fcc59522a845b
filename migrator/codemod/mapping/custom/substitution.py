"""The `to` of a `[calls]` entry: code in which `$1` is an argument and `$2.key` one of its options."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from migrator.codemod.mapping.api import Site
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.obstacles import UNKNOWN_OPTION
from migrator.codemod.reader.values import UNDEFINED, NotConstant, Obj, Value, plain
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.names import free_names, own_names
from migrator.codemod.syntax.tree import Node, arguments, child, kids, parameters, span, text, unwrap, walk

_PLACEHOLDER = re.compile(r"\$[1-9]\d?")
# Places that take any expression without parentheses.
_LISTS = ("arguments", "array", "pair", "template_substitution", "variable_declarator")
_EFFECTS = ("call_expression", "new_expression", "update_expression", "assignment_expression")

_UNUSED = Obstacle(
    "unused-argument",
    "rule",
    "the mapping does not use {}",
    "Use the argument in `to`. An option that changes nothing on the harness can be listed in `options`.",
)
_UNFIT = Obstacle(
    "argument-form", "rule", "{}", "Pass a plain value or variable, or map the call with a Python rule."
)


@dataclass(frozen=True)
class _Slot:
    node: Node
    index: int
    # Empty for the whole argument.
    key: str


class Substitution:
    def __init__(self, code: str) -> None:
        self._source = snippets.parse(code)
        nodes = list(walk(self._source.root))
        names = [node for node in nodes if node.type == "identifier"]
        self._slots = [_slot(node) for node in names if _PLACEHOLDER.fullmatch(text(node))]
        self._harnesses = [node for node in names if text(node) == "harness"]
        self._locals = {name for node in nodes for name in own_names(node, node.type)}

    def obstacles(self, site: Site, droppable: Collection[str]) -> Iterator[Obstacle]:
        """Why this call's arguments cannot all be carried over."""
        call = site.call
        given = arguments(call.node)
        if any(node.type == "spread_element" for node in given):
            yield _UNFIT.saying(f"the arguments of `{call.name}` are spread")
            return
        for index, node in enumerate(given):
            value, uses = site.value(index), Counter(slot.key for slot in self._slots if slot.index == index)
            which = f"argument {index + 1} of `{call.name}`"
            if clash := self._locals.intersection(free_names(node)):
                yield _UNFIT.saying(f"{which} uses the name `{min(clash)}`, which the mapping also declares")
            has_effects = any(part.type in _EFFECTS for part in walk(node))
            if has_effects and _evaluations(node, uses) > 1:
                yield _UNFIT.saying(f"{which} would be evaluated more than once")
            if "" in uses or value is UNDEFINED:
                continue
            if isinstance(value, Obj) and not value.open:
                for key in sorted(value.props.keys() - uses.keys() - set(droppable)):
                    yield _UNUSED.saying(f"the option `{key}` of `{call.name}`")
            elif uses:
                yield UNKNOWN_OPTION.saying(f"which options {which} contains")
            else:
                yield _UNUSED.saying(which)

    def code(self, site: Site) -> str:
        edits = Edits(self._source)
        for node in self._harnesses:
            edits.replace(span(node), site.harness)
        for slot in self._slots:
            code = _option(site, slot) if slot.key else site.code(slot.index) or _default(site, slot.index)
            is_listed = slot.node.parent is not None and slot.node.parent.type in _LISTS
            edits.replace(span(slot.node), code if is_listed else _as_operand(code))
        return edits.apply()


def _slot(name: Node) -> _Slot:
    index, parent = int(text(name)[1:]) - 1, name.parent
    if parent and parent.type == "member_expression":
        is_called = parent.parent is not None and parent.parent.child_by_field_name("function") == parent
        if not is_called:
            return _Slot(parent, index, text(child(parent, "property")))
    return _Slot(name, index, "")


def _properties(argument: Node) -> dict[str, Node] | None:
    """The values of an object literal, if each is written out under a plain key."""
    node = unwrap(argument)
    parts = kids(node)
    if node.type != "object" or any(
        part.type not in ("pair", "shorthand_property_identifier") for part in parts
    ):
        return None
    keys = [part.child_by_field_name("key") or part for part in parts]
    if any(key.type == "computed_property_name" for key in keys):
        return None
    return {
        text(key).strip("\"'"): part.child_by_field_name("value") or part
        for key, part in zip(keys, parts, strict=True)
    }


def _evaluations(argument: Node, uses: Counter[str]) -> int:
    if _properties(argument) is None:
        return uses.total()
    return uses[""] + max((count for key, count in uses.items() if key), default=0)


def _option(site: Site, slot: _Slot) -> str:
    value = site.value(slot.index, Obj({}))
    if isinstance(value, Obj) and not value.open and value.props.get(slot.key, UNDEFINED) is UNDEFINED:
        return literal(plain(_option_default(site, slot)))
    written = _properties(arguments(site.call.node)[slot.index])
    if written and slot.key in written:
        return site.edits.text(written[slot.key])
    return f"{_as_operand(site.code(slot.index))}.{slot.key}"


def _option_default(site: Site, slot: _Slot) -> Value:
    pattern = _parameter(site, slot.index)
    if pattern and pattern.type == "object_pattern":
        for part in kids(pattern):
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            local = part.child_by_field_name("value") or part
            if text(key) == slot.key:
                return site.call.bound.get(text(local.child_by_field_name("left") or local), UNDEFINED)
        return UNDEFINED
    whole = site.call.bound.get(text(pattern), UNDEFINED) if pattern else UNDEFINED
    return whole.props.get(slot.key, UNDEFINED) if isinstance(whole, Obj) else whole


def _default(site: Site, index: int) -> str:
    """The page object's default for an omitted argument."""
    pattern = _parameter(site, index)
    if pattern is None or pattern.type == "rest_pattern":
        return "undefined"
    if pattern.type == "object_pattern":
        keys = (
            text(part.child_by_field_name("key") or part.child_by_field_name("left") or part)
            for part in kids(pattern)
        )
        defaults = {key: _option_default(site, _Slot(pattern, index, key)) for key in keys}
        return literal({key: plain(value) for key, value in defaults.items() if value is not UNDEFINED})
    if pattern.type != "identifier":
        raise NotConstant
    return literal(plain(site.call.bound.get(text(pattern), UNDEFINED)))


def _parameter(site: Site, index: int) -> Node | None:
    declared = parameters(site.call.function.node) if site.call.function else []
    return (
        (declared[index].child_by_field_name("pattern") or declared[index]) if index < len(declared) else None
    )


def _as_operand(code: str) -> str:
    wrapped = f"({code})"
    inner = kids(kids(kids(snippets.parse(wrapped).root)[0])[0])
    return code if inner and snippets.is_primary(inner[0]) else wrapped
