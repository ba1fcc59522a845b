"""Evaluates expressions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from migrator.codemod.reader import classes
from migrator.codemod.reader.builtins import ROOT, binary, concatenate
from migrator.codemod.reader.scope import Scope
from migrator.codemod.reader.values import (
    UNDEFINED,
    UNKNOWN,
    Arr,
    Func,
    Obj,
    Regex,
    Unknown,
    Value,
    as_text,
    is_known,
    spread,
    truth,
)
from migrator.codemod.syntax.literals import string_value, unescape
from migrator.codemod.syntax.tree import Node, child, kids, text, unwrap

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator


def _number(_: Evaluator, node: Node, __: Scope) -> Value:
    digits = text(node).replace("_", "")
    try:
        return int(digits, 0)
    except ValueError:
        try:
            return float(digits)
        except ValueError:
            return UNKNOWN


def _template(machine: Evaluator, node: Node, scope: Scope) -> Value:
    source, at = scope.module.source, node.start_byte + 1
    parts: list[Value] = []
    for part in node.named_children:
        if part.type == "template_substitution":
            parts += [unescape(source.slice(at, part.start_byte)), _inner(machine, part, scope)]
            at = part.end_byte
    return concatenate([*parts, unescape(source.slice(at, node.end_byte - 1))])


def _inner(machine: Evaluator, node: Node, scope: Scope) -> Value:
    parts = kids(node)
    return machine.evaluate(parts[0], scope) if parts else UNDEFINED


def spread_items(machine: Evaluator, nodes: list[Node], scope: Scope) -> Arr:
    array = Arr([])
    for node in nodes:
        if node.type != "spread_element":
            array.items.append(machine.evaluate(node, scope))
        elif isinstance(more := _inner(machine, node, scope), Arr):
            machine.allot(len(array.items) + len(more.items))
            array.items += more.items
            array.open |= more.open
        else:
            array.items.append(Unknown((more,)))
            array.open = True
    return array


def key_name(machine: Evaluator, key: Node, scope: Scope) -> str | None:
    if key.type == "computed_property_name":
        return as_text(_inner(machine, key, scope))
    return string_value(key) if key.type == "string" else text(key)


def _object(machine: Evaluator, node: Node, scope: Scope) -> Value:
    made = Obj({})
    for part in node.named_children:
        kind = part.type
        if kind == "shorthand_property_identifier":
            made.props[text(part)] = machine.lookup(text(part), scope)
        elif kind in ("pair", "method_definition"):
            name = key_name(machine, child(part, "key" if kind == "pair" else "name"), scope)
            value = machine.evaluate(child(part, "value"), scope) if kind == "pair" else Func(part, scope)
            made.open |= name is None
            made.props[name or "[]"] = value
        elif kind == "spread_element":
            spread(made, _inner(machine, part, scope))
    return made


def _member(machine: Evaluator, node: Node, scope: Scope) -> Value:
    owner = machine.evaluate(child(node, "object"), scope)
    return machine.member(owner, member_name(machine, node, scope), node, scope)


def member_name(machine: Evaluator, node: Node, scope: Scope) -> str:
    """The property that a member or subscript names; "[]" when it is known only at run time."""
    if node.type == "member_expression":
        return text(child(node, "property"))
    return as_text(machine.evaluate(child(node, "index"), scope)) or "[]"


def _binary(machine: Evaluator, node: Node, scope: Scope) -> Value:
    sign, right = text(child(node, "operator")), child(node, "right")
    left = machine.evaluate(child(node, "left"), scope)
    if sign not in ("&&", "||", "??"):
        return binary(sign, left, machine.evaluate(right, scope))
    if sign == "??":
        goes_on = (left is None or left is UNDEFINED) if is_known(left) else None
    else:
        verdict = truth(left)
        goes_on = None if verdict is None else verdict == (sign == "&&")
    if goes_on is None:
        return machine.either(left, machine.doubtfully(lambda: machine.evaluate(right, scope)))
    return machine.evaluate(right, scope) if goes_on else left


def _unary(machine: Evaluator, node: Node, scope: Scope) -> Value:
    sign, value = text(child(node, "operator")), machine.evaluate(child(node, "argument"), scope)
    if sign == "!" and (verdict := truth(value)) is not None:
        return not verdict
    if sign == "-" and isinstance(value, int | float):
        return -value if value else -float(value)
    if sign == "delete":
        machine.assign(child(node, "argument"), UNDEFINED, node, scope)
    if sign == "typeof" and isinstance(value, str):
        return "string"
    condition = value.condition if sign == "!" and isinstance(value, Unknown) else ""
    return Unknown((value,), condition=f"!({condition})" if condition else "")


def _ternary(machine: Evaluator, node: Node, scope: Scope) -> Value:
    condition = machine.evaluate(child(node, "condition"), scope)
    verdict = truth(condition)
    if verdict is not None:
        return machine.evaluate(child(node, "consequence" if verdict else "alternative"), scope)
    then = machine.doubtfully(lambda: machine.evaluate(child(node, "consequence"), scope))
    otherwise = machine.doubtfully(lambda: machine.evaluate(child(node, "alternative"), scope))
    return machine.either(then, otherwise, condition)


def _assignment(machine: Evaluator, node: Node, scope: Scope) -> Value:
    value = machine.evaluate(child(node, "right"), scope)
    if node.type == "augmented_assignment_expression":
        before = machine.evaluate(child(node, "left"), scope)
        sign = text(child(node, "operator"))[:-1]
        value = machine.either(before, value) if sign in ("??", "||", "&&") else binary(sign, before, value)
    machine.assign(unwrap(child(node, "left")), value, node, scope)
    return value


def _update(machine: Evaluator, node: Node, scope: Scope) -> Value:
    target, sign = child(node, "argument"), child(node, "operator")
    before = machine.evaluate(target, scope)
    after = binary(text(sign)[0], before, 1)
    machine.assign(target, after, node, scope)
    return after if sign.start_byte < target.start_byte else before


def _meta(_: Evaluator, __: Node, scope: Scope) -> Value:
    file = f"{ROOT}/{scope.module.path}"
    return Obj({"url": f"file://{file}", "filename": file, "dirname": file.rpartition("/")[0]}, open=True)


def anything(machine: Evaluator, node: Node, scope: Scope) -> Value:
    """Syntax that is not modelled may still contain calls."""
    return Unknown(tuple(machine.evaluate(part, scope) for part in kids(node)))


EXPRESSIONS: dict[str, Callable[[Evaluator, Node, Scope], Value]] = {
    "identifier": lambda machine, node, scope: machine.lookup(text(node), scope),
    "this": lambda machine, _, scope: machine.lookup("this", scope),
    "string": lambda _, node, __: string_value(node),
    "number": _number,
    "template_string": _template,
    "regex": lambda _, node, __: Regex(text(child(node, "pattern")), text(node).rpartition("/")[2]),
    "true": lambda *_: True,
    "false": lambda *_: False,
    "null": lambda *_: None,
    "undefined": lambda *_: UNDEFINED,
    "array": lambda machine, node, scope: spread_items(machine, kids(node), scope),
    "object": _object,
    "member_expression": _member,
    "subscript_expression": _member,
    "call_expression": lambda machine, node, scope: machine.call_expression(node, scope),
    "new_expression": classes.construct,
    "class": classes.define,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": _ternary,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
    "update_expression": _update,
    "meta_property": _meta,
    "sequence_expression": lambda machine, node, scope: spread_items(machine, kids(node), scope).items[-1],
    "type_assertion": lambda machine, node, scope: machine.evaluate(kids(node)[-1], scope),
    **dict.fromkeys(
        ["arrow_function", "function_expression", "generator_function"],
        lambda _, node, scope: Func(node, scope),
    ),
    **dict.fromkeys(
        [
            "await_expression",
            "parenthesized_expression",
            "as_expression",
            "satisfies_expression",
            "non_null_expression",
            "instantiation_expression",
        ],
        _inner,
    ),
}
