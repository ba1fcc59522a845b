"""Converts a migrated file back to the form that it would have as a spec. Line numbers are preserved."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass

from migrator.codemod.imports.graph import Imports
from migrator.codemod.output import skip_marks
from migrator.codemod.planning.import_paths import OWN_LOCATION, keep_own_location, moved_specifier
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import literal, string_value
from migrator.codemod.syntax.names import imports_of, own_names, specifier_nodes, specifier_of
from migrator.codemod.syntax.tree import Node, Source, arguments, kids, line, require_valid, span, text, walk
from migrator.errors import InputError
from migrator.project.files import STAMP_LINE, plain
from migrator.runtime import package

MARKER = "migratedFrom"
_HEADER = re.compile(
    r"^// (@vitest-environment |Migrated from \S.*\.$|This import comes first: it stands).*", re.M
)
# What our runtime exported under Playwright's own names.
_PLAYWRIGHTS = {
    "test",
    "expect",
    "mergeTests",
    "mergeExpects",
    "devices",
    "request",
    "Page",
    "Locator",
    "TestInfo",
}


@dataclass(frozen=True)
class Copy:
    path: str
    spec: str
    source: Source


def without_marks(path: str, saved: str) -> Source:
    code = _HEADER.sub("", skip_marks.lifted(STAMP_LINE.sub("", plain(saved))))
    try:
        source = Source(path, code.rstrip() + "\n")
    except UnicodeEncodeError as error:
        raise InputError("not UTF-8 text; save it as UTF-8", path) from error
    require_valid(source)
    return source


def _marker(source: Source) -> Node | None:
    calls = (call for each in kids(source.root) if each.type == "expression_statement" for call in kids(each))
    return next(
        (call for call in calls if call.type == "call_expression" and text(kids(call)[0]) == MARKER), None
    )


def named_spec(source: Source) -> str:
    """The spec whose projects and baselines the file's tests used. A team's own file may name none."""
    given = arguments(call) if (call := _marker(source)) else []
    return posixpath.normpath(string_value(given[0])) if given and given[0].type == "string" else ""


def as_spec(source: Source, spec: str, imports: Imports, deleted: Collection[str]) -> Copy:
    """`deleted` are the files that the upgrade removes."""
    edits, folder = Edits(source), posixpath.dirname(spec)

    def is_removed(path: str, node: Node) -> bool:
        name = string_value(node)
        return (
            name.partition("/")[0] in (package.NAME, "vitest")
            or imports.resolver.resolve(path, name) in deleted
        )

    def blank(statement: Node) -> None:
        edits.replace(span(statement), "\n" * text(statement).count("\n"))

    if (call := _marker(source)) and call.parent:
        blank(call.parent)
    helpers = set()
    for node in specifier_nodes(source):
        statement = node.parent if node.parent and specifier_of(node.parent) else None
        names = imports_of(statement) if statement else []
        others = [each for each in names if each.local != MARKER]
        is_ours, name = is_removed(source.path, node), string_value(node)
        if statement and not others and (names or is_ours):
            blank(statement)
            continue
        if is_ours and (
            name == "vitest" or not others or any(n.exported not in _PLAYWRIGHTS for n in others)
        ):
            raise _needs(source.path, node)
        if not is_ours and (file := imports.resolver.resolve(source.path, name)):
            helpers.add(file)
        for marker in (each.node for each in names if each not in others):
            comma = marker.next_sibling if marker.next_sibling and marker.next_sibling.type == "," else marker
            edits.replace((marker.start_byte, comma.end_byte), "")
        moved = (
            "@playwright/test" if is_ours else moved_specifier(source.path, name, folder, imports.resolver)
        )
        if moved != name:
            edits.replace(
                span(node),
                literal(moved) if re.search(r"[\\'\"]", moved) else text(node)[0] + moved + text(node)[0],
            )
    for helper in sorted((helpers | imports.reached(helpers, lambda path: path not in deleted)) - {*deleted}):
        for node in specifier_nodes(imports.source(helper)):
            if is_removed(helper, node):
                raise _needs(helper, node)
    _point_home(edits, spec)
    return Copy(source.path, spec, Source(spec, edits.apply()))


def _needs(path: str, specifier: Node) -> InputError:
    message = f"a test needs {text(specifier)}, which a Playwright spec cannot import; remove the dependency"
    return InputError(message, path, line(specifier))


def _point_home(edits: Edits, spec: str) -> None:
    """Undoes `__dirname + "/../e2e"` and the like. Any other path still means the same file."""
    source, folder = edits.source, posixpath.dirname(spec)
    keep_own_location(source, folder, edits)
    declared = own_names(source.root, "program")
    for node in source.find(OWN_LOCATION):
        name, whole = text(node), node.parent
        if name == "import.meta.url" and whole and text(whole).endswith("replace") and whole.parent:
            whole = whole.parent
        elif not (name.endswith("dirname") and whole and _adds_a_string(whole)) or name in declared:
            continue
        given = next((string_value(each) for each in walk(whole) if each.type == "string"), "")
        target = posixpath.normpath(f"./{posixpath.dirname(source.path)}/{given}")
        is_wrapped = whole.parent and whole.parent.type == "parenthesized_expression"
        place = span(whole.parent if whole.parent and is_wrapped else whole)
        if target == spec:
            edits.replace(place, name.replace("dirname", "filename"))
        elif target == (folder or ".") and not given.endswith("/"):
            edits.replace(place, name)
        elif name.endswith("dirname") and given.startswith("/"):
            rest = "/" + posixpath.relpath(target, folder or ".") + "/" * given.endswith("/")
            edits.replace(span(whole), f"{name} + {literal(rest)}")


def _adds_a_string(node: Node) -> bool:
    return [each.type for each in node.children[1:]] == ["+", "string"]
