"""Rules for Playwright's own API, the same in every project."""

from migrator.rules.api import Rule
from migrator.rules.playwright import expects, runner
from migrator.rules.registry import rules_in


def node_rules() -> list[Rule]:
    return rules_in(expects, runner)
