"""The active rules, each with where it comes from."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.codemod.mapping.api import Rule
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom.loading import custom_rules, registry_for
from migrator.codemod.mapping.docstrings import RuleDoc, parse_doc
from migrator.codemod.mapping.registry import built_in, families, title_of
from migrator.codemod.profiles.base import Profile
from migrator.errors import InputError
from migrator.project.config import CONFIG_NAME
from migrator.project.toml_validation import nearest


@dataclass(frozen=True)
class Entry:
    rule: Rule
    # The title of the rule's family, or the project file that declares the rule.
    origin: str

    @property
    def doc(self) -> RuleDoc:
        return parse_doc(self.rule.doc)


def rules_in_force(profile: Profile, context: Context) -> list[Entry]:
    """Outside a project with a node target, all the built-in rules."""
    serving, own = profile.rule_families or families(), custom_rules(context)
    origins = {rule: title_of(family) for family in serving for rule in built_in(family)}
    origins |= dict.fromkeys(own.mappings, CONFIG_NAME)
    origins |= {rule: module.path for module in own.modules for rule in module.rules}
    return [Entry(rule, origins[rule]) for rule in registry_for(context, serving).by_id.values()]


def find(entries: Sequence[Entry], name: str) -> Entry:
    """Finds a rule by id, or by a call that it maps."""
    known = {call: entry for entry in entries for call in entry.rule.calls}
    known |= {entry.rule.id: entry for entry in entries}
    if name in known:
        return known[name]
    spellings = {key.lower(): key for key in known}
    guess = spellings.get(nearest(name, spellings))
    hint = f'did you mean "{guess}"?' if guess else "`migrate rules list` shows all rules"
    raise InputError(f'there is no rule "{name}"; {hint}')
