"""Reading and writing properties."""

from __future__ import annotations

from typing import TYPE_CHECKING

from migrator.codemod.reader import classes, playwright_types
from migrator.codemod.reader.loader import Namespace, package_export
from migrator.codemod.reader.scope import Call, Scope
from migrator.codemod.reader.suite import Expectation, TestApi
from migrator.codemod.reader.values import (
    PRIMITIVES,
    UNDEFINED,
    UNKNOWN,
    Arr,
    Class,
    Instance,
    Obj,
    Ref,
    Unknown,
    Value,
    either,
)
from migrator.codemod.syntax.tree import Node

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator


def read(machine: Evaluator, owner: Value, name: str, node: Node, scope: Scope) -> Value:
    if type(owner) is Ref:
        if owner.is_package:
            return package_export(owner.path, name)
        return Ref(
            f"{owner.path}.{name}", owner, name, None, playwright_types.property_kind(owner.kind, name)
        )
    if type(owner) is Instance:
        if name in owner.props:
            return owner.props[name]
        if getter := classes.find_method(owner.cls, name, getter=True):
            return machine.splice(getter, owner, ())
        return classes.find_method(owner.cls, name) or Unknown((owner,))
    if isinstance(owner, Expectation | TestApi):
        return owner.member(name)
    if isinstance(owner, Obj):
        if name == "[]":
            return _any_of(list(owner.props.values()))
        return owner.props.get(name, Unknown((owner,)) if owner.open else UNDEFINED)
    if isinstance(owner, Arr):
        return _item(owner, name)
    if isinstance(owner, Namespace):
        return machine.loader.exported(owner, name)
    if isinstance(owner, Class):
        return next((cls.statics[name] for cls in owner.lineage() if name in cls.statics), UNKNOWN)
    if isinstance(owner, str) and name == "length":
        return len(owner.encode("utf-16-le")) // 2
    return UNDEFINED if owner is None or owner is UNDEFINED else Unknown((owner,))


def _item(array: Arr, name: str) -> Value:
    if name == "[]" or (array.open and name.isdecimal()):
        found = _any_of(array.items)
        return Unknown((found,)) if array.open and isinstance(found, PRIMITIVES) else found
    if name.isdecimal():
        return array.items[int(name)] if int(name) < len(array.items) else UNDEFINED
    return len(array.items) if name == "length" and not array.open else Unknown((array,))


def _any_of(values: list[Value]) -> Value:
    result = values[0] if values else UNKNOWN
    for value in values[1:20]:
        result = either(result, value)
    return Unknown((result,)) if len(values) > 20 and isinstance(result, PRIMITIVES) else result


def write(machine: Evaluator, owner: Value, name: str, value: Value, node: Node, scope: Scope) -> None:
    if isinstance(owner, Ref):
        machine.calls.append(
            Call(f"={owner.path}.{name}", node, scope.module, (value,), owner, machine.is_certain)
        )
    elif isinstance(owner, Instance) and owner in machine.constructing:
        owner.props[name] = value
    elif isinstance(owner, Instance):
        if owner.props.get(name) is not UNKNOWN or not isinstance(value, (*PRIMITIVES, Unknown)):
            machine.store(owner.props, name, value, bool(machine.doubt), shared=True)
    elif isinstance(owner, Obj) and name != "[]":
        machine.store(owner.props, name, value, bool(machine.doubt))
    elif isinstance(owner, Obj | Arr):
        machine.loosen(owner, value)
