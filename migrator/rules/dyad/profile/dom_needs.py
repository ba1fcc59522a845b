"""Reads one call for signs that it needs something that Dyad's DOM glue stubs."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from migrator.codemod.mapping.browser import locator_steps, page_code
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.playwright_types import IN_PAGE, LOCATING
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Arr, Obj, Ref, Unknown, Value, truth
from migrator.codemod.syntax.tree import Node, Source, child, kids, parameters, text, walk
from migrator.codemod.syntax.uses import (
    method_calls,
    strings_in,
    strings_passed_to,
    used_names,
    values_of_key,
)
from migrator.project.checkout import Project
from migrator.rules.dyad.profile import dom_stubs as stubs
from migrator.rules.dyad.profile.dom_components import StubbedComponents

_FIXTURES = "e2e-tests/fixtures"
_REPLY_FILES = (("", ".md"), ("engine/", ".md"), ("engine/", ".ts"))
_TEST_CASE = re.compile(r"\btc=([\w/-]+)")
# These calls' arguments are only for people to read.
_NARRATING = ("console.", "test.step", "Error")
# In the page, these calls' arguments name an element or a storage key.
_LOOKING_UP = frozenset(
    {"querySelector", "querySelectorAll", "closest", "matches", "createElement", "getElementById"}
    | {"getElementsByTagName", "getElementsByClassName", "getItem", "setItem"}
)
_TYPING = frozenset({"fill", "type", "pressSequentially", "insertText", "sendPrompt"})
# The only template that is copied from the checkout; the others are cloned from GitHub.
_LOCAL_TEMPLATE = "react"


def stubbed_needs(project: Project, components: StubbedComponents, call: Call) -> Iterator[Obstacle]:
    if not call.function and call.name.startswith(_NARRATING):
        return
    if call.name in stubs.BY_CALL:
        yield stubs.BY_CALL[call.name]
    if words := [word for arg in call.args for word in _own_texts(arg)]:
        yield from stubs.IN_ARGUMENT.found(words)
    if keys := _switched_on(call):
        yield from stubs.IN_KEY.found(keys)
    if call.member in _TYPING:
        yield from stubs.IN_REPLY.found(words)
        for name in (name for word in words for name in _TEST_CASE.findall(word)):
            yield from _needs_of_reply(project.root, name)
    if call.function:
        return
    # Creating a locator needs nothing; only using it does.
    if call.member not in LOCATING or call.is_matcher:
        steps = [word for _, word in locator_steps(call.receiver)]
        takes_code_first = call.member in IN_PAGE and not call.member.startswith("$")
        selectors = words[:1] if call.name.startswith("page.") and not takes_code_first else []
        yield from stubs.IN_LOCATOR.found(steps + selectors)
        yield from (stub for word in steps + selectors for stub in components.rendering(word))
        if call.member == "selectOption" and _picks_remote_template(steps, words):
            yield stubs.NETWORK
    if call.name == "electronApp.evaluate":
        if not _is_mocked(page_code(call)):
            yield stubs.ELECTRON
    elif call.member in IN_PAGE and (code := page_code(call)):
        names = (name for name in sorted(used_names(code)) if name.isidentifier())
        sought = strings_passed_to(code, _LOOKING_UP)
        yield from stubs.IN_PAGE_CODE.found([" ".join((*names, *sought))])
        yield from (stub for word in sought for stub in components.rendering(word))
    elif call.name.startswith("child_process."):
        yield from stubs.IN_COMMAND.found(words)
        if call.member.endswith("Sync"):
            listed = (item for arg in call.args if isinstance(arg, Arr) for item in arg.items)
            yield from stubs.IN_SYNC_COMMAND.found(
                [*words, *(w for item in listed for w in _own_texts(item))]
            )


def hook_needs(project: Project, components: StubbedComponents, call: Call) -> Iterator[Obstacle]:
    yield from stubbed_needs(project, components, call)
    yield from stubs.IN_HOOK.found(word for arg in call.args for word in _own_texts(arg))


def _own_texts(value: Value) -> list[str]:
    """A string, or the known pieces of one; not what went into a value that is read at run time."""
    if isinstance(value, Unknown) and value.is_template:
        return [piece for piece in value.sources if isinstance(piece, str)]
    return [value] if isinstance(value, str) else []


def _switched_on(call: Call) -> list[str]:
    if call.name.startswith("="):
        return [call.member]
    keys = [
        key
        for arg in call.args
        if type(arg) is Obj
        for key, value in arg.props.items()
        if truth(value) is not False
    ]
    # A setting that the test reads back, as in `expect(settings.isRunning)`.
    return [*keys, call.receiver.member] if call.is_matcher and isinstance(call.receiver, Ref) else keys


def _picks_remote_template(steps: list[str], words: list[str]) -> bool:
    return any(step.endswith("template-select") for step in steps) and words != [_LOCAL_TEMPLATE]


def _is_mocked(code: Node | None) -> bool:
    first = parameters(code)[:1] if code else []
    pattern = first[0].child_by_field_name("pattern") if first else None
    if not code or not pattern or pattern.type != "object_pattern":
        return False
    made = (text(child(node, "constructor")) for node in walk(code) if node.type == "new_expression")
    return (
        {text(part) for part in kids(pattern)} <= stubs.MAIN_PROCESS_MODULES
        and {name for name, _ in method_calls(code)} <= stubs.MAIN_PROCESS_CALLS
        and "BrowserWindow" not in made
    )


def _needs_of_reply(root: Path, name: str) -> Iterator[Obstacle]:
    for path in (f"{root}/{_FIXTURES}/{folder}{name}{end}" for folder, end in _REPLY_FILES):
        if os.path.isfile(path):
            yield from _needs_of_script(Path(path).read_bytes(), is_code=path.endswith(".ts"))


@lru_cache(maxsize=256)
def _needs_of_script(content: bytes, *, is_code: bool) -> list[Obstacle]:
    reply = content.decode("utf-8-sig", "replace")
    if not is_code:
        return stubs.IN_REPLY.found([reply])
    code = Source("reply.ts", reply).root
    found = stubs.IN_TOOL_NAME.found(values_of_key(code, "name"))
    found += stubs.IN_REPLY.found(["\n".join(strings_in(code))])
    # A line keeps one gap for each code, and declining the tool must not hide another install.
    return [each for each in found if each is not stubs.ADDS_DEPENDENCY or stubs.INSTALL not in found]
