"""Keeps code pointing at the same files once it lives in another folder."""

import posixpath
import re
from dataclasses import replace

from migrator.codemod.imports.resolver import Resolver, relative_specifier
from migrator.codemod.reader.loader import Loader
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES
from migrator.codemod.reader.scope import Module
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import literal, string_value
from migrator.codemod.syntax.names import declared_names, specifier_nodes
from migrator.codemod.syntax.tree import Source, child, span, text, walk
from migrator.project.paths import SCRIPT_SUFFIXES

OWN_LOCATION = re.compile(rb"__dirname|__filename|import\.meta\.\w+")


def relocated(source: Source, folder: str, resolver: Resolver) -> Edits:
    edits = Edits(source)
    for node in specifier_nodes(source):
        specifier = string_value(node)
        if (moved := moved_specifier(source.path, specifier, folder, resolver)) != specifier:
            edits.replace(span(node), literal(moved))
    if OWN_LOCATION.search(source.data):
        keep_own_location(source, folder, edits)
    return edits


def moved_specifier(importer: str, specifier: str, folder: str, resolver: Resolver) -> str:
    """An alias is kept only where it means the same file from the new folder."""
    file, there = resolver.resolve(importer, specifier), f"{folder}/test"
    if specifier.startswith("."):
        return relative_specifier(there, file or posixpath.join(posixpath.dirname(importer), specifier))
    return (
        relative_specifier(there, file) if file and resolver.resolve(there, specifier) != file else specifier
    )


def keep_own_location(source: Source, folder: str, edits: Edits) -> None:
    file = posixpath.relpath(f"/{source.path}", f"/{folder}")
    directory = literal("/" + posixpath.dirname(file))
    here = {
        "import.meta.dirname": f"(import.meta.dirname + {directory})",
        "import.meta.filename": f"(import.meta.dirname + {literal('/' + file)})",
        "import.meta.url": f"import.meta.url.replace(/[^/]*$/, () => {literal(file)})",
    }
    # A module may define these for itself, from import.meta.
    own = {name for statement in source.root.named_children for name in declared_names(statement)}
    if "__dirname" not in own:
        here["__dirname"] = f"(__dirname + {directory})"
    if "__filename" not in own:
        here["__filename"] = f"(__dirname + {literal('/' + file)})"
    for node in source.find(OWN_LOCATION):
        if node.type in ("identifier", "member_expression") and (replacement := here.get(text(node))):
            is_argument = node.parent and node.parent.type == "arguments" and replacement[0] == "("
            edits.replace(span(node), replacement[1:-1] if is_argument else replacement)


def flatten_namespaces(module: Module, edits: Edits, loader: Loader) -> None:
    """Reads `helpers.expect` as an import of `expect`, where `helpers` itself would load Playwright."""
    for space in [item for item in module.imports.values() if item.exported == "*"]:
        path = loader.resolver.resolve(module.path, space.specifier) or ""
        if space.specifier in PLAYWRIGHT_PACKAGES or (
            path.endswith(SCRIPT_SUFFIXES) and loader.loads_playwright(path)
        ):
            for node in walk(module.source.root):
                if node.type == "member_expression" and text(child(node, "object")) == space.local:
                    name = text(child(node, "property"))
                    item = replace(space, local=name, exported=name)
                    if name not in module.scope.names:
                        loader.bind_import(module, item)
                    if module.imports.get(name) == item:
                        edits.replace(span(node), name)
