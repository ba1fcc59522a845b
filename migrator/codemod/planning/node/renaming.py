"""Adds an underscore to users' names that the generated file needs for itself, to avoid clashes."""

import re
from bisect import bisect_left
from collections.abc import Collection

from migrator.codemod.syntax.names import own_names
from migrator.codemod.syntax.tree import Source, text, walk

_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")


class RenamedSource(Source):
    """A source with the same tree and offsets, whose slices have the new names."""

    __slots__ = ("_changes", "renames")

    def __init__(self, source: Source, taken: Collection[str]) -> None:
        self.path, self.data, self.root = source.path, source.data, source.root
        pattern = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, taken))})(?![\w$])".encode())
        uses = [
            node
            for node in source.find(pattern)
            if node.type in ("identifier", "type_identifier", *_SHORTHANDS)
        ]
        declared = (
            {name for node in walk(source.root) for name in own_names(node, node.type)} if uses else set()
        )
        self.renames = {name: self._unused(name) for name in declared.intersection(taken)}
        self._changes = [
            (node.start_byte, node.end_byte, f"{text(node)}: {new}" if node.type in _SHORTHANDS else new)
            for node in uses
            if (new := self.renames.get(text(node)))
        ]

    def _unused(self, name: str) -> str:
        while name.encode() in self.data:
            name += "_"
        return name

    def slice(self, start: int, end: int) -> str:
        parts = []
        for index in range(bisect_left(self._changes, (start,)), len(self._changes)):
            begin, stop, new = self._changes[index]
            if stop > end:
                break
            parts += [super().slice(start, begin), new]
            start = stop
        return "".join(parts) + super().slice(start, end)
