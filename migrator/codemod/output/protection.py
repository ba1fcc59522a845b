"""Which paths are protected."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from migrator.codemod.mapping.registry import harness_paths
from migrator.project.paths import entry_and_target, folded, real, relative

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

ALWAYS = tuple(harness_paths())
# At any depth, so that a project in a subfolder is covered from the top of its repository too.
_ALWAYS = re.compile(f"(?:^|/)(?:{'|'.join(map(re.escape, ALWAYS))})(?:/|$)")


class Protection:
    """The harness files of the project at `root`.

    Each list of gitignore-style patterns is separate: a `!` does not affect another list.
    """

    def __init__(self, root: Path, *pattern_lists: Iterable[str]) -> None:
        self.root = root
        self.pattern_lists = [patterns for patterns in map(tuple, pattern_lists) if patterns]

    def names(self, path: str, *, folder: bool = False) -> bool:
        """Whether a root-relative path is protected by its name alone."""
        name = posixpath.normpath(folded(path)) + ("/" if folder else "")
        if _ALWAYS.search(name):
            return True
        outside = name.startswith("../") or os.path.isabs(name)
        return not outside and any(spec.match_file(name) for spec in self._specs)

    def reached_by(self, path: str | Path) -> str | None:
        """The protected path that `path` is or leads to, through links, `..` or letter case."""
        given = self.root / path
        entry, place = entry_and_target(given)
        for spelling in dict.fromkeys([place, entry, Path(os.path.normpath(given))]):
            name = relative(self.root, spelling) or spelling.as_posix()
            if self.names(name) or (os.path.isdir(spelling) and self.names(name, folder=True)):
                return name
        target = folded(place.as_posix()) + "/"
        return next((name for home, name in self._linked.items() if target.startswith(home)), None)

    def literals(self) -> list[str]:
        """The protected paths that are spelt out, without wildcards."""
        patterns = (pattern for patterns in self.pattern_lists for pattern in patterns)
        spelt = (pattern.removesuffix("/**").strip("/") for pattern in patterns)
        return [*ALWAYS, *(path for path in spelt if path and not re.search(r"[*?\[!#\\\0]", path))]

    @cached_property
    def _specs(self) -> list["GitIgnoreSpec"]:
        if not self.pattern_lists:
            return []
        from pathspec import GitIgnoreSpec

        return [GitIgnoreSpec.from_lines(map(_fold_pattern, patterns)) for patterns in self.pattern_lists]

    @cached_property
    def _linked(self) -> dict[str, str]:
        """The real locations of the protected paths that are symlinks, or are inside a symlinked folder."""
        homes = {name: real(self.root / name) for name in self.literals()}
        return {
            folded(home.as_posix()) + "/": name for name, home in homes.items() if home != self.root / name
        }


def _fold_pattern(pattern: str) -> str:
    # A backslash is an escape here, not a separator. Git would match nothing for a leading "./".
    return "\\".join(map(folded, re.sub(r"^\./", "/", pattern).split("\\")))
