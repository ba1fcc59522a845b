"""Evaluates calls: of the project's functions, of packages and of Playwright."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from migrator.codemod.reader import builtins, classes, playwright_types
from migrator.codemod.reader.define_config import define_config
from migrator.codemod.reader.expressions import member_name
from migrator.codemod.reader.runner_calls import call_expect, call_test
from migrator.codemod.reader.scope import Call, Scope
from migrator.codemod.reader.suite import Expectation, TestApi
from migrator.codemod.reader.values import (
    PRIMITIVES,
    UNDEFINED,
    UNKNOWN,
    Arr,
    Class,
    Func,
    Instance,
    Obj,
    Ref,
    TooLarge,
    Unknown,
    Value,
    frozen,
)
from migrator.codemod.syntax.tree import Node, callee, child, text, unwrap

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator, Trace

_MUTATING = frozenset({"pop", "shift", "unshift", "splice", "sort", "reverse", "fill"})
_LARGEST_KEY = 50
_PROMISE = frozenset({"then", "catch", "finally"})


def call_expression(machine: Evaluator, node: Node, scope: Scope) -> Value:
    target = unwrap(callee(node))
    if target.type in ("member_expression", "subscript_expression"):
        return _method_call(machine, target, node, scope)
    if target.type == "super":
        classes.call_super(machine, machine.arguments(node, scope), node, scope)
        return UNDEFINED
    function = Ref("require") if target.type == "import" else machine.evaluate(target, scope)
    return call(machine, function, UNDEFINED, machine.arguments(node, scope), node, scope)


def _method_call(machine: Evaluator, target: Node, node: Node, scope: Scope) -> Value:
    subject = child(target, "object")
    if subject.type == "super":
        home, this = machine.lookup("<home>", scope), machine.lookup("this", scope)
        method = classes.find_method(
            home.base if isinstance(home, Class) else None, text(child(target, "property"))
        )
        return call(machine, method, this, machine.arguments(node, scope), node, scope)
    owner = machine.evaluate(subject, scope)
    name, args = member_name(machine, target, scope), machine.arguments(node, scope)
    if name in _PROMISE and not (isinstance(owner, Ref) and name == "then"):
        children, handled = machine.run_callbacks(args, [owner if name == "then" else UNKNOWN])
        machine.calls.append(
            Call(f"promise.{name}", node, scope.module, args, owner, machine.is_certain, children)
        )
        return handled if name == "then" else machine.either(owner, handled)
    if isinstance(owner, str):
        result = builtins.string_method(owner, name, args)
        machine.allot(len(result.items) if isinstance(result, Arr) else 0)
        return result
    if isinstance(owner, Arr):
        return _array_call(machine, owner, name, args, node, scope)
    if isinstance(owner, Func) and name in ("call", "apply", "bind"):
        rest = args[1].items if name == "apply" and len(args) > 1 and isinstance(args[1], Arr) else args[1:]
        return (
            owner if name == "bind" else call(machine, owner, (*args, UNDEFINED)[0], tuple(rest), node, scope)
        )
    return call(machine, machine.member(owner, name, target, scope), owner, args, node, scope, name)


def _array_call(
    machine: Evaluator, array: Arr, name: str, args: tuple[Value, ...], node: Node, scope: Scope
) -> Value:
    if name in ("push", "unshift", "splice"):
        try:
            machine.allot(len(args), len(array.items))
        except TooLarge:
            machine.loosen(array)
            raise
    if name == "push" and not machine.doubt:
        machine.append(array, args)
        return UNKNOWN
    if name == "push" or name in _MUTATING:
        machine.loosen(array, *args)
    elif name == "concat" or len(array.items) <= machine.unroll_limit:

        def invoke(function: Value, given: list[Value]) -> Value:
            if isinstance(function, Func) and not function.name:
                return machine.splice(function, UNDEFINED, tuple(given))
            return call(machine, function, UNDEFINED, tuple(given), node, scope)

        if (result := builtins.array_method(array, name, args, invoke)) is not None:
            machine.allot(len(result.items) if isinstance(result, Arr) else 0)
            return result
    children, result = machine.run_callbacks(args, [machine.member(array, "[]", node, scope), UNKNOWN])
    machine.calls.extend(children)
    return Unknown((array, result, *args))


def call(
    machine: Evaluator,
    function: Value,
    this: Value,
    args: tuple[Value, ...],
    node: Node,
    scope: Scope,
    name: str = "",
) -> Value:
    if type(function) is Ref:
        return _call_outside(machine, function, args, node, scope)
    if type(function) is Func:
        return _call_project(machine, function, this, args, node, scope, name)
    if type(function) is Expectation:
        return call_expect(machine, function, args, node, scope)
    if type(function) is TestApi:
        return call_test(machine, function, args, node, scope)
    if callable(function):
        return function(args)
    # An unresolved call. Planners reject it if it involves a page object or a locator.
    children, result = machine.run_callbacks(args, [Unknown((this,))] * 2)
    label = f"{this.label}.{name}" if isinstance(this, Instance) and this.label else f"?.{name}"
    machine.calls.append(Call(label, node, scope.module, args, this, machine.is_certain, children))
    return Unknown((function, result, *args))


def _call_outside(
    machine: Evaluator, function: Ref, args: tuple[Value, ...], node: Node, scope: Scope
) -> Value:
    path, owner = function.path, function.parent
    kind = owner.kind if owner else ""
    if not kind:
        if path == "require" and args and isinstance(args[0], str):
            return machine.loader.require(scope.module, args[0], node)
        if path == "playwright.mergeTests":
            apis = [arg for arg in args if isinstance(arg, TestApi)]
            unread = next((api.unread for api in apis if api.unread), path if len(apis) < len(args) else "")
            fixtures = {name: each for api in apis for name, each in api.fixtures.items()}
            return TestApi(fixtures, unread=unread, package=max((api.package for api in apis), default=""))
        if path == "playwright.mergeExpects":
            return Expectation()
        if args and isinstance(args[0], TestApi) and not path.startswith("console."):
            # A package may wrap `test`, and add any fixture.
            wrapped = args[0] if path == "Object.assign" else replace(args[0], unread=path)
            machine.calls.append(Call(path, node, scope.module, args, owner, machine.is_certain))
            return wrapped
        if path == "playwright.defineConfig":
            return define_config(args)
        if path == "Object.assign" and args and isinstance(args[0], Obj):
            machine.loosen(args[0], *args[1:])
        if (known := builtins.library_call(path, args)) is not None:
            return known
    member = function.member
    result = Ref(
        f"{path}()", owner, member, args, playwright_types.result_kind(kind, member, args) if kind else ""
    )
    if result.kind in ("page", "electronApp"):
        result = Ref(result.kind, kind=result.kind)
    name = f"{kind}.{member}" if kind and not kind.endswith("[]") and member != "then" else path
    made = Call(name, node, scope.module, tuple(map(frozen, args)), owner, machine.is_certain, result=result)
    if any(type(arg) is Func for arg in args):
        given = playwright_types.callback_args(result, kind, args)
        made.children, returned = machine.run_callbacks(args, given, sure=name == "page.evaluate")
        result.also = (returned,)
    machine.calls.append(made)
    return result


def _call_project(
    machine: Evaluator,
    function: Func,
    this: Value,
    args: tuple[Value, ...],
    node: Node,
    scope: Scope,
    member: str,
) -> Value:
    label = (this.label or this.cls.name) if isinstance(this, Instance) else ""
    name = f"{label}.{member or function.name}" if label else function.name or "function"
    made = Call(
        name, node, scope.module, tuple(map(frozen, args)), this, machine.is_certain, function=function
    )
    outer, was_in_page_object = machine.spec_call, machine.in_page_object
    if outer is None and scope.module is machine.spec:
        machine.spec_call = node
    # No planner asks where a page object's own run-time data came from, so its uses can share a trace.
    given = tuple(UNKNOWN if _is_run_time_data(arg) else arg for arg in args) if was_in_page_object else args
    if name in machine.free_text_calls:
        given = (UNKNOWN, *given[1:])
    machine.in_page_object = was_in_page_object or bool(label)
    try:
        made.children, made.result, made.bound = _trace_once(machine, function, this, given)
    finally:
        machine.spec_call, machine.in_page_object = outer, was_in_page_object
    if label and isinstance(made.result, Instance):
        classes.label(made.result, f"{name}()")
    elif label and (isinstance(made.result, Unknown) or _is_run_time_data(made.result)):
        made.result = Ref(f"{name}()", None, function.name, made.args)
    machine.calls.append(made)
    return made.result


def _is_run_time_data(value: Value) -> bool:
    return (type(value) is Unknown and not value.is_template) or (type(value) is Ref and not value.kind)


def _trace_once(machine: Evaluator, function: Func, this: Value, args: tuple[Value, ...]) -> Trace:
    """Helpers and page objects are traced once for all tests that pass the same arguments."""
    shared = function.scope.parent is None and function.scope.module is not machine.spec
    key = _key((function, this, *args)) if shared and machine.can_reuse else None
    if key is not None and key in machine.traced:
        return machine.traced[key]
    writes = machine.writes
    trace = machine.trace(function, this, args)
    # The arrays and objects that a page object fills are its own, unless a test passed them in.
    is_repeatable = writes == machine.writes or (
        machine.in_page_object and machine.can_reuse and not any(type(arg) is Arr for arg in args)
    )
    if key is not None and is_repeatable and isinstance(trace[1], (*PRIMITIVES, Ref, Unknown)):
        machine.traced[key] = trace
        machine.shared_traces.add(trace[0])
    return trace


def _key(values: tuple[Value, ...], depth: int = 3) -> tuple[object, ...] | None:
    parts: list[object] = []
    for value in values:
        if isinstance(value, Obj | Arr):
            if len(value.props if isinstance(value, Obj) else value.items) > _LARGEST_KEY:
                return None
            items = (*value.props, *value.props.values()) if isinstance(value, Obj) else tuple(value.items)
            inner = _key(items, depth - 1) if depth and not value.open else None
            if inner is None:
                return None
            parts.append((type(value), inner))
        else:
            parts.append((type(value), value))
    return tuple(parts)
