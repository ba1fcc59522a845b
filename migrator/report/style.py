"""How a report is shown."""

from dataclasses import dataclass
from pathlib import Path

import click

from migrator.project.paths import repository_top


@dataclass(frozen=True, slots=True)
class Style:
    dry_run: bool = False
    color: bool = False
    root: Path | None = None

    def repository_prefix(self) -> str:
        """What makes a path relative to the git repository, as GitHub needs: "apps/web/" in a monorepo."""
        if self.root is None:
            return ""
        root = self.root.resolve()
        top = repository_top(root) or root
        return "".join(f"{part}/" for part in root.relative_to(top).parts)

    def paint(self, text: str, color: str | None = None, *, bold: bool = False) -> str:
        return click.style(text, fg=color, bold=bold) if self.color else text
