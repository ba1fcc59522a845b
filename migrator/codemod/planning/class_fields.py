"""Class fields that get other values under the project's vitest than under its Playwright.

A compiler either assigns fields in the constructor, or defines them as JavaScript does. Most fields come
out alike both ways.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from migrator.codemod.imports.graph import Imports
from migrator.codemod.imports.tsconfig import TsConfig, read_tsconfig
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.scope import Module
from migrator.codemod.syntax.tree import FUNCTIONS, Node, child, kids, parameters, text, walk
from migrator.model import Gap
from migrator.project.packages import installed_version
from migrator.project.paths import is_test_code

_DIFFERS = Obstacle(
    "class-field",
    "spec",
    "the field `{}` may get another value under vitest, which compiles fields differently from Playwright",
    "Move the field's initialiser into the constructor, or mark it `declare` if another class sets it.",
)
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_PROPERTY_MARKS = ("accessibility_modifier", "override_modifier", "readonly")


class ClassFields:
    def __init__(self, context: Context, output_dir: str, *, runs_page_objects: bool) -> None:
        self._context, self._output_dir, self._runs_page_objects = context, output_dir, runs_page_objects
        self._imports = Imports(context.project, context.reader.loader.unsaved)
        self._classes: dict[str, list[tuple[Module, Node]]] = {}
        self._gaps: dict[tuple[str, ...], list[Gap]] = {}

    def gaps(self, spec: str) -> list[Gap]:
        """For the classes of a spec, and of the test code that it imports."""
        paths = tuple(filter(self._classes_in, sorted({spec, *self._imports.reached([spec], is_test_code)})))
        if paths not in self._gaps:
            classes = [each for path in paths for each in self._classes_in(path)]
            self._gaps[paths] = [
                _DIFFERS.saying(_name(field)).in_module(module, field)
                for module, body in classes
                if self._runs_page_objects or not _is_page_object(body)
                for field in _sensitive(body, (other for _, other in classes if other != body))
                if not self._compilers_agree(module.path)
            ]
        return self._gaps[paths]

    def _classes_in(self, path: str) -> list[tuple[Module, Node]]:
        if path not in self._classes:
            has_any = path.endswith(_TYPESCRIPT) and "class" in self._imports.text(path)
            modules = [Module(self._imports.source(path))] if has_any else []
            self._classes[path] = [
                (module, node)
                for module in modules
                for node in walk(module.source.root)
                if node.type == "class_body"
            ]
        return self._classes[path]

    def _compilers_agree(self, path: str) -> bool:
        """vitest compiles a class in its own file, or in the test file that the class is copied to."""
        configs = [self._tsconfig(folder) for folder in (PurePosixPath(path).parent, self._output_dir)]
        # Vite takes whichever reference includes the file.
        own = [replace(each, references=()) for each in configs if each.include != [] or not each.references]
        return all(
            self._playwright_assigns
            == (each.assigns_fields or (not each.target and each.use_define_for_class_fields is None))
            for each in (*own, *(other for config in configs for other in config.references))
        )

    @cached_property
    def _playwright_assigns(self) -> bool | None:
        """None if Playwright is not installed."""
        version = installed_version(self._context.project.root, "@playwright/test")
        if version is None:
            return None
        is_old = [int(part) for part in version.split(".")[:2] if part.isdecimal()] < [1, 65]
        return is_old or self._tsconfig(self._context.playwright.test_dir).assigns_fields

    def _tsconfig(self, folder: str | PurePosixPath) -> TsConfig:
        project, start = self._context.project, PurePosixPath(folder)
        names = (str(at / "tsconfig.json") for at in (start, *start.parents))
        return read_tsconfig(project, next(filter(project.has, names), "tsconfig.json"))


def _sensitive(body: Node, others: Iterable[Node]) -> Iterator[Node]:
    fields = [each for each in kids(body) if each.type == "public_field_definition"]
    methods = [each for other in others for each in kids(other) if each.type == "method_definition"]
    constructor = next(
        (e for e in kids(body) if e.type == "method_definition" and _name(e) == "constructor"), None
    )
    has_properties = constructor and any(_has(each, *_PROPERTY_MARKS) for each in parameters(constructor))
    assigned = _assigned_in(constructor) if constructor else set()
    data = {
        _name(each) for each in fields if (v := each.child_by_field_name("value")) and v.type not in FUNCTIONS
    }
    is_derived = any(part.type == "extends_clause" for each in kids(body.parent) for part in kids(each))
    for field in (each for each in fields if not _has(each, "declare", "abstract")):
        value, name = field.child_by_field_name("value"), _name(field)
        namesakes = [each for each in methods if _name(each) == name]
        if any(_has(each, "get", "set") for each in namesakes):
            # Defining the field hides an accessor, which assigning would call.
            yield field
        elif not value:
            # Defining the field resets another class's value, or adds a key (harmless on a page object).
            if name not in assigned and (is_derived or namesakes or not _is_page_object(body)):
                yield field
        elif has_properties and value.type not in FUNCTIONS and not _members_used(value) <= data:
            # The field is defined before the constructor's parameter properties are set.
            yield field


def _assigned_in(constructor: Node) -> set[str]:
    """The fields that the constructor always sets, without reading their earlier value."""
    statements = (each for each in kids(child(constructor, "body")) if each.type == "expression_statement")
    return {
        name
        for each in (kids(statement)[0] for statement in statements)
        if each.type == "assignment_expression"
        for name in _members_used(child(each, "left")) - _members_used(child(each, "right"))
        if text(child(each, "left")) == f"this.{name}"
    }


def _members_used(code: Node) -> set[str]:
    """The members read from `this`. "" stands for any other use of `this`."""
    users = (node.parent for node in walk(code) if node.type in ("this", "super"))
    return {
        text(child(each, "property")) if each and each.type == "member_expression" else "" for each in users
    }


def _is_page_object(body: Node) -> bool:
    return any(node.type == "type_identifier" and text(node) in ("Page", "Locator") for node in walk(body))


def _name(member: Node) -> str:
    return text(child(member, "name"))


def _has(node: Node, *tokens: str) -> bool:
    return any(each.type in tokens for each in node.children)
