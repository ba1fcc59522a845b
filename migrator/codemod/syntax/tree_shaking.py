"""Cuts modules down to the top-level statements that some of their exports need."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import (
    declared_names,
    free_names,
    imports_of,
    specifier_nodes,
    specifier_of,
    without_export,
)
from migrator.codemod.syntax.tree import Node, Source, child, kids, span, text

# In place of a name: all that a module exports.
EVERYTHING = "*"


@dataclass(frozen=True)
class _Part:
    """A declaration, or one name in a list of imports or exports."""

    node: Node
    statement: Node
    # Empty for code that runs whenever its module loads.
    names: tuple[str, ...]
    # For an import or re-export: the specifier, and the name in that module.
    origin: tuple[str, str] | None = None
    # The specifiers of the part's dynamic imports.
    loads: tuple[str, ...] = ()

    @property
    def is_exported(self) -> bool:
        return self.statement.type == "export_statement"


def _parts(source: Source) -> Iterator[_Part]:
    specifiers = specifier_nodes(source)
    for statement in kids(source.root):
        declaration, given = without_export(statement), specifier_of(statement)
        specifier = string_value(given) if given else ""
        if items := imports_of(statement):
            yield from (
                _Part(each.node, statement, (each.local,), (specifier, each.exported)) for each in items
            )
        elif clause := next((kid for kid in kids(statement) if kid.type == "export_clause"), None):
            for item in kids(clause):
                name = text(child(item, "name"))
                alias = text(item.child_by_field_name("alias") or child(item, "name"))
                yield _Part(item, statement, (alias,), (specifier, name) if given else None)
        elif declaration.type == "function_signature":
            yield _Part(statement, statement, (text(child(declaration, "name")),))
        else:
            origin = (specifier, EVERYTHING) if given else None
            start, end = span(statement)
            loads = tuple(string_value(each) for each in specifiers if start <= each.start_byte < end)
            yield _Part(statement, statement, tuple(declared_names(statement)), origin, loads)


def exports(source: Source) -> dict[str, bool]:
    """Each name that a module exports, and whether it is only a type."""
    types = ("type_alias_declaration", "interface_declaration")
    return {
        name: without_export(part.statement).type in types or text(part.node).startswith("type ")
        for part in _parts(source)
        if part.is_exported
        for name in part.names
    }


def imported_names(source: Source) -> set[tuple[str, str]]:
    """Each specifier, with each name that the code takes from it."""
    parts = list(_parts(source))
    listed = {part.origin for part in parts if part.origin}
    return listed | {(specifier, EVERYTHING) for part in parts for specifier in part.loads}


def shake(
    modules: Mapping[str, Source],
    wanted: Iterable[tuple[str, str]],
    resolve: Callable[[str, str], str | None],
) -> dict[str, str]:
    """The text of each module that these (path, name) reach. `resolve` gives a specifier's path."""
    parts = {path: list(_parts(source)) for path, source in modules.items()}
    kept: dict[str, set[_Part]] = {}
    pending = list(wanted)
    for path, name in pending:
        if path not in parts:
            continue
        for part in parts[path]:
            is_needed = not part.names or name in part.names or (name == EVERYTHING and part.is_exported)
            if is_needed and part not in kept.setdefault(path, set()):
                kept[path].add(part)
                if part.origin:
                    pending.append((resolve(path, part.origin[0]) or "", part.origin[1]))
                else:
                    pending += ((path, used) for used in free_names(part.node))
                    pending += ((resolve(path, each) or "", EVERYTHING) for each in part.loads)
    return {path: _only(modules[path], parts[path], own) for path, own in kept.items() if own}


def _only(source: Source, parts: list[_Part], kept: set[_Part]) -> str:
    edits = Edits(source)
    for statement in kids(source.root):
        own = [part for part in parts if part.statement == statement]
        staying = [part.node for part in own if part in kept]
        if not staying:
            # The comment at the top is the file's own, even if a statement follows at once.
            edits.remove(statement, with_comments=statement != kids(source.root)[0])
        elif len(staying) < len(own):
            listed = [node for node in staying if node.type.endswith("_specifier")]
            clause = [text(node) for node in staying if node not in listed]
            clause += [f"{{ {', '.join(map(text, listed))} }}"] if listed else []
            whole = next(kid for kid in kids(statement) if kid.type.endswith("_clause"))
            edits.replace(span(whole), ", ".join(clause))
    return edits.apply().rstrip() + "\n"
