"""Keeps the hooks and helpers of a spec and of its copy away from each other's tests, where they differ."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from migrator.codemod.restore.statement_tree import TEST_KINDS, Outliner, Statement, bindings_of
from migrator.codemod.syntax.edits import reindent
from migrator.codemod.syntax.names import import_lines
from migrator.codemod.syntax.tree import Source
from migrator.errors import InputError


def kept_apart(
    ours: Statement, theirs: Statement, outliner: Outliner, copy: str
) -> tuple[list[Statement], list[Statement]]:
    """The statements of two blocks, with the conflicting ones wrapped in an untitled describe."""
    left, right = list(ours.body), list(_aliased(ours, theirs, outliner))
    our_names, their_names = bindings_of(left), bindings_of(right)
    for each in right:
        if hidden := each.uses & (our_names.keys() - their_names.keys()):
            message = f"`{min(hidden)}` means something else in this file's spec; rename it in the spec"
            raise InputError(message, copy, each.lines.start)
    clashing = {name for name, meaning in their_names.items() if our_names.get(name, meaning) != meaning}
    clashing |= {name for each in left for name in each.uses if name in their_names and name not in our_names}
    while more := {name for each in right if each.uses & clashing for name in each.bindings} - clashing:
        clashing |= more

    our_settings, their_settings = (
        [each for each in side if each.kind == "setting"] for side in (left, right)
    )
    pairs = zip(our_settings, their_settings, strict=False)
    common = [*(a.shape == b.shape and not b.uses & clashing for a, b in pairs), False].index(False)
    if common < max(len(our_settings), len(their_settings)):
        # Left outside, an after-hook would run last where it ran first.
        is_after = (each.calls[-1:] in (("afterEach",), ("afterAll",)) for each in our_settings[:common])
        common = [*is_after, True].index(True)
    api = next((each.api for each in (*left, *right) if each.api), "test")

    def scoped(side: list[Statement], settings: list[Statement], names: set[str]) -> list[Statement]:
        inside = [
            each
            for each in side
            if each in settings
            or (settings and each.kind in TEST_KINDS)
            or (each.kind != "import" and names & {*each.uses, *each.bindings})
        ]
        if not inside:
            return side
        code = replace(ours, text="", body=tuple(inside), tail="").code()
        indent = inside[-1].gap.rpartition("\n")[2]
        step = re.search(rf"\n{indent}(\t| +)(?=\w)", code)
        code = reindent(code, indent + (step[1] if step else "  "), path=copy)
        code = f"\n\n{indent}{api}.describe(() => {{\n{code}\n{indent}}});"
        block = outliner.outline(Source(copy, code), ours.path).body[0]
        # An empty shape keeps the block from being merged with another.
        return [*(each for each in side if each not in inside), replace(block, shape="")]

    return scoped(left, our_settings[common:], set()), scoped(right, their_settings[common:], clashing)


def _aliased(ours: Statement, theirs: Statement, outliner: Outliner) -> Iterator[Statement]:
    """Turns an import that clashes with a name in the spec into an alias and a movable declaration."""
    own = bindings_of(ours.body)
    taken = {*own, *bindings_of(theirs.body)}
    for statement in theirs.body:
        clashing = [
            n for n in statement.imports if own.get(n.local) not in (None, statement.bindings[n.local])
        ]
        if not clashing:
            yield statement
            continue
        aliases = {
            n.local: next(a for i in count(2) if (a := f"{n.local}{i}") not in taken) for n in clashing
        }
        items = (
            (n.specifier, n.exported, aliases.get(n.local, n.local), n.type_only) for n in statement.imports
        )
        lines = [f"{'type' if n.type_only else 'const'} {n.local} = {aliases[n.local]};" for n in clashing]
        yield from outliner.outline(Source("aliases.ts", "\n".join(["", *import_lines(items), *lines]))).body
