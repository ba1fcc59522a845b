"""`migrate rules new`: the changes that give a reported gap a rule. Nothing is written here."""

import re
from dataclasses import dataclass

from migrator.codemod.authoring.catalog import rules_in_force
from migrator.codemod.authoring.gap_lookup import find_use
from migrator.codemod.authoring.module_text import ModuleText
from migrator.codemod.authoring.stubs import IMPORTS, make_stub
from migrator.codemod.mapping.registry import Registry
from migrator.codemod.profiles.base import Profile
from migrator.codemod.syntax.literals import literal
from migrator.errors import InputError
from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, CONFIG_VERSION, parse_config
from migrator.project.files import read_exactly, read_text

DEFAULT_MODULE = "migrate_rules.py"
_NEW_MODULE = f'''\
"""This project's rules for migrate. They run only with --allow-rule-modules."""

from migrator.api import {", ".join(IMPORTS)}
'''


@dataclass(frozen=True)
class Addition:
    files: tuple[OutputFile, ...]
    message: str


def add_rule(profile: Profile, target: str, module: str | None) -> Addition:
    project, context = profile.project, profile.context()
    if not context.has_rules:
        message = 'rules map calls to a harness, and this project has none; set profile = "harness"'
        raise InputError(message, CONFIG_NAME)
    listed = project.config.rule_modules
    path = module or next(iter(listed), DEFAULT_MODULE)
    if listed and path not in listed:
        raise InputError(f"add {literal(path)} to `rule_modules` first", CONFIG_NAME)
    mapped = Registry(entry.rule for entry in rules_in_force(profile, context))
    use = find_use(context, target, mapped)
    modules = {each: _read(project, each) for each in (path, *listed)}
    config = () if listed else (_config_naming(project, path),)
    for each in modules.values():
        if use.call.name in each.strings("calls"):
            return Addition(config, f"{each.path} already has a rule for `{use.call.name}`.")
    own = modules[path]
    taken = {*mapped.by_id, *own.names, *(word for each in modules.values() for word in each.strings())}
    stub = make_stub(project, use, taken, own.indent)
    message = (
        f'The rule "{stub.id}" for `{use.call.name}` is at the end of {path}. The rule reports a gap '
        "until you fill it in. Then run `migrate rules test --allow-rule-modules`."
    )
    return Addition((_change(project, path, own.extended(stub.code, IMPORTS)), *config), message)


def _read(project: Project, path: str) -> ModuleText:
    if not project.has(path):
        return ModuleText(path, _NEW_MODULE)
    # Called only because it rejects a file that is not UTF-8 text.
    read_text(project, path)
    return ModuleText(path, read_exactly(project.root / path))


def _change(project: Project, path: str, content: str) -> OutputFile:
    return OutputFile(path, content, action="update" if project.has(path) else "create")


def _config_naming(project: Project, path: str) -> OutputFile:
    """Adds `rule_modules` above the first table, below the opening comments and the version."""
    exists = project.has(CONFIG_NAME)
    old = read_exactly(project.root / CONFIG_NAME) if exists else f"version = {CONFIG_VERSION}\n"
    newline = "\r\n" if "\r\n" in old else "\n"
    version = re.match(r"\ufeff?(?:(?:[ \t]*(?:#.*|\r)?\n)*[ \t]*version[ \t]*=.*\n)?", old)
    end = version.end() if version else 0
    new = f"{old[:end]}rule_modules = [{literal(path)}]{newline}{old[end:]}"
    try:
        parse_config(new)
    except InputError as error:
        raise InputError(f"add {literal(path)} to `rule_modules` first", CONFIG_NAME) from error
    return _change(project, CONFIG_NAME, new)
