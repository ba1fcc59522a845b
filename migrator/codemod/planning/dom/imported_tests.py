"""Gaps from a spec's imports. A DOM file has the same imports, so it runs all that they declare."""

from collections.abc import Iterator
from functools import lru_cache

from migrator.codemod.imports.resolver import is_installed
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.loader import Loader
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES
from migrator.codemod.reader.scope import Module
from migrator.codemod.reader.specs import Spec
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import requires_of, specifier_nodes
from migrator.codemod.syntax.tree import Node, callee, kids, text
from migrator.model import Gap

_COMMONJS = Obstacle(
    "commonjs-helper",
    "rule",
    "{} loads Playwright with `require`, which vitest cannot redirect",
    "Use `import` in that file.",
)
_BRINGS_TESTS = Obstacle(
    "imports-tests",
    "rule",
    "loading {} declares tests, which a migrated file would run a second time",
    "Move those tests into a spec of their own.",
)
INSTALLED_TEST = Obstacle(
    "installed-test",
    "rule",
    "`test` comes from the package {}, whose import of Playwright vitest cannot redirect",
    "Extend `test` of @playwright/test in the project, with the fixtures that the tests need.",
)


def loading_gaps(spec: Spec, loader: Loader) -> Iterator[Gap]:
    """The gaps that apply to each of the spec's own tests."""
    bringing = {
        test.declaration.anchor: at[0].path for test in spec.tests if (at := test.declaration.imported)
    }
    for node, path in bringing.items():
        yield _BRINGS_TESTS.saying(path).in_module(spec.module, node)
    # The spec's own plain `require`s become imports.
    converted = [each for each in kids(spec.module.source.root) if requires_of(each)]
    for module in (spec.module, *(each for each in spec.loaded if not is_installed(each.path))):
        for call in _requiring(module, loader):
            if module is not spec.module or not any(
                each.start_byte <= call.start_byte < each.end_byte for each in converted
            ):
                yield _COMMONJS.saying(module.path).in_module(module, call)
                break


@lru_cache(maxsize=64)
def _requiring(module: Module, loader: Loader) -> list[Node]:
    return list(_requires_of_playwright(module, loader))


def _requires_of_playwright(module: Module, loader: Loader) -> Iterator[Node]:
    for node in specifier_nodes(module.source) if b"require" in module.source.data else ():
        call = node.parent.parent if node.parent else None
        if call and call.type == "call_expression" and text(callee(call)) == "require":
            path = loader.locate(module.path, specifier := string_value(node))
            if specifier in PLAYWRIGHT_PACKAGES or (path and loader.loads_playwright(path)):
                yield call
