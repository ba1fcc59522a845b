"""Classes and their instances: page objects, with inheritance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from migrator.codemod.reader.scope import Scope
from migrator.codemod.reader.values import PRIMITIVES, UNDEFINED, UNKNOWN, Class, Func, Instance, Value
from migrator.codemod.syntax.tree import Node, child, kids, parameters, text

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator


def _keywords(node: Node) -> set[str]:
    return {token.type for token in node.children}


def define(machine: Evaluator, node: Node, scope: Scope) -> Value:
    name = node.child_by_field_name("name")
    made = Class(node, scope, text(name) if name else "class")
    for heritage in (part for part in node.named_children if part.type == "class_heritage"):
        for clause in (part for part in heritage.named_children if part.type == "extends_clause"):
            made.base = machine.evaluate(child(clause, "value"), scope)
    for member in child(node, "body").named_children:
        if member.type == "method_definition":
            method, keywords = Func(member, scope, text(child(member, "name")), made), _keywords(member)
            if "static" in keywords:
                made.statics[method.name] = method
            elif "get" in keywords:
                made.getters[method.name] = method
            elif "set" not in keywords:
                made.methods[method.name] = method
        elif member.type == "public_field_definition" and "static" in _keywords(member):
            given = member.child_by_field_name("value")
            made.statics[text(child(member, "name"))] = machine.evaluate(given, scope) if given else UNKNOWN
    return made


def construct(machine: Evaluator, node: Node, scope: Scope) -> Value:
    made = machine.evaluate(child(node, "constructor"), scope)
    args = machine.arguments(node, scope)
    if not isinstance(made, Class):
        return machine.call(made, UNDEFINED, args, node, scope)
    instance = Instance(made, {})
    machine.constructing.append(instance)
    try:
        initialise(machine, made, instance, args, node, scope)
    finally:
        machine.constructing.pop()
    return instance


def initialise(
    machine: Evaluator, cls: Value, instance: Instance, args: tuple[Value, ...], node: Node, scope: Scope
) -> None:
    """Runs one class's part of `new`; `super(...)` runs the base class's part."""
    if not isinstance(cls, Class):
        return
    constructor = cls.methods.get("constructor")
    if not constructor:
        initialise(machine, cls.base, instance, args, node, scope)
        _fields(machine, cls, instance)
        return
    for parameter, value in zip(parameters(constructor.node), args, strict=False):
        if _keywords(parameter) & {"accessibility_modifier", "readonly"}:
            instance.props[text(child(parameter, "pattern"))] = value
    if cls.base is None:
        _fields(machine, cls, instance)
    machine.splice(constructor, instance, args)


def call_super(machine: Evaluator, args: tuple[Value, ...], node: Node, scope: Scope) -> None:
    home, instance = machine.lookup("<home>", scope), machine.lookup("this", scope)
    if isinstance(home, Class) and isinstance(instance, Instance):
        initialise(machine, home.base, instance, args, node, scope)
        _fields(machine, home, instance)


def _fields(machine: Evaluator, cls: Class, instance: Instance) -> None:
    scope = machine.scope_in(cls.scope, cls.node)
    scope.names["this"] = instance
    for member in kids(child(cls.node, "body")):
        given = member.child_by_field_name("value") if member.type == "public_field_definition" else None
        if given and "static" not in (keywords := _keywords(member)):
            name, value = text(child(member, "name")), machine.evaluate(given, scope)
            if isinstance(value, Func):
                value.name, value.home = name, cls
            # A counter or a flag changes as tests run; forgetting it lets calls be traced once for all.
            varies = (
                isinstance(value, PRIMITIVES) and not isinstance(value, str) and "readonly" not in keywords
            )
            instance.props[name] = UNKNOWN if varies else value


def find_method(cls: Value, name: str, *, getter: bool = False) -> Func | None:
    for owner in cls.lineage() if isinstance(cls, Class) else ():
        if found := (owner.getters if getter else owner.methods).get(name):
            return found
    return None


def label(value: Value, name: str) -> None:
    """Labels a page object, and the page objects in its fields, with the shortest path to each."""
    pending = [(value, name)]
    for current, path in pending:
        if isinstance(current, Instance) and not current.label:
            current.label = path
            pending += [(part, f"{path}.{key}") for key, part in current.props.items()]
