"""The rules in force for a project."""

from collections.abc import Iterable
from types import ModuleType

from migrator.errors import InputError
from migrator.rules.api import Rule


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]


class Registry:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_id: dict[str, Rule] = {}
        self.by_call: dict[str, Rule] = {}
        for rule in rules:
            if self.by_id.setdefault(rule.id, rule) is not rule:
                raise InputError(f'two rules have the id "{rule.id}"')
            for call in rule.calls:
                if (other := self.by_call.setdefault(call, rule)) is not rule:
                    raise InputError(f'the rules "{other.id}" and "{rule.id}" both claim {call}')
