"""Gaps in how a test is declared, which block every target whatever the test's body does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from migrator.codemod.mapping.gaps import Obstacle, browser_only
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.suite import HOOKS
from migrator.codemod.reader.suite_files import loading_order
from migrator.codemod.reader.values import MAX_ITEMS, Func
from migrator.codemod.syntax.edits import commented_start
from migrator.codemod.syntax.tree import Node, Source, Span, child, kids
from migrator.model import Gap, PlannedTest

_KEEP = re.compile(r"migrate-keep\b:?[ \t]*(.*?)[ \t]*(?:\*/)?$", re.MULTILINE)
_KEPT = browser_only("kept", "kept in Playwright: {}")
_NO_REASON = Obstacle(
    "keep-without-reason", "spec", "`migrate-keep` gives no reason", "Write `// migrate-keep: why`."
)
_DYNAMIC = Obstacle(
    "dynamic-tests",
    "rule",
    "the test's title, or whether it exists, is known only at run time",
    "Declare the test from constant data, and use `test.skip(condition)` for a condition.",
)
_OPAQUE = Obstacle(
    "opaque-test", "rule", "the test's body is not a known function", "Write the body in the spec."
)
_EXPECTED_FAILURE = Obstacle(
    "expected-failure",
    "rule",
    "`test.fail` passes on any failure, so a migrated copy could pass for the wrong reason",
    "Migrate the test once the bug is fixed and `test.fail` is removed.",
)
_IMPORTED = Obstacle(
    "imported-test",
    "rule",
    "this test is declared at the top level of a file that the spec imports",
    "Move the test into a spec, or into a function that the spec calls.",
)
_UNREAD = Obstacle(
    "unread-test-source",
    "rule",
    "`test` comes from `{}`, which could not be read, so the fixtures are unknown",
    "Install the project's packages, or extend `test` of @playwright/test in the project.",
)
_FILTERED_OUT = Obstacle("filtered-out", "spec", "Playwright's config excludes the test")
_MAY_BE_FILTERED_OUT = Obstacle(
    "maybe-filtered-out",
    "spec",
    "Playwright's config may exclude the test, depending on a value that is known only at run time",
    "Make `npx playwright test --list` work, so that Playwright can decide.",
)
_TOO_LARGE = Obstacle(
    "value-too-large",
    "rule",
    f"this expression builds too much data to evaluate: the limit is {MAX_ITEMS:,} items in an array",
    "Use less data, or keep the test in Playwright.",
)
_OPAQUE_HOOK = Obstacle(
    "opaque-hook", "rule", "the body of a hook is not a known function", "Write the body in the project."
)


def declaration_gaps(test: SourceTest) -> Iterator[Gap]:
    declaration = test.declaration
    if declaration.imported:
        yield _IMPORTED.in_module(*declaration.imported)
    if test.is_skipped:
        return
    yield from _kept(test)
    if declaration.api.unread:
        yield _UNREAD.saying(declaration.api.unread).at(declaration.call)
    yield from (_OPAQUE_HOOK.at(call) for call in test.settings if call.member in HOOKS)
    if test.is_filtered_out:
        yield _FILTERED_OUT.at(declaration.call)
    elif test.may_be_filtered_out:
        yield _MAY_BE_FILTERED_OUT.at(declaration.call)
    if test.overflow:
        yield _TOO_LARGE.at(test.overflow)
    if not declaration.is_static:
        yield _DYNAMIC.at(declaration.call)
    if not isinstance(declaration.body, Func):
        yield _OPAQUE.at(declaration.call)
    failing = [call for call in (*test.settings, *test.calls) if call.name in ("test.fail", "testInfo.fail")]
    if "fail" in declaration.api.path or failing:
        yield _EXPECTED_FAILURE.at(failing[0] if failing else declaration.call)


def imported_once(tests: Sequence[PlannedTest]) -> tuple[PlannedTest, ...]:
    """A file runs once, so Playwright lists its tests under the first spec that loads it."""
    places = {
        index: (gap.file, gap.line, test.title)
        for index, test in enumerate(tests)
        for gap in test.gaps
        if gap.code == _IMPORTED.code
    }
    owners: dict[tuple[str, int, str], str] = {}
    for index in sorted(places, key=lambda index: loading_order(tests[index].spec)):
        owners.setdefault(places[index], tests[index].spec)
    return tuple(test for at, test in enumerate(tests) if at not in places or owners[places[at]] == test.spec)


@lru_cache(maxsize=1)
def _has_keep_comment(source: Source) -> bool:
    return b"migrate-keep" in source.data


@lru_cache(maxsize=1)
def _header_of(source: Source) -> tuple[Span, ...]:
    first = kids(source.root)[0]
    return ((0, first.start_byte),) if first.type == "import_statement" else ()


def _kept(test: SourceTest) -> Iterator[Gap]:
    """Finds `migrate-keep` above the test or a block around it, in the test, or at the top of the file."""
    source = test.spec.source
    if not _has_keep_comment(source):
        return
    anchor, spans = test.declaration.anchor, [*_header_of(source)]
    node: Node = source.root
    while node != anchor:
        node = node.child_with_descendant(anchor) or anchor
        spans.append((commented_start(source, node), node.start_byte))
    body = test.declaration.body
    inside = (
        child(body.node, "body").children if isinstance(body, Func) and body.scope.module is test.spec else []
    )
    spans += [(part.start_byte, part.end_byte) for part in inside if part.type == "comment"]
    for start, end in spans:
        if found := _KEEP.search(source.slice(start, end)):
            yield (_KEPT.saying(found[1]) if found[1] else _NO_REASON).in_module(test.spec, anchor)
            return
