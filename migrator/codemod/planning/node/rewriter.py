"""Applies rules to one test's calls, in the order in which they run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from migrator.codemod.mapping import obstacles
from migrator.codemod.mapping.api import Outcome, Rewrite, Rule, Site, Snapshot, delegation
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import RECURSION, Obstacle
from migrator.codemod.mapping.method_checks import checks_in
from migrator.codemod.mapping.registry import Registry
from migrator.codemod.planning.node.call_replacement import (
    drop_arguments,
    place,
    replace_statement,
    statement_of,
)
from migrator.codemod.planning.replaced_checks import Accounts
from migrator.codemod.reader.evaluator import MAX_STEPS
from migrator.codemod.reader.playwright_types import LOCATING, is_handle
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import UNDEFINED, Func, NotConstant, Obj, Ref
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.names import binders
from migrator.codemod.syntax.tree import FUNCTIONS, Node, arguments, child, parameters, text
from migrator.errors import InputError
from migrator.model import Assertion, Gap
from migrator.project.paths import is_test_code

# Name prefixes of page-object methods that assert, unlike methods whose `expect`s only wait.
CHECKING_METHODS = ("snapshot", "expect", "assert", "verify")
_NOISE = re.compile(r"[\s;]+|\bawait\b")


def checks_the_page(call: Call) -> bool:
    return call.is_matcher and is_handle(call.receiver)


def rule_for(registry: Registry, call: Call) -> Rule | None:
    """A matcher on the page is looked up by its subject's type, as in "locator.toBeVisible"."""
    if checks_the_page(call):
        return registry.by_call.get(f"{getattr(call.receiver, 'kind', '')}.{call.member}")
    return registry.by_call.get(call.name) if call.is_method or not call.function else None


class Rewriter:
    def __init__(
        self,
        context: Context,
        test: SourceTest,
        registry: Registry,
        state: Any,
        *,
        new_edits: Callable[[Module], Edits],
        free_name: Callable[[str], str],
        review: Callable[[Site, Outcome], Outcome],
        accounts: Accounts,
    ) -> None:
        self.context, self.test, self.registry, self.state = context, test, registry, state
        self._new_edits, self._free_name, self._review = new_edits, free_name, review
        self._accounts = accounts
        # Each variable and support function that rules have used, and what it is called in this test.
        self.names: dict[str, str] = {}
        self._edits: dict[Module, Edits] = {}
        self._counters: Counter[str] = Counter()
        self.ledger: dict[tuple[str, Node], Assertion] = {}
        self.gaps: list[Gap] = []
        self.snapshots: list[Snapshot] = []
        # The helpers whose code was rewritten, and so must be copied.
        self.rewritten: set[Node] = set()
        self.has_real_check = self.reads_back = False
        # The names of helpers' parameters that received page objects.
        self.dropped_parameters: set[str] = set()
        # Each rewritten call or kept assertion, with the code that must reach the output for it.
        self.owed: dict[tuple[str, Node], tuple[Call, str | None]] = {}
        # The clicks, and other uses of the page, that leave no code.
        self.dropped_actions: list[Call] = []
        self._recursive: set[Node] = set()
        self._changes = self._debts = self._visits = 0
        self.is_left_to_dom = False

    def name(self, wanted: str) -> str:
        if wanted not in self.names:
            self.names[wanted] = self._free_name(wanted)
        return self.names[wanted]

    def edits(self, module: Module) -> Edits:
        if module not in self._edits:
            self._edits[module] = self._new_edits(module)
        return self._edits[module]

    def visit(self, calls: Sequence[Call], certain: bool = True) -> None:
        for call in calls:
            if self.is_left_to_dom:
                return
            self._visit(call, certain and call.certain)

    def _visit(self, call: Call, certain: bool) -> None:
        self._visits += 1
        if self._visits > MAX_STEPS:
            raise InputError(
                f"too much code to analyse: the limit is {MAX_STEPS:,} calls for a test", call.file, call.line
            )
        if rule := rule_for(self.registry, call):
            self._apply(rule, call, certain)
        elif checks_the_page(call):
            self._block(call, obstacles.NEEDS_DOM)
        elif call.name == "recursion":
            self._recursive.add(call.node)
        elif call.name == "throw" and is_test_code(call.file) and _runs_unseen(call.node):
            self._block(
                call,
                obstacles.UNACCOUNTED.saying("a constructor or getter makes a check, which no rule can map"),
            )
        elif is_handle(call.receiver) or call.is_matcher or call.name.startswith("test."):
            if _only_locates(call):
                if statement := statement_of(call.node, declares=True):
                    replace_statement(statement, "", self.edits(call.module))
            else:
                uses_page = isinstance(call.receiver, Ref) and not call.is_matcher
                unknown = replace(obstacles.UNKNOWN_CALL.saying(call.name), call=call.name)
                self._block(call, obstacles.NEEDS_DOM if uses_page else unknown)
        elif call.function:
            self._helper(call, call.function, certain)
        else:
            self.visit(call.children, certain)

    def _helper(self, call: Call, function: Func, certain: bool) -> None:
        before, debts = self._changes, self._debts
        self.visit(call.children, certain)
        if self._debts > debts or (call.module is self.test.spec and checks_in([call])):
            self.owed[call.file, call.node] = (call, None)
        dropped = [index for index, value in enumerate(call.args) if is_handle(value)]
        if dropped and not drop_arguments(call, function, dropped, self.edits):
            self._block(call, obstacles.CONFLICT)
        declared = parameters(function.node)
        self.dropped_parameters.update(
            text(name) for i in dropped for each in declared[i : i + 1] for name in binders(each)
        )
        if dropped or self._changes > before:
            self._changes += 1
            self.rewritten.add(function.node)
            if function.node in self._recursive:
                self._block(call, RECURSION)

    def _apply(self, rule: Rule, call: Call, certain: bool) -> None:
        if rule.keeps_callbacks:
            self.visit(call.children, certain)
        edits = self.edits(call.module)
        site = Site(call, self.test, self.context, self.state, edits, self.name, self._counters)
        try:
            outcome = self._review(site, next(_unknown_options(rule, call), None) or rule.apply(site))
        except NotConstant as error:
            outcome = obstacles.NOT_CONSTANT.saying(str(error) or f"an argument of `{call.name}`")
        declared = outcome.check if isinstance(outcome, Rewrite) else None
        if isinstance(outcome, Rewrite):
            outcome = self._accounts.review(rule, call, outcome)
        if isinstance(outcome, Rewrite):
            outcome = self._refusal(outcome, certain) or self._placed(outcome, call, edits)
        if isinstance(outcome, Obstacle):
            self._block(call, outcome)
            return
        self.state = self.state if outcome.state is None else outcome.state
        self.gaps += [workaround.at(call) for workaround in outcome.workarounds]
        # A projection may have no code. Its note then says what replaces the check.
        if outcome.code or (declared and (outcome.code is None or declared.fidelity == "exact")):
            self.owed[call.file, call.node] = (call, outcome.code)
            self._debts += 1
        if check := outcome.check:
            entry = Assertion(call.file, call.line, check.fidelity, check.note, prescribed=check.prescribed)
            self.ledger.setdefault((call.file, call.node), entry)
        if declared:
            self.has_real_check |= not declared.reads_back
            self.reads_back |= declared.reads_back
        if outcome.snapshot:
            self.snapshots.append(outcome.snapshot)
            self._counters[outcome.snapshot.counter] += 1

    def _refusal(self, rewrite: Rewrite, certain: bool) -> Obstacle | None:
        if not certain and (rewrite.snapshot or rewrite.state not in (None, self.state)):
            return obstacles.UNSURE_FLOW
        if self.context.exact and rewrite.check and rewrite.check.fidelity == "projected":
            return obstacles.PROJECTION.saying(rewrite.check.note)
        return None

    def _placed(self, rewrite: Rewrite, call: Call, edits: Edits) -> Outcome:
        if rewrite.code is None:
            return rewrite
        self._changes += 1
        if not rewrite.code and (not call.is_method or call.member.startswith(("click", "goTo"))):
            self.dropped_actions.append(call)
        # A rule that takes an argument as a constant would drop any step or assertion inside it.
        if any(b"(" in (argument.text or b"") for argument in arguments(call.node)):
            inside = [key for key in self.owed if key[0] == call.file and _contains(call.node, key[1])]
            self.require_in(rewrite.code, inside)
        return place(call, rewrite.code, edits, drops_result=is_handle(call.result)) or rewrite

    def require_in(self, code: str, owed: Sequence[tuple[str, Node]]) -> None:
        """Adds a gap for each step or assertion in `owed` that `code` lacks."""
        present = _NOISE.sub("", code)
        for key in owed:
            call, wanted = self.owed[key]
            if _NOISE.sub("", wanted or self.edits(call.module).text(call.node)) not in present:
                self._block(call, obstacles.SWALLOWED)

    def _block(self, call: Call, obstacle: Obstacle) -> None:
        self.gaps.append(obstacle.at(call))
        self.is_left_to_dom |= obstacle.kind != "spec" and self.context.falls_back_to_dom
        rule = self.registry.by_call.get(call.name)
        is_action = rule is not None and call.is_method and not call.member.startswith(CHECKING_METHODS)
        if call.is_matcher or (
            call.is_method and not is_action and any(c.is_matcher for c in call.descendants())
        ):
            self.ledger[call.file, call.node] = Assertion(call.file, call.line, "lost", obstacle.message)


def _contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte < inner.start_byte and inner.end_byte <= outer.end_byte


def _only_locates(call: Call) -> bool:
    """Creating a locator has no effect. Only an action on the locator needs a rule."""
    if call.function:
        return is_handle(call.result) and all(
            each.function or each.member in LOCATING for each in call.descendants()
        )
    return call.member in LOCATING and isinstance(call.receiver, Ref)


def _unknown_options(rule: Rule, call: Call) -> Iterator[Obstacle]:
    if rule.positional is None:
        return
    extra = [value for value in call.args[rule.positional :] if value is not UNDEFINED]
    options = extra[0] if extra else Obj({})
    if len(extra) > 1 or not isinstance(options, Obj) or options.open:
        yield obstacles.UNKNOWN_OPTION.saying(f"these arguments of `{call.name}`")
        return
    # An option that the page object turns on by default counts as given.
    defaults = [
        name
        for each in delegation(call)
        if each.function
        for parameter in parameters(each.function.node)
        if child(parameter, "pattern").type == "object_pattern"
        for name in map(text, binders(parameter))
        if each.bound.get(name) not in (None, UNDEFINED, False, "")
    ]
    for key in (*options.props, *defaults):
        if key not in rule.options:
            yield obstacles.UNKNOWN_OPTION.saying(f"the option `{key}` of `{call.name}`")


def _runs_unseen(node: Node) -> bool:
    """Whether the node is in a constructor or getter, which rules never see."""
    while node.parent and node.type not in FUNCTIONS:
        node = node.parent
    return node.type == "method_definition" and any(
        text(part) in ("get", "constructor") for part in node.children
    )
