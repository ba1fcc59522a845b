"""Runs a project's Python rule modules. An exception in a module becomes an error with file and line."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import wraps
from types import ModuleType
from typing import get_args

from migrator.codemod.mapping.api import Check, Outcome, Rewrite, Rule, Site
from migrator.codemod.mapping.cases import Case
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.custom.checks import checked
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.values import NotConstant
from migrator.errors import InputError
from migrator.model import GapKind
from migrator.project.checkout import Project
from migrator.project.files import read_text


@dataclass(frozen=True)
class RuleModule:
    path: str
    # Each rule, with the line that declares it.
    rules: dict[Rule, int]
    # By variable name.
    cases: dict[str, Case]


def load_module(project: Project, path: str) -> RuleModule:
    source = read_text(project, path)
    module = ModuleType(f"migrate_rules:{path}")
    module.__file__ = str(project.root / path)
    # Dataclasses look their module up by name. An import would also leave __pycache__ in the checkout.
    sys.modules[module.__name__] = module
    with _users_code(module.__file__, path, "cannot be loaded"):
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    declared = [
        value
        for value in vars(module).values()
        if isinstance(value, Rule) and value.apply.__module__ == module.__name__
    ]
    return RuleModule(
        path,
        {_guarded(rule, module.__file__, path): _line(rule) for rule in dict.fromkeys(declared)},
        {name: value for name, value in vars(module).items() if isinstance(value, Case)},
    )


def _line(rule: Rule) -> int:
    return rule.apply.__code__.co_firstlineno


@contextmanager
def _users_code(file: str, path: str, what: str, line: int = 0) -> Iterator[None]:
    try:
        # Stdout is the report, or a diff.
        with redirect_stdout(sys.stderr):
            yield
    except NotConstant:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        detail = str(error)
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, detail = [error.lineno], error.msg
        message = f"{what}: {type(error).__name__}: {detail}".removesuffix(": ")
        raise InputError(message, path, (lines and lines[-1]) or line) from error


def _guarded(rule: Rule, file: str, path: str) -> Rule:
    what, line = f'the rule "{rule.id}"', _line(rule)
    if not rule.calls or not all(isinstance(call, str) and len(call) > 1 for call in rule.calls):
        raise InputError(f'{what} needs a list of calls, such as calls=["app.login"]', path, line)

    @wraps(rule.apply)
    def apply(site: Site) -> Outcome:
        at = f"{site.call.file}:{site.call.line}"
        with _users_code(file, path, f"{what} failed on {at}", line):
            outcome = rule.apply(site)
        if fault := _fault(outcome):
            raise InputError(f"for the call at {at}, {what} returned {fault}", path, line)
        if isinstance(outcome, Obstacle):
            return replace(outcome, blocking=True)
        return checked(site, outcome)

    return replace(rule, apply=apply)


def _fault(outcome: object) -> str:
    if isinstance(outcome, Obstacle):
        kinds = get_args(GapKind)
        return "" if outcome.kind in kinds else f"an Obstacle whose kind is none of {', '.join(kinds)}"
    if not isinstance(outcome, Rewrite):
        return f"{type(outcome).__name__}, not a Rewrite or an Obstacle"
    code, check = outcome.code, outcome.check
    if code is not None and not (isinstance(code, str) and snippets.is_valid(code)):
        return f"code that is not valid TypeScript: {code}"
    is_sound = isinstance(check, Check) and (
        check.fidelity == "exact" or (check.fidelity == "projected" and check.note)
    )
    return "" if check is None or is_sound else 'a check that is neither EXACT nor Check("projected", note)'
