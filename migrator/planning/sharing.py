"""Tests that share a variable which one of them changes. Apart, each would see another value."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from migrator.readers.handles import is_handle
from migrator.readers.scope import Scope
from migrator.readers.specs import SourceTest, Spec
from migrator.readers.values import Func, Instance, Obj, Value
from migrator.syntax.names import binders, free_names
from migrator.syntax.tree import Node, arguments, callee, child, parameters, text, unwrap, walk

Variable = tuple[Scope, str]

CHANGING = frozenset({"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin"})
CHANGING |= {"set", "add", "delete", "clear", "next"}
_CHANGE_THEIR_FIRST = ("Object.assign", "Object.defineProperty", "Reflect.set")
_MEMBERS = ("member_expression", "subscript_expression")


@dataclass(frozen=True)
class Tie:
    name: str
    tests: frozenset[SourceTest]


@dataclass(frozen=True)
class _Effects:
    """What a function does to names, by its own text."""

    used: set[str]
    changed: set[str]
    # Those that its first mention gives a new value, whatever they held.
    reset: set[str]
    # Each (name, method) that it calls, and each (function, name) where it passes a name on.
    methods: set[tuple[str, str]]
    passed: set[tuple[str, str]]


@lru_cache(maxsize=1)
def ties(spec: Spec) -> list[Tie]:
    readers: dict[Variable, list[SourceTest]] = {}
    writers: dict[Variable, list[SourceTest]] = {}
    for test in spec.tests if len(spec.tests) > 1 else ():
        fresh: set[Variable] = set()
        read: set[Variable] = set()
        written: set[Variable] = set()
        for part in test.parts:
            # What a `beforeAll` does, it does again wherever the test goes.
            is_own = part.kind != "beforeAll"
            for variable, changes, resets in _touched(part.function, spec):
                if resets and is_own and variable not in read:
                    fresh.add(variable)
                elif is_own and variable not in fresh:
                    read.add(variable)
                if changes and is_own:
                    written.add(variable)
        for variables, users in ((read, readers), (written, writers)):
            for variable in variables:
                users.setdefault(variable, []).append(test)
    shared = (
        (variable, [*tests, *writers[variable]]) for variable, tests in readers.items() if variable in writers
    )
    found = (Tie(name, frozenset(tests)) for (_, name), tests in shared)
    return sorted((tie for tie in found if len(tie.tests) > 1), key=lambda tie: tie.name)


def _touched(start: Func, spec: Spec) -> Iterator[tuple[Variable, bool, bool]]:
    """Each outer variable that it or a helper of the spec names: whether it is changed, and whether reset."""
    functions = [start]
    for function in functions:
        effects, scope = effects_of(function.node), function.scope
        changed = set(effects.changed)
        changed |= {name for name, method in effects.methods if _may_change(_value(scope, name), method)}
        changed |= {name for helper, name in effects.passed if _changes_a_parameter(_value(scope, helper))}
        for name in sorted(effects.used):
            value, holder = _value(scope, name), scope.holder(name)
            if isinstance(value, Func):
                if value.scope.module is spec.module and value not in functions:
                    functions.append(value)
            elif holder:
                yield (holder, name), name in changed, name in effects.reset


def _value(scope: Scope, name: str) -> Value:
    holder = scope.holder(name)
    return holder.names[name] if holder else None


def _may_change(value: Value, method: str) -> bool:
    """An object's own method may do anything to it. A page object's state is the page's."""
    return not is_handle(value) and (method in CHANGING or isinstance(value, Instance | Obj))


def _changes_a_parameter(helper: Value) -> bool:
    if not isinstance(helper, Func):
        return False
    effects = effects_of(helper.node)
    changed = effects.changed | {name for name, method in effects.methods if method in CHANGING}
    return any(text(name) in changed for each in parameters(helper.node) for name in binders(each))


@lru_cache(maxsize=256)
def effects_of(function: Node) -> _Effects:
    first_uses = free_names(function)
    aliases: dict[str, str] = {}
    effects = _Effects(set(first_uses), set(), set(), set(), set())
    changed, reset, methods, passed = effects.changed, effects.reset, effects.methods, effects.passed

    def root(node: Node) -> str:
        while (node := unwrap(node)).type in _MEMBERS:
            node = child(node, "object")
        return aliases.get(text(node), text(node)) if node.type == "identifier" else ""

    for node in walk(function):
        kind = node.type
        if kind in ("assignment_expression", "augmented_assignment_expression"):
            left = child(node, "left")
            names = [*map(text, binders(left))] or [root(left)]
            changed.update(names)
            is_whole = left.type not in _MEMBERS or text(left) == f"{names[0]}.length"
            if kind == "assignment_expression" and is_whole:
                reset.update(
                    set(names) & _starting_in(left, first_uses) - free_names(child(node, "right")).keys()
                )
        elif kind == "update_expression" or (
            kind == "unary_expression" and text(node.children[0]) == "delete"
        ):
            changed.add(root(child(node, "argument")))
        elif kind == "variable_declarator" and (value := node.child_by_field_name("value")) and root(value):
            aliases |= dict.fromkeys(map(text, binders(child(node, "name"))), root(value))
        elif kind == "call_expression":
            target, given = unwrap(callee(node)), arguments(node)
            if text(target) in _CHANGE_THEIR_FIRST:
                changed.update(map(root, given[:1]))
            elif target.type == "member_expression":
                methods.add((root(target), text(child(target, "property"))))
                if text(target) == f"{root(target)}.clear":
                    reset.update(_starting_in(target, first_uses))
            else:
                passed.update((root(target), root(each)) for each in given)
    return effects


def _starting_in(node: Node, first_uses: dict[str, Node]) -> set[str]:
    return {name for name, use in first_uses.items() if node.start_byte <= use.start_byte < node.end_byte}
