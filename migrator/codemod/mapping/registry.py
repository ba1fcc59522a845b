"""Finds the built-in rules, and indexes rules by id and by call."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from migrator.codemod.mapping.api import Rule
from migrator.errors import InputError

# Found at run time, since the rules import this package.
_PACKAGE = "migrator.rules"
_FOLDER = Path(__file__).parents[2] / "rules"


def families() -> list[str]:
    """The folders of rules/. Each contains the rules for one API."""
    return [found.name for found in iter_modules([str(_FOLDER)]) if found.ispkg]


@cache
def built_in(family: str) -> list[Rule]:
    """The rules in a family's files."""
    names = (found.name for found in iter_modules([str(_FOLDER / family)]))
    values = (
        value for name in names for value in vars(import_module(f"{_PACKAGE}.{family}.{name}")).values()
    )
    rules = dict.fromkeys(value for value in values if isinstance(value, Rule))
    return [replace(rule, accounts_for=known_checks(family).union(rule.accounts_for or ())) for rule in rules]


@cache
def known_checks(family: str) -> frozenset[str]:
    """The ids of the checks that were in the page objects when the family's rules were written."""
    file = _FOLDER / family / "known_checks.txt"
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else ()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())


def title_of(family: str) -> str:
    return getattr(import_module(f"{_PACKAGE}.{family}"), "TITLE", family)


def harness_paths() -> list[str]:
    """The files and folders of the harnesses that the built-in rules write calls for."""
    packages = (import_module(f"{_PACKAGE}.{family}") for family in families())
    return [path for package in packages for path in getattr(package, "HARNESS_PATHS", ())]


class Registry:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_id: dict[str, Rule] = {}
        self.by_call: dict[str, Rule] = {}
        for rule in rules:
            if self.by_id.setdefault(rule.id, rule) is not rule:
                raise InputError(f'two rules have the id "{rule.id}"')
            for call in rule.calls:
                if (other := self.by_call.setdefault(call, rule)) is not rule:
                    raise InputError(f'the rules "{other.id}" and "{rule.id}" both map {call}')
