"""Runs statements. Where a branch cannot be decided, both sides run, and their calls are uncertain."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING

from migrator.codemod.reader import classes
from migrator.codemod.reader.expressions import key_name
from migrator.codemod.reader.scope import Call, Lazy, Scope
from migrator.codemod.reader.values import UNDEFINED, UNKNOWN, Arr, Func, Obj, Unknown, Value, truth
from migrator.codemod.syntax.names import VARIABLES, binders, without_export
from migrator.codemod.syntax.tree import Node, child, kids, text

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator


class Exit(Enum):
    RETURN = 1
    THROW = 2
    BREAK = 3
    CONTINUE = 4


def bind(machine: Evaluator, pattern: Node, value: Value, scope: Scope) -> None:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        name = text(pattern)
        scope.names[name] = value
        if type(value) is Func and not value.name:
            value.name = name
    elif kind in ("required_parameter", "optional_parameter"):
        default = pattern.child_by_field_name("value")
        bind(machine, child(pattern, "pattern"), _or_default(machine, value, default, scope), scope)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        bind(
            machine,
            child(pattern, "left"),
            _or_default(machine, value, child(pattern, "right"), scope),
            scope,
        )
    elif kind == "rest_pattern":
        bind(machine, kids(pattern)[0], value, scope)
    elif kind == "object_pattern":
        _bind_object(machine, pattern, value, scope)
    elif kind == "array_pattern":
        index = 0
        for part in pattern.children:
            if part.type == ",":
                index += 1
            elif part.type == "rest_pattern":
                rest = Arr(value.items[index:], value.open) if isinstance(value, Arr) else Unknown((value,))
                bind(machine, part, rest, scope)
            elif part.is_named and part.type != "comment":
                bind(machine, part, machine.member(value, str(index), part, scope), scope)


def _or_default(machine: Evaluator, value: Value, default: Node | None, scope: Scope) -> Value:
    return machine.evaluate(default, scope) if default and value is UNDEFINED else value


def _bind_object(machine: Evaluator, pattern: Node, value: Value, scope: Scope) -> None:
    taken = set()
    for part in kids(pattern):
        if part.type == "rest_pattern":
            rest: Value = Unknown((value,))
            if isinstance(value, Obj):
                rest = Obj({key: item for key, item in value.props.items() if key not in taken}, value.open)
            bind(machine, part, rest, scope)
            continue
        is_pair = part.type == "pair_pattern"
        key = part.child_by_field_name("key" if is_pair else "left") or part
        name = key_name(machine, key, scope) or "[]"
        taken.add(name)
        bind(
            machine,
            child(part, "value") if is_pair else part,
            machine.member(value, name, part, scope),
            scope,
        )


def declare_lazily(machine: Evaluator, statement: Node, scope: Scope) -> bool:
    """Binds a declaration's names before it runs, as functions above it may use them."""
    declaration = without_export(statement)
    kind = declaration.type
    if kind in ("function_declaration", "generator_function_declaration"):
        name = text(child(declaration, "name"))
        scope.names[name] = Func(declaration, scope, name)
    elif kind in ("class_declaration", "abstract_class_declaration"):
        scope.names[text(child(declaration, "name"))] = Lazy(
            lambda: classes.define(machine, declaration, scope)
        )
    elif kind == "enum_declaration":
        scope.names[text(child(declaration, "name"))] = Lazy(lambda: _enum(machine, declaration, scope))
    elif kind in ("interface_declaration", "type_alias_declaration"):
        scope.names.setdefault(text(child(declaration, "name")), UNKNOWN)
    elif kind in VARIABLES and scope.parent is None:
        for declarator in kids(declaration):
            for binder in binders(child(declarator, "name")):
                scope.names[text(binder)] = _lazy_variable(machine, declarator, text(binder), scope)
    else:
        return False
    return True


def _lazy_variable(machine: Evaluator, declarator: Node, name: str, scope: Scope) -> Lazy:
    def force() -> Value:
        _declare(machine, declarator, scope)
        return scope.names[name]

    return Lazy(force)


def _enum(machine: Evaluator, node: Node, scope: Scope) -> Value:
    members: dict[str, Value] = {}
    for part in kids(child(node, "body")):
        given = part.child_by_field_name("value")
        name = key_name(machine, part.child_by_field_name("name") or part, scope)
        members[name or "[]"] = machine.evaluate(given, scope) if given else UNKNOWN
    return Obj(members)


def _declare(machine: Evaluator, declarator: Node, scope: Scope) -> None:
    given = declarator.child_by_field_name("value")
    value = machine.evaluate(given, scope) if given else UNDEFINED
    bind(machine, child(declarator, "name"), value, scope)
    machine.bound(declarator, value, scope)


def _variables(machine: Evaluator, node: Node, scope: Scope) -> None:
    for declarator in kids(node):
        _declare(machine, declarator, scope)


_HOISTED = frozenset(
    {"function_declaration", "class_declaration", "enum_declaration"}
    | {"interface_declaration", "type_alias_declaration"}
)


def run_block(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    inner = machine.scope_in(scope, node)
    parts = node.named_children
    for statement in parts:
        if statement.type in _HOISTED:
            declare_lazily(machine, statement, inner)
    for statement in parts:
        if ended := machine.run(statement, inner):
            return ended
    return None


def _if(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    condition = machine.evaluate(child(node, "condition"), scope)
    verdict = truth(condition)
    then, clause = child(node, "consequence"), kids(node.child_by_field_name("alternative"))
    if verdict is not None:
        machine.decided(node, verdict, scope)
        if verdict:
            return machine.run(then, scope)
        return machine.run(clause[0], scope) if clause else None
    first = machine.doubtfully(lambda: machine.run(then, scope), condition)
    second = machine.doubtfully(lambda: machine.run(clause[0], scope)) if clause else None
    if first and second:
        return second if first is Exit.THROW else first
    # A throw fails the test, so what follows it still runs in every run that matters.
    if {first, second} - {None, Exit.THROW}:
        machine.doubt += 1
    return None


def _repeat_in_doubt(machine: Evaluator, node: Node, scope: Scope) -> None:
    def once() -> None:
        for field in ("increment", "body"):
            if part := node.child_by_field_name(field):
                machine.run(part, scope)

    machine.doubtfully(once)


def _for_each(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    items = machine.evaluate(child(node, "right"), scope)
    if text(child(node, "operator")) == "in":
        items = Arr(list(items.props), items.open) if isinstance(items, Obj) else UNKNOWN
    if not isinstance(items, Arr) or items.open or len(items.items) > machine.unroll_limit:
        inner = machine.scope_in(scope, node)
        bind(machine, child(node, "left"), machine.member(items, "[]", node, scope), inner)
        _repeat_in_doubt(machine, node, inner)
        return None
    for item in list(items.items):
        inner = machine.scope_in(scope, node)
        bind(machine, child(node, "left"), item, inner)
        ended = machine.run(child(node, "body"), inner)
        if ended and ended is not Exit.CONTINUE:
            return None if ended is Exit.BREAK else ended
    return None


def _loop(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    """`for`, `while` and `do`: unrolled while the condition is constant and each iteration is certain."""
    inner = machine.scope_in(scope, node)
    condition, step = node.child_by_field_name("condition"), node.child_by_field_name("increment")
    if start := node.child_by_field_name("initializer"):
        machine.run(start, inner)
    doubt = machine.doubt
    for _ in range(machine.unroll_limit):
        verdict = truth(machine.evaluate(condition, inner)) if condition else None
        if not step or verdict is None or machine.doubt > doubt:
            break
        if not verdict:
            return None
        ended = machine.run(child(node, "body"), inner)
        if ended and ended is not Exit.CONTINUE:
            return None if ended is Exit.BREAK else ended
        # Each iteration has its own variables, which the tests declared in it close over.
        previous, inner = inner, machine.scope_in(scope, node)
        inner.names.update(previous.names)
        machine.evaluate(step, inner)
    _repeat_in_doubt(machine, node, inner)
    return None


def _try(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    ended = machine.run(child(node, "body"), scope)
    if handler := node.child_by_field_name("handler"):
        inner = machine.scope_in(scope, handler)
        if caught := handler.child_by_field_name("parameter"):
            bind(machine, caught, UNKNOWN, inner)
        if machine.doubtfully(lambda: machine.run(child(handler, "body"), inner)) not in (ended, Exit.THROW):
            machine.doubt += bool(ended and ended is not Exit.THROW)
            ended = None
    if finalizer := node.child_by_field_name("finalizer"):
        return machine.run(child(finalizer, "body"), scope) or ended
    return ended


def _switch(machine: Evaluator, node: Node, scope: Scope) -> None:
    subject = machine.evaluate(child(node, "value"), scope)
    for case in kids(child(node, "body")):
        ended = machine.doubtfully(lambda case=case: run_block(machine, case, scope), subject)  # type: ignore[misc]
        machine.doubt += ended is Exit.RETURN


def _return(machine: Evaluator, node: Node, scope: Scope) -> Exit:
    given = kids(node)
    machine.returned.append((machine.evaluate(given[0], scope) if given else UNDEFINED, machine.condition))
    return Exit.RETURN


def _evaluate(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    for part in kids(node):
        machine.evaluate(part, scope)
    if node.type != "throw_statement":
        return None
    machine.calls.append(Call("throw", node, scope.module, certain=machine.is_certain))
    return Exit.THROW


def _export(machine: Evaluator, node: Node, scope: Scope) -> Exit | None:
    declaration = without_export(node)
    return None if declaration is node else machine.run(declaration, scope)


STATEMENTS: dict[str, Callable[[Evaluator, Node, Scope], Exit | None]] = {
    "expression_statement": _evaluate,
    "throw_statement": _evaluate,
    "lexical_declaration": _variables,
    "variable_declaration": _variables,
    "statement_block": run_block,
    "if_statement": _if,
    "for_in_statement": _for_each,
    "for_statement": _loop,
    "while_statement": _loop,
    "do_statement": _loop,
    "try_statement": _try,
    "switch_statement": _switch,
    "return_statement": _return,
    "export_statement": _export,
    "labeled_statement": lambda machine, node, scope: machine.run(child(node, "body"), scope),
    "break_statement": lambda *_: Exit.BREAK,
    "continue_statement": lambda *_: Exit.CONTINUE,
    **dict.fromkeys(
        [*_HOISTED, "comment", "import_statement", "empty_statement", "ambient_declaration"],
        lambda *_: None,
    ),
}
