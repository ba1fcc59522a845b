"""What a project's rule modules import. These names are stable; the rest of the package is not."""

from migrator.rules.api import EXACT, Check, Outcome, Rewrite, Site, rule
from migrator.rules.cases import Case
from migrator.rules.custom.checks import unfinished
from migrator.rules.gaps import Obstacle, browser_only
from migrator.syntax.literals import Code, literal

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
