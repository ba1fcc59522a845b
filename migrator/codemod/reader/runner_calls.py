"""What calling `test` and `expect` does."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from migrator.codemod.reader.playwright_types import TEST_INFO
from migrator.codemod.reader.scope import Call, Scope
from migrator.codemod.reader.suite import HOOKS, Declaration, Expectation, Hook, Suite, TestApi, extended
from migrator.codemod.reader.values import UNDEFINED, Func, Obj, Ref, Unknown, Value, either, is_known
from migrator.codemod.syntax.tree import Node, arguments, line, text
from migrator.errors import InputError

if TYPE_CHECKING:
    from migrator.codemod.reader.evaluator import Evaluator

MAX_TESTS = 10_000
_DECLARING = {(), ("only",), ("skip",), ("fixme",), ("fail",), ("fail", "only")}
_MODIFIERS = ("not", "resolves", "rejects")


def call_test(machine: Evaluator, api: TestApi, args: tuple[Value, ...], node: Node, scope: Scope) -> Value:
    path, suite = api.path, machine.suite
    call = Call(".".join(("test", *path)), node, scope.module, args, certain=machine.is_certain)
    if path == ("extend",):
        given = args[0] if args and isinstance(args[0], Obj) else Obj({})
        if args and isinstance(args[0], Ref):
            api = replace(api, unread=api.unread or args[0].path)
        return replace(api, path=(), fixtures=extended(api.fixtures, given, node, scope.module))
    if path == ("info",):
        machine.calls.append(call)
        return TEST_INFO
    if suite is None:
        call.children, call.result = machine.run_callbacks(args, [], sure=path == ("step",))
        machine.calls.append(call)
        return call.result
    if machine.spec_call:
        machine.declaring.append(machine.spec_call)
    if scope.module is machine.spec:
        machine.declaring.append(node)
    body = args[-1] if args else None
    if path in _DECLARING and len(args) > 1 and (not path or not isinstance(body, str)):
        _declare(machine, suite, api, call)
    elif path[:1] == ("describe",) and isinstance(body, Func):
        title = _title(call) if len(args) > 1 else None
        machine.suite = Suite(title, suite, call, path[1:], api.skip_if)
        suite.entries.append(machine.suite)
        try:
            machine.splice(body, UNDEFINED, ())
        finally:
            machine.suite = suite
    elif len(path) == 1 and path[0] in HOOKS and isinstance(body, Func):
        suite.entries.append(Hook(path[0], body, api.fixtures, call))
    elif path[:1] == ("describe",) and path[-1] != "configure":
        raise InputError("the function of this `describe` is known only at run time", call.file, call.line)
    elif len(args) > 1 and isinstance(args[0], str) and isinstance(body, Func):
        # A variant that the project added to `test`.
        _declare(machine, suite, replace(api, unread=api.unread or call.name), call)
    else:
        suite.entries.append(call)
    return UNDEFINED


def _title(call: Call) -> str:
    title = call.args[0]
    return title if isinstance(title, str) else text(arguments(call.node)[0]).strip("`")


def _declare(machine: Evaluator, suite: Suite, api: TestApi, call: Call) -> None:
    if machine.declared >= MAX_TESTS:
        raise InputError(f"declares more than the limit of {MAX_TESTS:,} tests", call.file, line(call.node))
    titled = [call, *(block.call for block in suite.lineage() if block.call and block.title is not None)]
    is_static = not machine.doubt and all(is_known(each.args[0]) for each in titled)
    anchor = machine.spec_call or call.node
    machine.declared += 1
    suite.entries.append(Declaration(_title(call), call, call.args[-1], api, suite, anchor, is_static))


def call_expect(
    machine: Evaluator, chain: Expectation, args: tuple[Value, ...], node: Node, scope: Scope
) -> Value:
    modifiers = chain.modifiers
    if chain.has_subject and modifiers and modifiers[-1] not in _MODIFIERS:
        call = Call(f"expect.{modifiers[-1]}", node, scope.module, args, chain.subject, machine.is_certain)
        call.modifiers, call.children = modifiers[:-1], chain.children
        if isinstance(chain.subject, Func):
            call.children = machine.run_callbacks((chain.subject,), [])[0]
        machine.calls.append(call)
        return Unknown()
    if modifiers[-1:] == ("configure",):
        return Expectation(("configured",))
    if modifiers[-1:] == ("extend",):
        return Expectation()
    if modifiers[-1:] == ("poll",):
        children, polled = machine.run_callbacks(args[:1], [])
        return Expectation(modifiers, polled, True, children)
    if set(modifiers) <= {"soft", "configured"}:
        return Expectation(modifiers, args[0] if args else UNDEFINED, True)
    # An asymmetric matcher, such as expect.any(String).
    return Unknown(args)


def either_test(first: Value, second: Value, condition: Value) -> Value:
    if isinstance(first, TestApi) and isinstance(second, TestApi) and first is not second:
        return first.or_else(second, condition)
    return either(first, second)
