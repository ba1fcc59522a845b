"""Finds tests that share a variable which one of them changes. Run apart, they would see other values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Scope
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.reader.values import Arr, Class, Func, Instance, Obj, Ref, Regex, Value
from migrator.codemod.syntax.names import binders, free_names
from migrator.codemod.syntax.tree import Node, arguments, callee, child, kids, parameters, text, unwrap, walk

# The variable's scope, and its name. A global has no scope.
Variable = tuple[Scope | Node | None, str]

CHANGING = frozenset({"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin"})
CHANGING |= {"set", "add", "delete", "clear", "next", "append"}
_GIVE_PARTS = ("find", "findLast", "at", "get", "filter", "slice", "values", "entries", "flat", "concat")
_ORDERING = ("sort", "reverse")
_GLOBALS = ("process.env", "globalThis", "global")
_CALLBACK_METHODS = ("forEach", "map", "flatMap", "filter", "find", "some", "every", "reduce")
_CONTAINERS = (
    "array",
    "object",
    "spread_element",
    "await_expression",
    "binary_expression",
    "ternary_expression",
)
_CHANGE_THEIR_FIRST = ("Object.assign", "Object.defineProperty", "Reflect.set")
_MEMBERS = ("member_expression", "subscript_expression")


@dataclass(frozen=True)
class Tie:
    name: str
    tests: frozenset[SourceTest]


@dataclass(frozen=True)
class _Effects:
    """The outer names that a function reads and changes, according to its own code."""

    used: set[str]
    changed: set[str]
    # The names that the function overwrites before it reads them.
    reset: set[str]
    # Each (name, method) that it calls, and each (function, name) where it passes a name on.
    methods: set[tuple[str, str]]
    passed: set[tuple[str, str]]
    returned: set[str]


@lru_cache(maxsize=1)
def ties(spec: Spec) -> list[Tie]:
    readers: dict[Variable, list[SourceTest]] = {}
    writers: dict[Variable, list[SourceTest]] = {}
    for test in spec.tests if len(spec.tests) > 1 else ():
        fresh: set[Variable] = set()
        read: set[Variable] = set()
        written: set[Variable] = set()
        for part in test.parts:
            # A `beforeAll` runs again in whichever file the test ends up.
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
    """Each outer variable that `start` or a helper of the spec uses, and whether it is changed or reset."""
    # With each function, whether what it returns is changed.
    functions = [(start, False)]
    for function, is_exposed in functions:
        effects, scope = effects_of(function.node), function.scope
        changed = effects.changed | (effects.returned if is_exposed else set())
        changed |= {name for name, method in effects.methods if _may_change(_value(scope, name), method)}
        changed |= {name for helper, name in effects.passed if _changes_a_parameter(_value(scope, helper))}
        for name in sorted(effects.used):
            value, owner = _value(scope, name), scope.scope_of(name)
            if isinstance(value, Func):
                if value.scope.module is spec.module and (value, name in changed) not in functions:
                    functions.append((value, name in changed))
            elif owner or "." in name:
                # Only an assignment changes a number or a string.
                is_plain = isinstance(value, str | int | float)
                changes = name in (effects.changed if is_plain else changed)
                yield (_home(owner, name), name), changes, name in effects.reset


def _home(owner: Scope | None, name: str) -> Scope | Node | None:
    """A table's rows may contain the same object, so the loop variable counts as one shared variable."""
    if (
        owner
        and not owner.module.declarations(owner.node).get(name)
        and isinstance(owner.names[name], Arr | Obj)
    ):
        return owner.node
    return owner


def _value(scope: Scope, name: str) -> Value:
    owner = scope.scope_of(name)
    return owner.names[name] if owner else None


def _may_change(value: Value, method: str) -> bool:
    """An object's own method may change it. A page object is exempt: its state is in the page."""
    if isinstance(value, Class):
        return bool(effects_of(value.node).changed & {"this", value.name})
    if isinstance(value, Regex):
        return not {"g", "y"}.isdisjoint(value.flags)
    is_setter = isinstance(value, Ref) and value.args is not None and method.startswith("set")
    return not is_handle(value) and (method in CHANGING or is_setter or isinstance(value, Instance | Obj))


def _changes_a_parameter(helper: Value) -> bool:
    if not isinstance(helper, Func):
        return False
    effects = effects_of(helper.node)
    changed = effects.changed | {name for name, method in effects.methods if method in CHANGING}
    return any(text(name) in changed for each in parameters(helper.node) for name in binders(each))


# Several passes go over all of a spec's functions.
@lru_cache(maxsize=16_384)
def effects_of(function: Node) -> _Effects:
    first_uses = free_names(function)
    # The names whose values each local may be, or be a part of.
    aliases: dict[str, set[str]] = {}
    effects = _Effects(set(first_uses), set(), set(), set(), set(), set())

    def alias(pattern: Node, source: Node) -> None:
        aliases.update(dict.fromkeys(map(text, binders(pattern)), _roots(source, aliases)))

    for node in walk(function):
        kind = node.type
        if kind in ("assignment_expression", "augmented_assignment_expression", "update_expression"):
            left = unwrap(kids(node)[0])
            names = {*map(text, binders(left))} or _roots(left, aliases)
            effects.changed.update(names)
            if _is_global(left):
                first_uses.setdefault(text(left), left)
            is_whole = left.type not in _MEMBERS or text(left).removesuffix(".length") in names
            if kind == "assignment_expression" and is_whole:
                read = {text(each) for each in walk(child(node, "right"))}
                effects.reset.update(names & _starting_in(left, first_uses) - read)
        elif kind == "unary_expression" and text(node.children[0]) == "delete":
            effects.changed.update(_roots(child(node, "argument"), aliases))
        elif kind == "variable_declarator" and (value := node.child_by_field_name("value")):
            alias(child(node, "name"), value)
        elif kind == "return_statement":
            effects.returned.update(name for each in kids(node) for name in _roots(each, aliases))
        elif kind == "for_in_statement":
            alias(child(node, "left"), child(node, "right"))
        elif _is_global(node):
            first_uses.setdefault(text(node), node)
            effects.used.add(text(node))
        elif kind == "call_expression":
            target, given = unwrap(callee(node)), arguments(node)
            if text(target) in _CHANGE_THEIR_FIRST and given:
                keys = (part.child_by_field_name("key") or part for each in given[1:] for part in kids(each))
                named = {f"{text(given[0])}.{text(key)}" for key in keys if text(given[0]) in _GLOBALS}
                effects.changed.update(named or _roots(given[0], aliases))
                effects.used.update(named)
            elif target.type == "member_expression":
                owner, method = child(target, "object"), text(child(target, "property"))
                # `[...names].sort()` changes a new array, and nothing that it was made from.
                if unwrap(owner).type != "array" or method not in _ORDERING:
                    effects.methods.update((name, method) for name in _roots(owner, aliases))
                if method == "clear" and owner.type == "identifier":
                    effects.reset.update(_starting_in(target, first_uses))
                for parameter in parameters(given[0]) if given and method in _CALLBACK_METHODS else ():
                    alias(parameter, owner)
            else:
                effects.passed.update(
                    (text(target), name) for each in given for name in _roots(each, aliases)
                )
    effects.returned.update(_roots(child(function, "body"), aliases))
    return effects


def _is_global(node: Node) -> bool:
    return node.type == "member_expression" and text(unwrap(child(node, "object"))) in _GLOBALS


def _roots(node: Node, aliases: dict[str, set[str]]) -> set[str]:
    """The names from whose values an expression's value may come."""
    found, pending = set(), [node]
    while pending:
        node = unwrap(pending.pop())
        if _is_global(node) or node.type in ("identifier", "shorthand_property_identifier", "this"):
            found |= aliases.get(text(node), {text(node)})
        elif node.type == "call_expression":
            target = unwrap(callee(node))
            if text(target).startswith("Object."):
                pending += arguments(node)
            elif (
                target.type != "member_expression"
                or text(child(target, "property")) in _GIVE_PARTS + _ORDERING
            ):
                pending.append(target)
        elif node.type in (*_MEMBERS, "pair"):
            pending.append(child(node, "value" if node.type == "pair" else "object"))
        elif node.type in _CONTAINERS:
            pending += kids(node)
    return found


def _starting_in(node: Node, first_uses: dict[str, Node]) -> set[str]:
    return {name for name, use in first_uses.items() if node.start_byte <= use.start_byte < node.end_byte}
