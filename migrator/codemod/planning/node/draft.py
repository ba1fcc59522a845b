"""One rewritten test, in the pieces that a template puts together."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from migrator.codemod.mapping import obstacles
from migrator.codemod.planning.node.call_replacement import statement_of
from migrator.codemod.planning.node.comments import drop_orphan_comments, leading_remarks
from migrator.codemod.planning.node.implicit_setup import carry_surroundings
from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.planning.node.time_limit import Limit, time_limit
from migrator.codemod.planning.node.used_declarations import Closure, Needs
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import Part, SourceTest, Spec
from migrator.codemod.reader.suite import SKIPS
from migrator.codemod.reader.values import Func
from migrator.codemod.syntax.edits import commented_start
from migrator.codemod.syntax.names import binders, free_names
from migrator.codemod.syntax.tree import Node, arguments, child, kids, parameters, span, text, walk

# Of these settings, only the timeout affects what a test checks.
_SCHEDULING = ("test.describe.configure", "test.setTimeout", "test.slow")


@dataclass
class Draft:
    title: str
    describe: str
    comments: str
    # By kind ("beforeAll", ..., "test"), each as the statements of a function.
    bodies: dict[str, list[str]]
    needs: Needs
    skip_if: str
    timeout: Limit
    # The rules' last state, and the name that each generated identifier has in this test.
    state: Any
    names: dict[str, str]
    _name: Callable[[str], str]

    def use(self, wanted: str) -> str:
        """The name of a variable or support function, for the code around the test."""
        self.needs.unbound.add(self._name(wanted))
        return self._name(wanted)


def make_draft(spec: Spec, rewriter: Rewriter, folder: str, reserved: Collection[str]) -> Draft:
    test = rewriter.test
    dropped = (
        _drop_handle_variables(rewriter)
        | rewriter.dropped_parameters
        | {name for part in test.parts for name, is_data in _fixture_names(test, part) if not is_data}
    )
    _mark_unreached_branches(rewriter)
    for call in rewriter.dropped_actions:
        drop_orphan_comments(call.node, rewriter.edits(call.module))
    closure = Closure(rewriter, folder, dropped, reserved)
    bodies: dict[str, list[str]] = {}
    data: dict[str, str] = {}
    for part in test.parts:
        function = part.function
        code = _body(rewriter, function)
        given = {name: key for name, key in _fixture_names(test, part) if key}
        used = given.keys() & free_names(child(function.node, "body")).keys()
        for name in sorted(used - data.keys()):
            closure.constant(name, test.fixtures[given[name]].value, function.scope.module, function.node)
        data |= given
        closure.add(f"{{\n{code}\n}}", function.scope, child(function.node, "body"), given)
        bodies.setdefault(part.kind, []).append(_with_hook_comments(part, code))
    conditions = [test.declaration.api.skip_if, *(suite.skip_if for suite in test.suites)]
    conditions += _settings(rewriter, closure)
    if "?" in conditions:
        rewriter.gaps.append(
            obstacles.NOT_CONSTANT.saying("whether the test is skipped").at(test.declaration.call)
        )
    carry_surroundings(rewriter.context.reader, spec, test, closure)
    timeout = time_limit(rewriter, closure)
    rewriter.gaps += closure.gaps
    carried = [each.code for each in (*closure.needs.shared, *closure.needs.local)]
    if not closure.gaps:
        code = "".join([*carried, *(code for each in bodies.values() for code in each)])
        rewriter.require_in(code, list(rewriter.owed))
    suffix = f" ({spec.duplicates[test]})" if test in spec.duplicates else ""
    return Draft(
        title=test.declaration.title + suffix,
        describe=f"{test.title}{suffix} (integration)",
        comments=leading_remarks(test),
        bodies=bodies,
        needs=closure.needs,
        skip_if=" || ".join(dict.fromkeys(filter(None, conditions))),
        timeout=timeout,
        state=rewriter.state,
        names=rewriter.names,
        _name=rewriter.name,
    )


def _fixture_names(test: SourceTest, part: Part) -> Iterator[tuple[str, str]]:
    """Each name in a function's parameters, with its fixture if that is plain data."""
    for index, parameter in enumerate(parameters(part.function.node)):
        pattern = child(parameter, "pattern") if parameter.type != "identifier" else parameter
        for item in kids(pattern) if index == 0 and pattern.type == "object_pattern" else [pattern]:
            key = text(item.child_by_field_name("key") or item)
            run = test.fixtures.get(key) if index == 0 else None
            is_data = run is not None and run.fixture is not None and not is_handle(run.value)
            yield from ((text(name), key if is_data else "") for name in binders(item))


def _body(rewriter: Rewriter, function: Func) -> str:
    body, edits = child(function.node, "body"), rewriter.edits(function.scope.module)
    if body.type != "statement_block":
        return f"await ({edits.text(body)});" if edits.text(body) != "undefined" else ""
    code = edits.apply(body.start_byte + 1, body.end_byte - 1).rstrip()
    first, newline, rest = code.partition("\n")
    inner = edits.source.indent_at(body.start_byte) + "  "
    return (inner + first.strip() + newline + rest if first.strip() else rest).strip("\n")


def _with_hook_comments(part: Part, code: str) -> str:
    statement = statement_of(part.call.node, declares=False)
    if part.kind == "test" or not statement:
        return code
    source = part.call.module.source
    remarks = source.slice(commented_start(source, statement), statement.start_byte).strip()
    indent = code[: len(code) - len(code.lstrip())]
    return "".join(f"{indent}{line.strip()}\n" for line in remarks.splitlines()) + code


def _drop_handle_variables(rewriter: Rewriter) -> set[str]:
    """Removes `const button = page.getByRole(...)`: rules have read the locator where it is used."""
    names: set[str] = set()
    for module, node, value in rewriter.test.handles:
        is_declarator = node.type == "variable_declarator"
        given = node.child_by_field_name("value" if is_declarator else "right")
        statement = statement_of(given, declares=True) if given and is_handle(value) else None
        if statement and not _is_in_page_object(rewriter, node):
            names.update(map(text, binders(child(node, "name" if is_declarator else "left"))))
            edits = rewriter.edits(module)
            if not any(change[2] for change in edits.changes(*span(statement))):
                edits.remove(statement)
    return names


def _is_in_page_object(rewriter: Rewriter, node: Node) -> bool:
    carried = [*(part.function.node for part in rewriter.test.parts), *rewriter.rewritten]
    return not any(
        each.start_byte <= node.start_byte < each.end_byte and each.child_with_descendant(node)
        for each in carried
    )


def _mark_unreached_branches(rewriter: Rewriter) -> None:
    """A branch that this test's constants rule out cannot keep its Playwright calls; it throws instead."""
    taken: dict[tuple[Any, Node], set[bool]] = {}
    for module, node, verdict in rewriter.test.decisions:
        taken.setdefault((module, node), set()).add(verdict)
    for (module, node), verdicts in taken.items():
        others = (
            kids(node.child_by_field_name("alternative"))
            if True in verdicts
            else [child(node, "consequence")]
        )
        if len(verdicts) > 1 or not others or _is_in_page_object(rewriter, node):
            continue
        if any(node.type == "await_expression" for node in walk(others[0])):
            rewriter.edits(module).replace(
                span(others[0]), '{\n  throw new Error("not reached in the source test");\n}'
            )


def _settings(rewriter: Rewriter, closure: Closure) -> list[str]:
    """The conditions of `test.skip(condition)` around the test. Any other setting is a gap."""
    conditions = []
    scope = next(part for part in rewriter.test.parts if part.kind == "test").function.scope
    for call in rewriter.test.settings:
        if call.member in SKIPS and call.args and not isinstance(call.args[0], Func) and call.certain:
            condition = arguments(call.node)[0]
            conditions.append(f"({rewriter.edits(call.module).text(condition)})")
            closure.add(conditions[-1], scope, condition)
        elif call.member == "configure" and any("retries" in getattr(arg, "props", ()) for arg in call.args):
            rewriter.gaps.append(obstacles.NO_RETRIES.at(call))
        elif call.name not in _SCHEDULING and not _only_sets_own_fixtures(rewriter.test, call):
            rewriter.gaps.append(obstacles.SETTING.saying(call.name).at(call))
    return conditions


def _only_sets_own_fixtures(test: SourceTest, call: Call) -> bool:
    keys = getattr(call.args[0], "props", None) if call.name == "test.use" and call.args else None
    return keys is not None and all(key in test.declaration.api.fixtures for key in keys)
