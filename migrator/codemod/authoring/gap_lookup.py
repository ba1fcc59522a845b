"""Finds the call behind a reported gap, from its place or its name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.registry import Registry
from migrator.codemod.reader.playwright_types import LOCATING, is_handle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.errors import InputError
from migrator.project.paths import real, relative
from migrator.project.root import locations
from migrator.project.toml_validation import nearest


@dataclass(frozen=True)
class CallSite:
    spec: Spec
    test: SourceTest
    call: Call


def split_place(target: str) -> tuple[str, int] | None:
    found = re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?", target)
    return (found[1], int(found[2])) if found else None


def find_use(context: Context, target: str, mapped: Registry) -> CallSite:
    """`target` is FILE:LINE or a call's name. `mapped` has the rules known without running code."""
    place = split_place(target)
    use = _at_place(context, *place, mapped) if place else _by_name(context, target)
    call = use.call
    if rule := mapped.by_call.get(call.name):
        message = f"`{call.name}` already has a rule: see `migrate rules explain {rule.id}`"
        raise InputError(message, call.file, call.line)
    if call.is_matcher and is_handle(call.receiver):
        message = "a rule cannot map a check on a page or locator; move the check into a page-object method"
        raise InputError(message, call.file, call.line)
    return use


def _by_name(context: Context, name: str) -> CallSite:
    uses = list(_uses(context, all_specs(context.project)))
    if matching := [use for use in uses if use.call.name == name]:
        return min(matching, key=_case_size)
    seen = {use.call.name.lower(): use.call.name for use in uses}
    guess = seen.get(nearest(name, seen))
    hint = f"did you mean `{guess}`?" if guess else "give a call's name or FILE:LINE, as a gap reports them"
    raise InputError(f"no test calls `{name}`; {hint}")


def _case_size(use: CallSite) -> int:
    """The size of the spec without its other tests, which is what a new case would contain."""
    others = {test.declaration.anchor for test in use.spec.tests} - {use.test.declaration.anchor}
    return len(use.spec.module.source.data) - sum(node.end_byte - node.start_byte for node in others)


def _at_place(context: Context, given: str, line: int, mapped: Registry) -> CallSite:
    project = context.project
    files = [file for file in locations(project.root, given) if file.is_file()]
    path = relative(project.root, real(files[0])) if len(files) == 1 else None
    if not path:
        raise InputError("no such file in the project", given)
    # A gap may lie in a helper, which any spec may call.
    specs = [path] if context.reader.read(path, traced=False).tests else all_specs(project)
    uses = [use for use in _uses(context, specs) if use.call.file == path and use.call.line == line]
    if not uses:
        raise InputError("no test makes a call here that a rule could map", path, line)
    return min(uses, key=lambda use: (use.call.name in mapped.by_call, not use.call.is_method))


def _uses(context: Context, specs: Sequence[str]) -> Iterator[CallSite]:
    for path in specs:
        # `migrate` itself reports unreadable specs.
        with suppress(InputError):
            spec = context.reader.read(path)
            yield from (CallSite(spec, test, call) for test in spec.tests for call in _mappable(test.calls))


def _mappable(calls: Sequence[Call]) -> Iterator[Call]:
    """Rules see into helpers and callbacks, but not into page objects."""
    pending, seen = list(reversed(calls)), set()
    while pending:
        call = pending.pop()
        if call in seen:
            continue
        seen.add(call)
        is_on_handle = is_handle(call.receiver)
        if call.is_matcher or (is_on_handle and (call.function or call.member not in LOCATING)):
            yield call
        if not (call.function and is_on_handle):
            pending += reversed(call.children)
