"""What a project's rule modules import. These names are stable; the rest of the package is not."""

from migrator.codemod.mapping.api import EXACT, Check, Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.cases import Case
from migrator.codemod.mapping.custom.checks import unfinished
from migrator.codemod.mapping.gaps import Obstacle, browser_only
from migrator.codemod.syntax.literals import Code, literal

__all__ = [
    "EXACT",
    "Case",
    "Check",
    "Code",
    "Obstacle",
    "Outcome",
    "Rewrite",
    "Site",
    "browser_only",
    "literal",
    "rule",
    "unfinished",
]
