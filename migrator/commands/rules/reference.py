"""Rules as people read them: `migrate rules list`, `explain`, and docs/rule-reference.md."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from textwrap import indent

from migrator.errors import InputError
from migrator.profiles.base import Profile
from migrator.project.config import CONFIG_NAME
from migrator.project.schema import nearest
from migrator.report import markup
from migrator.report.style import inert, one_line
from migrator.rules.api import Rule
from migrator.rules.context import Context
from migrator.rules.custom.loading import custom_rules, registry_for
from migrator.rules.docstrings import RuleDoc, parse_doc
from migrator.rules.registry import built_in, families, title_of

FORMATS = ("text", "json", "markdown")
_SCHEMA = 1
_INTRODUCTION = """\
# Rule reference

<!-- Made from the rules' docstrings: migrate rules list --format markdown -->

Rules map calls for the node target. The DOM target needs none, as it runs page objects as they are. \
The `playwright` rules serve every project with a node target, and the `chat-flow` rules an app with the \
chat-flow harness. A call, argument or option that no rule takes is a gap. \
"After" shows the part of the output that the rule decides."""


@dataclass(frozen=True)
class Entry:
    rule: Rule
    # The title of its family, or the project's file that declares it.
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
    """By id, or by a call that the rule claims."""
    known = {call: entry for entry in entries for call in entry.rule.calls}
    known |= {entry.rule.id: entry for entry in entries}
    if name in known:
        return known[name]
    spellings = {key.lower(): key for key in known}
    guess = spellings.get(nearest(name, spellings))
    hint = f'did you mean "{guess}"?' if guess else "`migrate rules list` shows them all"
    raise InputError(f'there is no rule "{name}"; {hint}')


def render_list(entries: Sequence[Entry], format: str) -> str:
    if format == "json":
        return _json(entries)
    if format == "markdown":
        rows = (
            (f"[{each.rule.id}](#{each.rule.id.replace('.', '').lower()})", each.origin, each.doc.summary)
            for each in entries
        )
        table = markup.table(("Rule", "From", "What it does"), rows)
        return "\n\n".join([_INTRODUCTION, table, *map(_markdown, entries)]) + "\n"
    width = max(len(entry.rule.id) for entry in entries)
    groups: dict[str, list[str]] = {}
    for entry in entries:
        groups.setdefault(entry.origin, []).append(f"  {entry.rule.id:{width}}  {entry.doc.summary}".rstrip())
    blocks = ("\n".join(map(one_line, [origin, *lines])) for origin, lines in groups.items())
    return "\n\n".join([*blocks, "`migrate rules explain ID` shows a rule's calls and an example."]) + "\n"


def render_entry(entry: Entry, format: str) -> str:
    if format == "json":
        return _json([entry])
    if format == "markdown":
        return _markdown(entry) + "\n"
    doc = entry.doc
    facts = "\n".join(f"{label}: {', '.join(values)}" for label, values in _facts(entry))
    examples = (f"{label}:\n{indent(code, '    ')}" for label, code in _examples(doc))
    parts = [f"{entry.rule.id} ({entry.origin})", doc.summary, doc.details, facts, *examples]
    return inert("\n\n".join(filter(None, parts))) + "\n"


def _facts(entry: Entry) -> list[tuple[str, Sequence[str]]]:
    rule, gap = entry.rule, entry.doc.gap
    facts = {
        "Calls": rule.calls,
        "Options": sorted(rule.options),
        "Always the gap": [gap] if gap else [],
    }
    return [(label, values) for label, values in facts.items() if values]


def _examples(doc: RuleDoc) -> list[tuple[str, str]]:
    return [(label, code) for label, code in (("Before", doc.before), ("After", doc.after)) if code]


def _markdown(entry: Entry) -> str:
    doc = entry.doc
    facts = "\n".join(f"- {label}: {', '.join(map(markup.code, values))}" for label, values in _facts(entry))
    example = "\n\n".join(f"// {label}\n{code}" for label, code in _examples(doc))
    parts = [f"## {entry.rule.id}", doc.summary, doc.details, facts, example and markup.fenced(example, "ts")]
    return inert("\n\n".join(filter(None, parts)))


def _json(entries: Sequence[Entry]) -> str:
    rules = [
        {
            "id": entry.rule.id,
            "origin": entry.origin,
            "calls": entry.rule.calls,
            "options": sorted(entry.rule.options),
            **asdict(entry.doc),
        }
        for entry in entries
    ]
    return json.dumps({"schema": _SCHEMA, "rules": rules}, indent=2) + "\n"
