"""A project's active rules: the built-in rules, its `[calls]`, and the rules in its rule modules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from migrator.codemod.mapping.api import Rule
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom.mappings import config_error, mapping_rule
from migrator.codemod.mapping.custom.modules import RuleModule, load_module
from migrator.codemod.mapping.registry import Registry, built_in
from migrator.errors import InputError
from migrator.model import Problem
from migrator.project.config import CONFIG_NAME


@dataclass
class CustomRules:
    mappings: list[Rule] = field(default_factory=list)
    modules: list[RuleModule] = field(default_factory=list)
    # A module that cannot be loaded is skipped, and the run continues.
    errors: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@lru_cache(maxsize=1)
def custom_rules(context: Context) -> CustomRules:
    project, own = context.project, CustomRules()
    config = project.config
    if not config.calls and not config.rule_modules:
        return own
    if not context.has_rules:
        own.notices.append(
            f'`[calls]` and `rule_modules` in {CONFIG_NAME} are not used: they need profile = "harness".'
        )
        return own
    own.mappings = [mapping_rule(project, name, mapping) for name, mapping in config.calls.items()]
    if config.rule_modules and not project.allow_rule_modules:
        own.notices.append(
            f"Not loaded: {', '.join(config.rule_modules)}. Rule modules run Python code, so they need "
            "--allow-rule-modules. Without that flag, the calls that they map are gaps."
        )
        return own
    for path in dict.fromkeys(config.rule_modules):
        try:
            own.modules.append(load_module(project, path))
        except InputError as error:
            own.errors.append(Problem(error.file, error.line, error.message))
    return own


def registry_for(context: Context, families: Iterable[str]) -> Registry:
    """Raises InputError, at the later rule's line, when two rules share an id or a call."""
    own, rules = custom_rules(context), [rule for family in families for rule in built_in(family)]
    placed = [(rule, CONFIG_NAME, 0) for rule in own.mappings]
    placed += [(rule, module.path, line) for module in own.modules for rule, line in module.rules.items()]
    for rule, path, line in placed:
        rules.append(rule)
        try:
            Registry(rules)
        except InputError as error:
            line = line or config_error(context.project, ("calls", rule.id), "").line
            raise InputError(error.message, path, line) from error
    return Registry(rules)
