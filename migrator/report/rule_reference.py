"""Rules as people read them: `migrate rules list` and `explain`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent

from migrator.codemod.authoring.catalog import Entry
from migrator.codemod.mapping.docstrings import RuleDoc
from migrator.report import markdown_escaping
from migrator.wording import inert, one_line

FORMATS = ("text", "json", "markdown")
_SCHEMA = 1
_INTRODUCTION = """\
# Rule reference

<!-- Made from the rules' docstrings: migrate rules list --format markdown -->

Rules map calls for the node target. The DOM target needs none, as it runs page objects as they are. \
The `playwright` rules serve every project with a node target, and the `chat-flow` rules an app with the \
chat-flow harness. A call, argument or option that no rule takes is a gap. \
"After" shows the part of the output that the rule decides."""


def render_list(entries: Sequence[Entry], format: str) -> str:
    if format == "json":
        return _json(entries)
    if format == "markdown":
        rows = (
            (f"[{each.rule.id}](#{each.rule.id.replace('.', '').lower()})", each.origin, each.doc.summary)
            for each in entries
        )
        table = markdown_escaping.table(("Rule", "From", "What it does"), rows)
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
    facts = "\n".join(
        f"- {label}: {', '.join(map(markdown_escaping.code, values))}" for label, values in _facts(entry)
    )
    example = "\n\n".join(f"// {label}\n{code}" for label, code in _examples(doc))
    parts = [
        f"## {entry.rule.id}",
        doc.summary,
        doc.details,
        facts,
        example and markdown_escaping.fenced(example, "ts"),
    ]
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
