"""Reports why no tests, or too few, were found in a spec, so that no test is dropped silently."""

from collections.abc import Iterator

from migrator.codemod.reader.fixtures import wanted
from migrator.codemod.reader.imports import OTHER_RUNNERS
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import Spec
from migrator.codemod.reader.values import Func
from migrator.codemod.syntax.tree import callee, text
from migrator.model import Problem


def unseen_tests(spec: Spec, *, was_pruned: bool) -> Iterator[Problem]:
    """Pruning may leave a spec that contains only comments or helpers."""
    path = spec.module.path
    calls = (each for call in spec.calls for each in (call, *call.descendants()))
    titled = [call for call in calls if _has_title_and_body(call)]
    suspects = [call for call in titled if not spec.tests or _takes_fixtures(call)]
    runners = sorted({item.specifier for item in spec.module.imports.values()} & OTHER_RUNNERS)
    if runners and not spec.tests:
        message = f"declares no Playwright test: the file imports {runners[0]}; exclude it with `testIgnore`"
        yield Problem(path, 0, message)
    elif suspects:
        call = suspects[0]
        name = text(callee(call.node) if call.node.type == "call_expression" else call.node).split("\n")[0][
            :60
        ]
        message = f"not all tests were read: `{name}` could not be traced to Playwright's `test`"
        yield Problem(path, call.line if call.file == path else 0, message)
    elif not spec.tests and not was_pruned:
        unknown = next((call for call in spec.calls if not call.function and call.file == path), None)
        cause = f"cannot follow `{unknown.name}`" if unknown else "nothing calls Playwright's `test`"
        yield Problem(path, unknown.line if unknown else 0, f"declares no test: {cause}")


def _has_title_and_body(call: Call) -> bool:
    is_listener = call.member in ("on", "once", "addListener", "addEventListener")
    return not (call.function or is_listener) and len(call.args) > 1 and isinstance(call.args[-1], Func)


def _takes_fixtures(call: Call) -> bool:
    body = call.args[-1]
    return isinstance(call.args[0], str) and isinstance(body, Func) and bool(wanted(body))
