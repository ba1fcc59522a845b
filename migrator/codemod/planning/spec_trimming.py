"""A spec without some of its tests, and without what only they needed."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain as joined

from migrator.codemod.planning.import_effects import ImportEffects
from migrator.codemod.planning.order_dependencies import needed
from migrator.codemod.planning.side_effects import (
    chain,
    declares_test,
    effects,
    is_code,
    is_for_its_value,
    is_function,
    outside,
)
from migrator.codemod.reader.specs import Reader, SourceTest, Spec
from migrator.codemod.reader.suite import TestApi
from migrator.codemod.syntax.edits import Edits, attached_comments
from migrator.codemod.syntax.names import imports_of, requires_of, specifier_nodes
from migrator.codemod.syntax.tree import Node, Source, callee, kids, line, outermost, span, text, walk
from migrator.codemod.syntax.unused import Unused, remove_unused, unused_declarations
from migrator.project.checkout import Project
from migrator.project.files import read_exactly, with_line_endings_of

_BLOCKS = ("program", "statement_block")
_NESTING = ("expression_statement", "call_expression", "arguments", "arrow_function", "function_expression")
_DIRECTIVES = ("@ts-", "eslint-", "oxlint-", "biome-", "prettier-", "<reference ", "#region", "#endregion")


@dataclass(frozen=True)
class Removal:
    # None when the file can be deleted: nothing that the author wrote is left.
    text: str | None
    removed: set[str]
    # By title, why a test that was to be removed is kept.
    kept: dict[str, str] = field(default_factory=dict)
    # When no test is left but the file is kept: the line that it is kept for.
    remains_at: int = 0


def without_tests(
    project: Project, spec: str, titles: Collection[str], *, has_others: bool = False, elsewhere: str = ""
) -> Removal:
    """`has_others`: Playwright lists more tests in the spec. `elsewhere`: the migrated files' text."""
    reader = Reader(project)
    read = reader.read(spec)
    named = [test for test in read.tests if test.title in titles]
    kept = {test: "an imported file declares the test" for test in named if test.declaration.imported}
    kept |= needed(read, [test for test in named if test not in kept])
    dropped = [test for test in named if test not in kept]
    removed, reasons = {test.title for test in dropped}, {test.title: why for test, why in kept.items()}
    trimmer = _Trimmer(
        reader, read, dropped, elsewhere, alone=len(dropped) == len(read.tests) and not has_others
    )
    remains = next(trimmer.remains_of_file(), None) if dropped and trimmer.alone else None
    if dropped and trimmer.alone and remains is None:
        return Removal(None, removed)
    changed = with_line_endings_of(
        read_exactly(project.root / spec), trimmer.apply(Edits(read.module.source))
    )
    return Removal(changed, removed, reasons, line(remains) if remains else 0)


def cut(reader: Reader, spec: Spec, dropped: Sequence[SourceTest], edits: Edits) -> str:
    """For a copy of the spec: applies `edits` and removes the tests, unless their loop has other tests."""
    gone = set(dropped)
    staying = {test.declaration.anchor for test in spec.tests if test not in gone}
    dropped = [test for test in dropped if test.declaration.anchor not in staying]
    return _Trimmer(reader, spec, dropped, None, alone=False).apply(edits)


class _Trimmer:
    def __init__(
        self, reader: Reader, spec: Spec, dropped: Sequence[SourceTest], elsewhere: str | None, *, alone: bool
    ) -> None:
        """`elsewhere` is None for a copy, where nothing can be lost. `alone`: no test is left."""
        self.spec, self.elsewhere, self.alone = spec, elsewhere, alone
        self.source, self.import_effects = spec.module.source, ImportEffects(reader, spec)
        self.gone = {test.declaration.anchor for test in dropped}
        self.starts = sorted(anchor.start_byte for anchor in self.gone)
        self.staying = sorted({test.declaration.anchor.start_byte for test in spec.tests} - {*self.starts})
        self.blocks = {suite.call.node for test in dropped for suite in test.suites if suite.call}
        self.declaring = set(spec.declaring)
        self.apis = {name for name, value in spec.module.scope.names.items() if isinstance(value, TestApi)}
        # Stored as text, to recognise the calls in the edited file.
        self.test_calls = {text(test.declaration.call.node) for test in dropped}
        self.block_calls = set(map(text, self.blocks))
        self._spent: dict[Node, bool] = {}
        self._attached: dict[Node, set[Node]] = {}

    def apply(self, edits: Edits) -> str:
        if not self.gone:
            return edits.apply()
        for anchor in self.gone:
            self._remove(edits, anchor)
        code = self._without_orphans(edits.apply())
        is_changed = self.import_effects.keep(edits, code, may_require=self.elsewhere is not None)
        return self._without_orphans(edits.apply()) if is_changed else code

    def _remove(self, edits: Edits, anchor: Node) -> None:
        """Removes the largest statement around `anchor` that serves only removed tests, such as a loop."""
        node = self.source.root
        while node != anchor:
            is_block, node = node.type in _BLOCKS, node.child_with_descendant(anchor) or anchor
            if _contains(node, self.staying):
                continue
            if (is_block or node.type == "expression_statement") and self._is_spent(node):
                self._remove_statement(edits, node)
                return
            if node in self.blocks and self.elsewhere is None:
                # The block's other statements must run, but vitest fails a block without tests.
                first, *members = chain(node)
                edits.replace(span(callee(node)), f"{first}{'.describe' * ('describe' in members)}.skip")
        parent = (whole := outermost(anchor)).parent
        items = kids(parent) if parent and parent.type == "sequence_expression" else []
        kept = [item for item in items if not _contains(item, self.starts)]
        if kept and kept[-1].start_byte < whole.start_byte:
            edits.replace((items[items.index(whole) - 1].end_byte, whole.end_byte), "")
        elif kept and text(kept[0])[0].isalpha():
            edits.replace((whole.start_byte, items[items.index(whole) + 1].start_byte), "")
        elif anchor.type == "call_expression":
            edits.replace(span(anchor), "undefined")

    def _remove_statement(self, edits: Edits, statement: Node) -> None:
        comments = attached_comments(edits.source, statement)
        edits.remove(statement, with_comments=self.elsewhere is None or not any(map(is_code, comments)))

    def _is_spent(self, statement: Node) -> bool:
        if statement not in self._spent:
            found = joined(self._effects(statement), self._authors(statement))
            self._spent[statement] = not imports_of(statement) and next(found, None) is None
        return self._spent[statement]

    def remains_of_file(self) -> Iterator[Node]:
        root = self.source.root
        yield from self._effects(root)
        yield from self._authors(root)
        yield from (each for each in kids(root) if each.type == "export_statement")
        unused = (each.statement for each in unused_declarations(root))
        yield from (each for each in unused if not (imports_of(each) or requires_of(each)))
        for specifier in specifier_nodes(self.source):
            if any(declares_test(node, ()) for node in self.import_effects.of(specifier)):
                yield specifier

    def _effects(self, root: Node) -> Iterator[Node]:
        """The side effects of `root` that another test could notice."""
        own = [span(block) for block in self.blocks if root.start_byte <= block.start_byte < root.end_byte]

        def is_no_effect(node: Node) -> bool:
            if node in self.declaring and node not in self.blocks:
                # A hook or a setting acts on the block that it is in.
                is_within = root.type == "program" or any(a <= node.start_byte < b for a, b in own)
                return is_within or node in self.gone
            loop = node.parent if node.type == "call_expression" else None
            gives_cases = (
                loop is not None and loop.type == "for_in_statement" and _contains(loop, self.starts)
            )
            return (
                node in self.gone or gives_cases or (is_function(node) and not _contains(node, self.starts))
            )

        imported = self.spec.module.imports
        for node in effects(root, is_no_effect, imported):
            if node not in self.blocks and not (self.alone and is_for_its_value(node)):
                yield node

    def _authors(self, root: Node, *, notes: bool = True) -> Iterator[Node]:
        """Dormant and commented-out tests, and free-standing comments that the migrated files lack."""
        if self.elsewhere is None:
            return
        for node in outside(
            root, lambda node: node.type == "call_expression" and text(node) in self.test_calls
        ):
            if declares_test(node, self.apis) and text(node) not in self.block_calls:
                yield node
            if node.type == "comment" and (is_code(node) or (notes and self._is_note(node))):
                yield node

    def _is_note(self, comment: Node) -> bool:
        block, words = comment.parent, text(comment)
        if not block or not _contains(block, self.starts) or words.strip("/* ").startswith(_DIRECTIVES):
            return False
        if block.type not in _BLOCKS or all(
            each.strip() in (self.elsewhere or "") for each in words.split("\n")
        ):
            return False
        if block not in self._attached:
            explained = (each for each in kids(block) if each.type != "import_statement")
            self._attached[block] = {
                node for each in explained for node in attached_comments(self.source, each)
            }
        return comment not in self._attached[block]

    def _without_orphans(self, code: str) -> str:
        never_used = {each.name for block in _blocks(self.source.root) for each in unused_declarations(block)}
        edits = Edits(Source(self.source.path, code))
        comments = walk(edits.source.root) if self.elsewhere is not None else ()
        # Commented-out code must still work when its author restores it.
        dormant = " ".join(text(node) for node in comments if node.type == "comment" and is_code(node))

        def is_orphan(unused: Unused) -> bool:
            name, statement = unused.name, unused.statement
            if name in never_used or f"{name}(" in dormant or f"{name}." in dormant:
                return False
            pieces = (statement, *attached_comments(edits.source, statement))
            is_authors = any(any(self._authors(piece, notes=False)) for piece in pieces)
            return not is_authors and (name in self.apis or not any(effects(statement, is_function)))

        while sum(remove_unused(edits, block, is_orphan) for block in _blocks(edits.source.root)):
            edits = Edits(Source(self.source.path, edits.apply()))
        return edits.apply()


def _contains(node: Node, starts: Sequence[int]) -> bool:
    index = bisect_left(starts, node.start_byte)
    return index < len(starts) and starts[index] < node.end_byte


def _blocks(root: Node) -> list[Node]:
    """The file and its describe blocks. Test bodies are included too, but have nothing newly unused."""
    blocks, pending = [root], kids(root)
    while pending:
        node = pending.pop()
        if node.type == "statement_block":
            blocks.append(node)
        if node.type == "statement_block" or (node.type in _NESTING and not text(node).startswith("async")):
            pending += kids(node)
    return blocks
