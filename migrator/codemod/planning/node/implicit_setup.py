"""The code that the original runs implicitly around a test: at load time, and in fixtures."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from migrator.codemod.planning.node.used_declarations import Closure
from migrator.codemod.planning.side_effects import LEAVING, is_function, outside
from migrator.codemod.reader.fixtures import FixtureRun
from migrator.codemod.reader.playwright_types import PLAYWRIGHT_PACKAGES, is_handle
from migrator.codemod.reader.scope import Module, Scope
from migrator.codemod.reader.specs import Reader, SourceTest, Spec
from migrator.codemod.reader.suite import Expectation, TestApi
from migrator.codemod.reader.values import UNDEFINED, Func, NotConstant, plain
from migrator.codemod.syntax.names import (
    VARIABLES,
    declared_names,
    free_names,
    requires_of,
    without_export,
)
from migrator.codemod.syntax.tree import Node, callee, child, kids, parameters, text, unwrap
from migrator.codemod.syntax.unused import cannot_fail, is_inert
from migrator.project.paths import SCRIPT_SUFFIXES, is_test_code

_DECLARES_ONLY = (
    "import_statement",
    "export_statement",
    "ambient_declaration",
    "empty_statement",
    "return_statement",
)


def carry_surroundings(reader: Reader, spec: Spec, test: SourceTest, closure: Closure) -> None:
    for scope, step in _loading(reader, spec):
        if isinstance(step, str):
            closure.load(scope.module, step)
        else:
            closure.statement(step, scope)
    body = test.declaration.body
    block = body.scope if isinstance(body, Func) else None
    while block:
        if block.node.type == "statement_block" or block is spec.module.scope:
            for statement in _acting(reader, block, spec if block.module is spec.module else None):
                closure.statement(statement, block)
        block = block.parent


@lru_cache(maxsize=1)
def _loading(reader: Reader, spec: Spec) -> list[tuple[Scope, str | Node]]:
    """The imports to keep for their effect, and the statements of the modules that cannot be imported."""
    loader, seen = reader.loader, set()

    def steps(module: Module) -> Iterator[tuple[Scope, str | Node]]:
        for specifier, is_bare in _loaded_by(module):
            path = loader.locate(module.path, specifier) or ""
            if specifier in PLAYWRIGHT_PACKAGES or path in seen:
                continue
            seen.add(path or specifier)
            is_script = path.endswith(SCRIPT_SUFFIXES)
            if is_script and loader.loads_playwright(path):
                helper = loader.load(path)
                yield from steps(helper)
                acting = _acting(reader, helper.scope, None)
                yield from ((helper.scope, each) for each in acting if not declared_names(each))
            elif is_bare or (is_script and is_test_code(path) and _acts_at_load(loader.load(path))):
                yield module.scope, specifier

    return list(steps(spec.module))


@lru_cache(maxsize=64)
def _loaded_by(module: Module) -> list[tuple[str, bool]]:
    """Each specifier that the module loads, and whether the import is bare."""
    required = (item.specifier for part in kids(module.source.root) for item in requires_of(part)[:1])
    return [
        *((each.specifier, each.is_bare) for each in module.static_imports),
        *((each, False) for each in required),
    ]


def _acts_at_load(module: Module) -> bool:
    return any(
        part.type.endswith("_statement") and part.type not in _DECLARES_ONLY
        for part in kids(module.source.root)
    )


@lru_cache(maxsize=64)
def _acting(reader: Reader, scope: Scope, spec: Spec | None) -> list[Node]:
    """A block's statements that could have an effect or throw, except calls of Playwright's API."""
    starts = sorted(node.start_byte for node in spec.declaring) if spec else []
    return [
        each
        for each in kids(scope.node)
        if bisect_left(starts, each.start_byte) == bisect_left(starts, each.end_byte)
        and _acts(reader, without_export(each), scope)
    ]


def _acts(reader: Reader, statement: Node, scope: Scope) -> bool:
    if statement.type in _DECLARES_ONLY or requires_of(statement) or cannot_fail(statement):
        return False
    # The reader has already followed this statement, to find the tests.
    if _leaves_its_block(statement):
        return False
    exports = statement.type == "expression_statement" and text(statement).startswith(
        ("module.exports", "exports.")
    )
    if exports or any(
        isinstance(reader.machine.lookup(name, scope), TestApi) for name in free_names(statement)
    ):
        return False
    values = [reader.machine.lookup(name, scope) for name in declared_names(statement)]
    if any(isinstance(value, TestApi | Expectation) or is_handle(value) for value in values):
        return False
    try:
        # A statement that the reader evaluated to a constant cannot throw.
        return not (
            bool(values)
            and is_inert(statement)
            and all(value is not UNDEFINED and [plain(value)] for value in values)
        )
    except NotConstant:
        return True


def _leaves_its_block(statement: Node) -> bool:
    def is_its_own(node: Node) -> bool:
        return is_function(node) or node.type in (
            "for_statement",
            "for_in_statement",
            "while_statement",
            "switch_body",
        )

    return any(node.type in LEAVING for node in outside(statement, is_its_own))


def only_provides(run: FixtureRun) -> bool:
    """Whether a fixture does no more than hand a value to `use`, so that it has no teardown."""
    function = run.fixture.definition if run.fixture else None
    if not isinstance(function, Func):
        return True
    body, given = child(function.node, "body"), parameters(function.node)
    *before, last = (kids(body) or [body]) if body.type == "statement_block" else [body]
    while last.type in ("expression_statement", "return_statement", "await_expression") and kids(last):
        last = unwrap(kids(last)[0])
    uses = last.type == "call_expression" and len(given) > 1 and text(callee(last)) == text(kids(given[1])[0])
    return uses and all(each.type in VARIABLES for each in before)
