"""Finds the checks in code that a rule, or a harness's set-up, replaces."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.values import Func
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import FUNCTIONS, Node, arguments, callee, child, kids, line, text, walk

_ENDS_THE_TEST = ("throw", "Promise.reject", "process.exit", "process.abort")
_ASSERTING_MODULES = ("assert", "assert/strict", "chai")
_BRANCHES = ("if_statement", "while_statement", "switch_case")


@dataclass(frozen=True)
class InnerCheck:
    """A place that can fail the original on purpose."""

    module: Module
    node: Node
    # "throw", or the name of a matcher or of a wait.
    kind: str
    # Whether the check waits for the page. A wait, like a decorator, may or may not be meant as a check.
    is_wait: bool = False

    @property
    def place(self) -> str:
        return f"{self.module.path}:{line(self.node)}"

    @cached_property
    def id(self) -> str:
        """Ignores layout, comments and timeouts, and changes when the check itself changes."""
        return f"{self.kind}:{_digest(self.node, self.kind)}"


def is_assertion(call: Call) -> bool:
    return call.is_matcher or (
        not call.function
        and (call.name in _ENDS_THE_TEST or call.name.partition(".")[0] in _ASSERTING_MODULES)
    )


def checks_in(
    calls: Iterable[Call], functions: Iterable[object] = (), kept: Callable[[Module], bool] = lambda _: False
) -> list[InnerCheck]:
    """The checks in the calls and functions, at any depth, outside the modules that are `kept` running."""
    below = [each for call in calls for each in (call, *call.descendants())]
    found = {call.node: check for call in below if (check := _as_check(call))}
    # A branch that looks decided here may depend on run-time state.
    for function in {*functions, *(call.function for call in below)}:
        if isinstance(function, Func):
            found |= {
                node: InnerCheck(function.scope.module, node, "throw") for node in _throws(function.node)
            }
            for node in _decorators(function.node):
                found[node] = InnerCheck(function.scope.module, node, "decorator", is_wait=True)
    checks = (check for check in found.values() if not kept(check.module))
    return sorted(checks, key=lambda check: (check.module.path, check.node.start_byte))


def _as_check(call: Call) -> InnerCheck | None:
    on_page = not call.function and is_handle(call.receiver)
    waits = on_page and call.member.startswith("waitFor") and call.member != "waitForTimeout"
    return InnerCheck(call.module, call.node, call.member, on_page) if waits or is_assertion(call) else None


def _decorators(method: Node) -> Iterator[Node]:
    """The name of each decorator of the method. Their code is not followed."""
    while (before := method.prev_named_sibling) and before.type in ("decorator", "comment"):
        method = before
        for named in kids(before):
            yield callee(named) if named.type == "call_expression" else named


@lru_cache(maxsize=512)
def _throws(function: Node) -> list[Node]:
    """The function's `throw` statements, and its calls of a `new Promise`'s `reject`."""
    nodes = list(walk(function))
    promises = (node for node in nodes if node.type == "new_expression" and text(kids(node)[0]) == "Promise")
    executors = (given for node in promises for given in arguments(node)[:1])
    rejecting = {
        text(name) for each in executors for name in kids(each.child_by_field_name("parameters"))[1:2]
    }
    return [
        node
        for node in nodes
        if node.type == "throw_statement"
        or (node.type == "call_expression" and text(callee(node)) in rejecting)
    ]


@lru_cache(maxsize=512)
def _digest(node: Node, kind: str) -> str:
    parts = [node]
    while (around := parts[-1].parent) and around.type not in FUNCTIONS:
        parts.append(around)
    conditions = (
        each.child_by_field_name("condition") or kids(each)[0] for each in parts if each.type in _BRANCHES
    )
    # The checks in a retried block have ids of their own.
    tokens = (token for part in (*conditions, node) for token in _tokens(part, skip_blocks=kind == "toPass"))
    return hashlib.sha256("\0".join(tokens).encode(errors="replace")).hexdigest()[:6]


def _tokens(root: Node, *, skip_blocks: bool) -> Iterator[str]:
    pending = [root]
    while pending:
        node = pending.pop()
        key = child(node, "key") if node.type == "pair" else node
        is_limit = node.type in ("pair", "shorthand_property_identifier") and text(key) == "timeout"
        if is_limit or node.type in ("comment", *";,(){}") or (skip_blocks and node.type in FUNCTIONS):
            continue
        if node.type == "string":
            yield string_value(node)
        elif node.children:
            pending += reversed(node.children)
        else:
            yield text(node)
