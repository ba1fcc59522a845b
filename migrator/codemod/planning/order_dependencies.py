"""Finds the tests of a spec that depend on other tests having run, or being declared."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from migrator.codemod.planning.shared_variables import CHANGING, effects_of, ties
from migrator.codemod.planning.side_effects import (
    LEAVING,
    READING,
    chain,
    effects,
    is_for_its_value,
    is_function,
    outside,
)
from migrator.codemod.reader.scope import Call, all_calls
from migrator.codemod.reader.specs import Part, SourceTest, Spec
from migrator.codemod.reader.values import Func
from migrator.codemod.syntax.names import free_names
from migrator.codemod.syntax.tree import Node, arguments, kids, outermost, text, walk

_WRITE_FILES = {"writeFile", "appendFile", "mkdir", "copyFile", "cp", "rename", "rm", "unlink"}
_PLAIN_TYPES = (": string", ": number", ": boolean")
_SWITCHED = "the test's loop filters out some cases, which would then be in neither suite"
_BRANCHES = ("if_statement", "ternary_expression", "binary_expression", "switch_statement")
_NEEDED = "a test that stays in Playwright depends on this test, through {}"


@dataclass(frozen=True)
class Need:
    """Tests in `readers` depend on state that `writers` set: all of them, or if `ordered`, earlier ones."""

    reason: str
    writers: Sequence[SourceTest]
    readers: Sequence[SourceTest]
    ordered: bool = True
    # The variable, file or global that stores the state, if any.
    storage: str = ""


def needed(spec: Spec, dropped: Collection[SourceTest]) -> dict[SourceTest, str]:
    """The tests of `dropped` that the spec's other tests depend on, each with the reason."""
    places = {test: place for place, test in enumerate(spec.tests)}
    dropped, kept = set(dropped), dict[SourceTest, str]()
    switched = {anchor for anchor in _by_anchor(spec) if _has_switch(spec, anchor)}
    kept |= {test: _SWITCHED for test in dropped if test.declaration.anchor in switched}
    dropped -= kept.keys()
    needs = [*_by_declaration(spec), *by_state(spec)] if len(dropped) < len(places) else []
    while True:
        found: dict[SourceTest, str] = {}
        for need in needs:
            last = max((places[test] for test in need.readers if test not in dropped), default=-1)
            limit = last if need.ordered or last < 0 else len(places)
            found |= {test: need.reason for test in need.writers if test in dropped and places[test] < limit}
        if not found:
            return kept
        kept |= found
        dropped -= found.keys()


def tied(spec: Spec, *, by_declaration: bool) -> Iterator[tuple[str, Set[SourceTest]]]:
    """Groups of tests that pass state to each other, each with the name that stores the state."""
    yield from ((tie.name, tie.tests) for tie in ties(spec))
    places = {test: place for place, test in enumerate(spec.tests)}
    for need in by_state(spec):
        writers, readers = ([places[test] for test in tests] for tests in (need.writers, need.readers))
        if writers and readers and (min(writers) < max(readers) if need.ordered else by_declaration):
            yield need.storage, {*need.writers, *need.readers}


def _has_switch(spec: Spec, anchor: Node) -> bool:
    """Whether the test is declared in a loop that filters or skips cases, or declares conditionally."""
    is_conditional, node = False, anchor
    while node.parent:
        inner, node = node, node.parent
        is_conditional |= node.type in _BRANCHES
        is_each = node.type == "call_expression" and chain(node)[-1] in ("forEach", "map")
        if not (is_each or node.type in ("for_in_statement", "for_statement")):
            continue
        cases = node.child_by_field_name("function" if is_each else "right") or node.children[0]
        tables = [
            cases,
            *filter(None, map(spec.module.declarations(spec.module.source.root).get, free_names(cases))),
        ]
        filters = (each for table in tables for each in walk(table) if each.type == "property_identifier")
        before = (
            each for each in outside(inner, lambda each: each in spec.declaring) if each.type in LEAVING
        )
        if is_conditional or any(text(each) in ("filter", "slice") for each in filters) or any(before):
            return True
    return False


def _by_declaration(spec: Spec) -> Iterator[Need]:
    for tests in _by_anchor(spec).values():
        yield Need("declared together with a test that stays in Playwright", tests, tests, ordered=False)
    groups: dict[object, list[SourceTest]] = {}
    for test in spec.tests:
        if not test.is_skipped and (serial := next((each for each in test.suites if each.is_serial), None)):
            groups.setdefault(serial, []).append(test)
    yield from (Need(_NEEDED.format("their serial group"), tests, tests) for tests in groups.values())
    for tie in ties(spec):
        yield Need(_NEEDED.format(f"`{tie.name}`"), [*tie.tests], [*tie.tests], ordered=False)


@lru_cache(maxsize=1)
def by_state(spec: Spec) -> Sequence[Need]:
    return [*_by_state(spec)]


def _by_state(spec: Spec) -> Iterator[Need]:
    """The dependencies that loops, serial groups and `ties` do not reveal."""
    declared = Counter(spec.declaring)
    for anchor, tests in _by_anchor(spec).items():
        if _does_more_than_declare(anchor, tests, declared[anchor]):
            yield Need(_NEEDED.format("a side effect of its declaration"), tests, spec.tests, ordered=False)
    if len(spec.tests) < 2:
        return
    # What runs, and for which tests: each test with its own hooks, and each `beforeAll`.
    steps = [([part for part in test.parts if part.kind != "beforeAll"], [test]) for test in spec.tests]
    hooks: dict[Call, tuple[list[Part], list[SourceTest]]] = {}
    for test in spec.tests:
        for part in (part for part in test.parts if part.kind == "beforeAll"):
            hooks.setdefault(part.call, ([part], []))[1].append(test)
    steps += hooks.values()
    left = [dict(_left_behind(parts, tests[0])) for parts, tests in steps]
    names = {thing: name for things in left for thing, name in things.items()}
    used = [set(_used(parts)) for parts, _ in steps] if names else []
    for thing, name in names.items():
        # A step that writes a file or a global itself does not depend on another step's write.
        readers = [
            test
            for (_, tests), uses, own in zip(steps, used, left, strict=True)
            if thing in uses and not (thing == name and thing in own)
            for test in tests
        ]
        writers = [tests for (_, tests), things in zip(steps, left, strict=True) if thing in things]
        reason = _NEEDED.format(f"`{name}`")
        yield Need(reason, [tests[0] for tests in writers if len(tests) == 1], readers, storage=name)
        # A `beforeAll` runs as long as one of its tests is left.
        yield from (
            Need(reason, each, [*set(readers) - set(each)], storage=name) for each in writers if len(each) > 1
        )


def _by_anchor(spec: Spec) -> dict[Node, list[SourceTest]]:
    groups: dict[Node, list[SourceTest]] = {}
    for test in spec.tests:
        groups.setdefault(test.declaration.anchor, []).append(test)
    return groups


def _does_more_than_declare(anchor: Node, tests: Sequence[SourceTest], declared: int) -> bool:
    """Whether the call changes a variable, returns a used value, or adds a hook to the enclosing block."""
    if anchor.type != "call_expression":
        return False
    if any(each.type != "call_expression" for part in arguments(anchor) for each in _writes(part)):
        return True
    if anchor == tests[0].declaration.call.node:
        return False
    parent = outermost(anchor).parent
    if is_for_its_value(anchor) and parent and parent.type in ("variable_declarator", "member_expression"):
        return True
    blocks = {suite: suite.call for test in tests for suite in test.suites if suite.call}
    own = [suite for suite, call in blocks.items() if not _contains(call, tests[0], anchor)]
    return declared > len(tests) + sum(1 + len(suite.hooks) + len(suite.settings) for suite in own)


def _writes(node: Node) -> Iterator[Node]:
    found = () if is_function(node) else effects(node, is_function)
    return (each for each in found if each.type != "new_expression")


def _contains(call: Call, test: SourceTest, anchor: Node) -> bool:
    return call.module is test.spec and call.node.start_byte <= anchor.start_byte < call.node.end_byte


def _calls(parts: Sequence[Part]) -> list[Call]:
    return list(all_calls([call for part in parts for call in part.calls]))


def _functions(parts: Sequence[Part], calls: Sequence[Call]) -> list[Func]:
    called = (call.function for call in calls if call.function)
    return [*dict.fromkeys((*(part.function for part in parts), *called))]


def _left_behind(parts: Sequence[Part], test: SourceTest) -> Iterator[tuple[Hashable, str]]:
    """The state that outlives these parts of a test and that they may change, each with its name."""
    for call in (calls := _calls(parts)):
        if call.name.startswith(("=process.env.", "=globalThis.", "=global.")):
            yield call.name[1:], call.name[1:]
        elif call.name.startswith("fs") and call.member.removesuffix("Sync") in _WRITE_FILES:
            target = call.args[call.member.startswith(("copy", "cp", "rename")) :][:1]
            yield from ((path, path) for path in target if isinstance(path, str))
    prepared = set(_prepared(test))
    for function in _functions(parts, calls):
        does, scope = effects_of(function.node), function.scope
        handled = {name for name, method in does.methods if method not in READING}
        handled |= {name for helper, name in does.passed if helper != "expect"}
        changed = does.changed | {name for name, method in does.methods if method in CHANGING}
        for name in does.used & (handled | changed):
            owner = scope.scope_of(name)
            # Tests that share a trace share a helper's locals here, but not in a real run.
            lasts = owner and (owner is owner.module.scope or owner.module is test.spec)
            is_data = owner and not isinstance(owner.names[name], Func)
            if (owner, name) in prepared or (lasts and is_data and name in changed):
                yield (owner, name), name


def _prepared(test: SourceTest) -> Iterator[Hashable]:
    """The variables in which a `beforeAll` leaves an object, such as a page, for all its tests."""
    for hook in (part.function for part in test.parts if part.kind == "beforeAll"):
        for name in effects_of(hook.node).changed:
            if owner := hook.scope.scope_of(name):
                declarators = kids(owner.module.declarations(owner.node).get(name))
                if not any(text(each) == name + kind for each in declarators for kind in _PLAIN_TYPES):
                    yield owner, name


def _used(parts: Sequence[Part]) -> Iterator[Hashable]:
    """The earlier state that these parts of a test may read."""
    calls = _calls(parts)
    texts = [arg for call in calls for arg in call.args if isinstance(arg, str)]
    yield from texts
    # A path needs its folders.
    yield from (
        each[:end] for each in texts if len(each) < 500 for end, mark in enumerate(each) if mark == "/"
    )
    fresh: set[Hashable] = set()
    for function in _functions(parts, calls):
        does, scope = effects_of(function.node), function.scope
        fresh |= {(scope.scope_of(name), name) for name in does.reset}
        yield from {(scope.scope_of(name), name) for name in does.used} - fresh
        if does.used & {"process", "globalThis", "global"}:
            members = (node for node in walk(function.node) if node.type == "member_expression")
            yield from (".".join(chain(node)) for node in members)


def asks_for_its_project(test: SourceTest) -> bool:
    """Whether the test, a helper or a fixture reads `testInfo.project`, and so may vary by project."""
    fixtures = (run.fixture.definition for run in test.fixtures.values() if run.fixture)
    conditions = (arg for call in test.settings for arg in call.args)
    functions = (
        *_functions(test.parts, _calls(test.parts)),
        *(each for each in (*fixtures, *conditions) if isinstance(each, Func)),
    )
    nodes = (node for function in functions for node in walk(function.node))
    chains = (chain(node)[1:][-2:] for node in nodes if node.type == "member_expression")
    return any(names[0] == "project" and names[-1] in ("name", "use", "metadata") for names in chains)
