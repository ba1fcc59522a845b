"""The user's checkout, and its files by root-relative path."""

from dataclasses import dataclass
from pathlib import Path

from migrator.project.config import Config, load_config


@dataclass(frozen=True)
class Project:
    root: Path
    config: Config
    # Python rule modules run code, so the user opts in on the command line.
    allow_rule_modules: bool = False
    # The spec and title of each test that Playwright lists, when the config alone does not tell.
    listed_tests: frozenset[tuple[str, str]] | None = None

    @classmethod
    def open(cls, root: Path, *, allow_rule_modules: bool = False) -> "Project":
        return cls(root.resolve(), load_config(root), allow_rule_modules)

    def has(self, path: str) -> bool:
        return (self.root / path).exists()
