"""The evaluator's state: which branches are undecided, the calls so far, and the writes to undo."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from migrator.codemod.reader import calls, members, statements
from migrator.codemod.reader.builtins import ROOT
from migrator.codemod.reader.expressions import EXPRESSIONS, anything, member_name, spread_items
from migrator.codemod.reader.loader import Loader
from migrator.codemod.reader.runner_calls import MAX_TESTS, either_test
from migrator.codemod.reader.scope import Call, Lazy, Module, Scope
from migrator.codemod.reader.statements import STATEMENTS, Exit
from migrator.codemod.reader.suite import Suite
from migrator.codemod.reader.values import (
    MAX_ITEMS,
    UNDEFINED,
    UNKNOWN,
    Arr,
    Func,
    Instance,
    Obj,
    Ref,
    TooLarge,
    Unknown,
    Value,
    either,
)
from migrator.codemod.syntax.names import binders
from migrator.codemod.syntax.tree import Node, arguments, child, line, parameters, require_valid, text
from migrator.errors import InputError
from migrator.project.checkout import Project

T = TypeVar("T")
Trace = tuple[tuple[Call, ...], Value, Mapping[str, Value]]

# Statements run for one test, or for one spec's declarations. The longest real test takes under 1,000.
MAX_STEPS = 60_000
_MAX_ROUNDS = 200
_MAX_ITEMS_IN_ALL = 50 * MAX_ITEMS
# The name of the call that stands for an expression whose value outgrew the limit.
TOO_LARGE = "too large"
_ABSENT = object()


class Evaluator:
    def __init__(self, project: Project) -> None:
        self.loader = Loader(self, project)
        self.calls: list[Call] = []
        # How many undecided branches enclose the running code, and how many enclosed its function.
        self.doubt = 0
        self._doubt_at_entry = 0
        self.condition: Value = None
        self.returned: list[tuple[Value, Value]] = []
        self.constructing: list[Instance] = []
        self._running: set[Node] = set()
        self.steps = self._items = 0
        self.has_overflowed = False
        self.in_page_object = False
        self.free_text_calls: Collection[str] = ()
        # While declarations are read; None inside a test.
        self.suite: Suite | None = None
        # The spec, or the file that is being loaded.
        self.spec: Module | None = None
        # The outermost running call in the spec to one of the project's functions.
        self.spec_call: Node | None = None
        self.declaring: list[Node] = []
        self.declared = 0
        # For the running test: each variable that was given a browser object, and each decided `if`.
        self.handles: list[tuple[Module, Node, Value]] = []
        self.decisions: list[tuple[Module, Node, bool]] = []
        self.traced: dict[Hashable, Trace] = {}
        self.shared_traces: set[tuple[Call, ...]] = set()
        self.writes = 0
        self._state_changed = False
        self._undo: list[Callable[[], object]] | None = None

    @property
    def is_certain(self) -> bool:
        return self.doubt == self._doubt_at_entry

    @property
    def can_reuse(self) -> bool:
        return self.suite is None and not self._state_changed

    @property
    def unroll_limit(self) -> int:
        return _MAX_ROUNDS if self.suite is None else MAX_TESTS + 1

    def is_shared(self, calls: tuple[Call, ...]) -> bool:
        return calls in self.shared_traces

    def evaluate(self, node: Node, scope: Scope) -> Value:
        try:
            return EXPRESSIONS.get(node.type, anything)(self, node, scope)
        except TooLarge:
            self.calls.append(Call(TOO_LARGE, node, scope.module))
            self.has_overflowed = True
            return UNKNOWN

    def allot(self, added: int, size: int = 0) -> None:
        """Counts an array's new items against the limit for one array, and the limit for all arrays."""
        self._items += added
        if added + size > MAX_ITEMS or (added and self._items > _MAX_ITEMS_IN_ALL):
            raise TooLarge

    def run(self, node: Node, scope: Scope) -> Exit | None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            message = (
                f"too much code to analyse: the limit is {MAX_STEPS:,} statements for a test or top level"
            )
            raise InputError(message, scope.module.path, line(node))
        if statement := STATEMENTS.get(node.type):
            return statement(self, node, scope)
        self.evaluate(node, scope)
        return None

    def member(self, owner: Value, name: str, node: Node, scope: Scope) -> Value:
        return members.read(self, owner, name, node, scope)

    def call_expression(self, node: Node, scope: Scope) -> Value:
        return calls.call_expression(self, node, scope)

    def call(self, function: Value, this: Value, args: tuple[Value, ...], node: Node, scope: Scope) -> Value:
        return calls.call(self, function, this, args, node, scope)

    def arguments(self, node: Node, scope: Scope) -> tuple[Value, ...]:
        return tuple(spread_items(self, arguments(node), scope).items)

    def either(self, first: Value, second: Value, condition: Value = None) -> Value:
        return either_test(first, second, condition)

    def scope_in(self, scope: Scope, node: Node) -> Scope:
        return Scope(scope, scope.module, node, self.doubt)

    def lookup(self, name: str, scope: Scope) -> Value:
        owner = scope.scope_of(name)
        if owner is None:
            if name in ("__dirname", "__filename"):
                file = f"{ROOT}/{scope.module.path}"
                return file if name == "__filename" else file.rpartition("/")[0]
            return UNKNOWN if name == "this" else Ref(name)
        value = owner.names[name]
        if type(value) is Lazy:
            # A name that is read during its own evaluation, as in an import cycle, is unknown.
            owner.names[name] = UNKNOWN
            try:
                with self.apart():
                    value = value.force()
            finally:
                owner.names[name] = value
        return value

    def assign(self, target: Node, value: Value, node: Node, scope: Scope) -> None:
        if target.type in ("member_expression", "subscript_expression"):
            owner = self.evaluate(child(target, "object"), scope)
            members.write(self, owner, member_name(self, target, scope), value, node, scope)
            return
        found = self.scope_in(scope, node)
        statements.bind(self, target, value, found)
        for name in map(text, binders(target)):
            if declaring := scope.scope_of(name):
                self._set_variable(declaring, name, found.names[name])
        self.bound(node, value, scope)

    def _set_variable(self, owner: Scope, name: str, value: Value) -> None:
        unsure, in_helper = self.doubt > owner.doubt, owner.module is not self.spec
        if in_helper and owner.parent:
            # A helper's local variable ends with its call, so there is nothing to undo.
            owner.names[name] = either(value, owner.names[name]) if unsure else value
        else:
            self.store(owner.names, name, value, unsure, shared=in_helper)

    def store(
        self, slots: dict[str, Value], name: str, value: Value, unsure: bool, *, shared: bool = False
    ) -> None:
        before = slots.get(name, _ABSENT)
        self._note_write(lambda: slots.pop(name) if before is _ABSENT else slots.update({name: before}))
        self._state_changed |= shared
        slots[name] = either(value, UNDEFINED if before is _ABSENT else before) if unsure else value

    def append(self, array: Arr, values: Sequence[Value]) -> None:
        size = len(array.items)
        self._note_write(lambda: array.items.__delitem__(slice(size, None)))
        array.items += values

    def loosen(self, container: Arr | Obj, *added: Value) -> None:
        """Marks a container's contents as unknown, after a change that is not followed."""
        was_open = container.open
        self._note_write(lambda: setattr(container, "open", was_open))
        container.open = True
        if isinstance(container, Arr):
            self.append(container, added)
        else:
            for name in list(container.props):
                self.store(container.props, name, Unknown(added), unsure=True)

    def _note_write(self, undo: Callable[[], object]) -> None:
        self.writes += 1
        if self._undo is not None:
            self._undo.append(undo)

    def bound(self, node: Node, value: Value, scope: Scope) -> None:
        if type(value) is Instance or (type(value) is Ref and value.kind):
            self.handles.append((scope.module, node, value))

    def decided(self, node: Node, verdict: bool, scope: Scope) -> None:
        self.decisions.append((scope.module, node, verdict))

    def doubtfully(self, action: Callable[[], T], condition: Value = None) -> T:
        doubt, outer = self.doubt, self.condition
        self.doubt, self.condition = doubt + 1, condition
        try:
            return action()
        finally:
            self.doubt, self.condition = doubt, outer

    def splice(self, function: Func, this: Value, args: tuple[Value, ...]) -> Value:
        """Runs a function as part of the calling code, with no call of its own in the trace."""
        return self._invoke(function, this, args)[0]

    def trace(self, function: Func, this: Value, args: tuple[Value, ...]) -> Trace:
        outer, entry = self.calls, self._doubt_at_entry
        self.calls, self._doubt_at_entry = [], self.doubt
        try:
            result, bound = self._invoke(function, this, args)
            return tuple(self.calls), result, bound
        finally:
            self.calls, self._doubt_at_entry = outer, entry

    def run_callbacks(
        self, args: Sequence[Value], given: list[Value], *, sure: bool = False
    ) -> tuple[tuple[Call, ...], Value]:
        """Runs the functions among a call's arguments; unless `sure`, any number of times or never."""
        outer, doubt = self.calls, self.doubt
        self.calls, self.doubt = [], doubt + (not sure)
        result: Value = UNKNOWN
        try:
            for function in args:
                if type(function) is Func:
                    result = self.splice(function, UNDEFINED, (*given, UNKNOWN, UNKNOWN))
            return tuple(self.calls), result
        finally:
            self.calls, self.doubt = outer, doubt

    def _invoke(
        self, function: Func, this: Value, args: tuple[Value, ...]
    ) -> tuple[Value, Mapping[str, Value]]:
        node = function.node
        if node in self._running:
            self.calls.append(Call("recursion", node, function.scope.module, args, this, certain=False))
            return UNKNOWN, {}
        if node.has_error:
            require_valid(function.scope.module.source, node)
        scope = self.scope_in(function.scope, node)
        if node.type != "arrow_function":
            scope.names["this"], scope.names["<home>"] = this, function.home
        saved = self.doubt, self.returned, self.condition
        self.returned, self.condition = [], None
        self._running.add(node)
        try:
            for index, parameter in enumerate(parameters(node)):
                is_rest = scope.module.source.data.startswith(b"...", parameter.start_byte)
                value = (
                    Arr(list(args[index:])) if is_rest else args[index] if index < len(args) else UNDEFINED
                )
                statements.bind(self, parameter, value, scope)
            bound = dict(scope.names)
            return self._result(child(node, "body"), scope), bound
        finally:
            self._running.discard(node)
            self.doubt, self.returned, self.condition = saved

    def _result(self, body: Node, scope: Scope) -> Value:
        if body.type != "statement_block":
            return self.evaluate(body, scope)
        if not self.run(body, scope) or not self.returned:
            self.returned.append((UNDEFINED, None))
        result = self.returned.pop()[0]
        for value, condition in reversed(self.returned):
            result = self.either(value, result, condition)
        return result

    @contextmanager
    def apart(self, suite: Suite | None = None) -> Iterator[None]:
        """For work that outlives the running test: loading a module, or making a fixture."""
        saved = self.calls, self.doubt, self._doubt_at_entry, self.suite, self._undo, self._running
        rest = self._state_changed, self.writes, self.handles, self.decisions
        self.calls, self.doubt, self._doubt_at_entry, self.suite, self._undo = [], 0, 0, suite, None
        self._running, self.handles, self.decisions = set(), [], []
        try:
            yield
        finally:
            self.calls, self.doubt, self._doubt_at_entry, self.suite, self._undo, self._running = saved
            self._state_changed, self.writes, self.handles, self.decisions = rest

    @contextmanager
    def loading(self, module: Module, suite: Suite) -> Iterator[None]:
        """For a file's top level, which runs the same whatever asked for the file."""
        saved = self.spec, self.spec_call, self.declaring, self.declared, self.steps, self.in_page_object
        self.spec, self.spec_call, self.declaring, self.declared, self.steps = module, None, [], 0, 0
        self.in_page_object, items, self._items = False, self._items, 0
        try:
            with self.apart(suite):
                yield
        finally:
            self.spec, self.spec_call, self.declaring, self.declared, self.steps, self.in_page_object = saved
            self._items = items

    @contextmanager
    def one_test(self) -> Iterator[None]:
        """What a test assigns is undone after it, so that no plan depends on the tests before it."""
        with self.apart():
            undo = self._undo = []
            self.steps, self._items, self._state_changed = 0, 0, False
            try:
                yield
            finally:
                for step in reversed(undo):
                    step()
