"""The side effects of a spec's imports, which must be kept when the imported names become unused."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from migrator.codemod.imports.graph import Imports
from migrator.codemod.planning.side_effects import (
    chain,
    declares_test,
    effects,
    is_for_its_value,
    is_function,
)
from migrator.codemod.reader.imports import static_imports
from migrator.codemod.reader.specs import Reader, Spec
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import own_names, requires_of
from migrator.codemod.syntax.tree import Node, Source, kids, text, walk
from migrator.project.paths import SCRIPT_SUFFIXES, is_test_code

_EXPORTS = ("module", "exports")


@lru_cache(maxsize=1)
def _imports(reader: Reader) -> Imports:
    """One graph for all specs, since they load the same helpers."""
    return Imports(reader.project)


class ImportEffects:
    def __init__(self, reader: Reader, spec: Spec) -> None:
        self.reader, self.spec, self.source, self.imports = reader, spec, spec.module.source, _imports(reader)

    def of(self, specifier: Node) -> Iterator[Node]:
        return self._on_load(self._files([specifier]))

    def keep(self, edits: Edits, code: str, *, may_require: bool) -> bool:
        """Adds a bare import of each dropped file that has side effects. True if there was any."""
        before = dict(_loads(self.source))
        after = {string_value(name) for name, _ in _loads(Source(self.source.path, code))}
        lost = [name for name in before if edits.text(name)[1:-1] not in after]
        loaded = self._files(before.keys() - lost) if lost else set()
        acting = [
            name
            for name in lost
            if before[name] in self.spec.declaring_imports or any(self._on_load(self._files([name]) - loaded))
        ]
        for name in acting:
            statement = before[name]
            form = "require({})" if requires_of(statement) and may_require else "import {}"
            added = "\n" + form.format(edits.text(name)) + ";" * text(statement).endswith(";")
            edits.replace((statement.end_byte, statement.end_byte), added)
        return bool(acting)

    def _files(self, specifiers: Iterable[Node]) -> set[str]:
        """The test code that these specifiers load."""

        def is_for_tests(path: str) -> bool:
            return is_test_code(path) or self.reader.loader.loads_playwright(path)

        found = (self.imports.resolver.resolve(self.source.path, string_value(each)) for each in specifiers)
        files = {file for file in found if file and file.endswith(SCRIPT_SUFFIXES) and is_for_tests(file)}
        return files | self.imports.reached(files, is_test_code)

    def _on_load(self, files: Iterable[str]) -> Iterator[Node]:
        """What loading the files does, other than compute and export their own values."""
        for root in (self.imports.source(file).root for file in files):
            for node in effects(root, is_function, own_names(root, root.type)):
                if declares_test(node, ()) or not (is_for_its_value(node) or chain(node)[0] in _EXPORTS):
                    yield node


def _loads(source: Source) -> Iterator[tuple[Node, Node]]:
    """The string and the statement of each import, or plain `require`, that runs."""
    imports = [each.statement for each in static_imports(source)]
    for statement in (*imports, *filter(requires_of, kids(source.root))):
        yield next(node for node in walk(statement) if node.type == "string"), statement
