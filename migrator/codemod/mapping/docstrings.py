"""A rule's docstring in its parts: prose, then `Before:` and either `After:` or `Gap:`, each indented."""

import re
from dataclasses import dataclass
from textwrap import dedent

_HEADING = re.compile(r"^(Before|After|Gap):[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class RuleDoc:
    summary: str
    details: str
    before: str
    after: str
    # For a rule that never converts: the code of its gap.
    gap: str


def parse_doc(docstring: str) -> RuleDoc:
    prose, *rest = _HEADING.split(docstring)
    parts = {name: dedent(body).strip() for name, body in zip(rest[::2], rest[1::2], strict=True)}
    summary, _, details = prose.strip().partition("\n\n")
    examples = (parts.get(name, "") for name in ("Before", "After", "Gap"))
    return RuleDoc(" ".join(summary.split()), details, *examples)
