"""Recovers the order and spelling of pruned statements from a spec's committed versions."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from migrator.codemod.restore.statement_tree import Path, Statement


class History:
    def __init__(self, versions: Sequence[Statement]) -> None:
        """The newest version comes first, and takes precedence."""
        self._imports = [each for version in versions for each in version.body if each.kind == "import"]
        # Blocks that only their tests tell apart, such as two loops over one list.
        self.namesakes: set[Path] = set()
        order: list[Path] = []
        for version in versions:
            blocks = Counter(each.path for each in version.descendants() if each.kind == "block")
            self.namesakes |= {path for path, number in blocks.items() if number > 1}
            at = 0
            for path in dict.fromkeys(each.path for each in version.descendants()):
                if path not in order:
                    order.insert(at, path)
                at = order.index(path) + 1
        self._ranks = {path: rank for rank, path in enumerate(order)}

    def rank(self, statement: Statement) -> float:
        """The statement's position in the spec's history; infinite if the spec never had it."""
        paths = (each.path for each in statement.tests() or [statement])
        return next((self._ranks[path] for path in paths if path in self._ranks), math.inf)

    def spelling(self, path: Path, bindings: Mapping[str, str]) -> str:
        """The import or `require` of just these names; empty if there was none."""
        return next(
            (each.text for each in self._imports if (each.path, each.bindings) == (path, bindings)), ""
        )
