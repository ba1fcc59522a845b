"""The Python text of a new rule and its case."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from keyword import iskeyword

from migrator.codemod.authoring.gap_lookup import CallSite
from migrator.codemod.mapping.api import delegation
from migrator.codemod.mapping.method_checks import checks_in
from migrator.codemod.planning.spec_trimming import without_tests
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Obj
from migrator.codemod.syntax.names import binders
from migrator.codemod.syntax.tree import outermost, parameters, text
from migrator.project.checkout import Project

IMPORTS = ("Case", "Outcome", "Site", "rule", "unfinished")

_TEMPLATE = '''\
@rule({id}, calls=[{call}], {signature})
def {function}(site: Site) -> Outcome:
\t"""Maps `{name}` to the harness.

\tBefore:
\t\t{example}

\tGap:
\t\tunfinished-rule
\t"""
\t# Use each argument and option, and return Rewrite(f"await {{site.harness}}...({{site.code(0)}})"{check}).
\treturn unfinished(site)


# Once the rule is written, give `after` in place of `gap`, and run `migrate rules test`.
{variable} = Case(
\t{path},
\tbefore="""\\
{spec}""",
\tgap="unfinished-rule",
)
'''


@dataclass(frozen=True)
class Stub:
    id: str
    code: str


def make_stub(project: Project, use: CallSite, taken: Collection[str], indent: str) -> Stub:
    """`taken` has the ids and Python names that are in use."""
    call = use.call
    id, function, variable = _free_names(call.name, taken)
    parent = outermost(call.node).parent
    written = text(parent if parent and parent.type == "await_expression" else call.node)
    others = {test.title for test in use.spec.tests} - {use.test.title}
    spec = without_tests(project, use.spec.module.path, others).text or text(use.spec.module.source.root)
    code = _TEMPLATE.replace("\t", indent).format(
        id=_quoted(id),
        call=_quoted(call.name),
        signature=_signature(call),
        function=function,
        name=_escaped(call.name),
        example=_escaped(written + ";").replace("\n", f"\n{indent * 2}"),
        check=", EXACT" if checks_in([call]) else "",
        variable=variable,
        path=_quoted(use.spec.module.path),
        spec=_escaped(spec.removeprefix("\ufeff").replace("\r\n", "\n").rstrip() + "\n"),
    )
    return Stub(id, code)


def _free_names(call: str, taken: Collection[str]) -> tuple[str, str, str]:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", call).lower())
    if not "_".join(words).isidentifier() or iskeyword("_".join(words)):
        words.insert(0, "call")
    variants = ([*words, str(number)] if number > 1 else words for number in count(1))
    names = (("-".join(each), "_".join(each), "_".join([*each, "case"]).upper()) for each in variants)
    return next(each for each in names if not any(name in taken for name in each))


def _signature(call: Call) -> str:
    """Accepts this call's arguments and the page object's own options. Any other option is a gap."""
    patterns = [
        (index, pattern)
        for each in delegation(call)
        for index, parameter in enumerate(parameters(each.function.node) if each.function else ())
        if (pattern := parameter.child_by_field_name("pattern")) and pattern.type == "object_pattern"
    ]
    ends_in_options = bool(call.args) and isinstance(call.args[-1], Obj)
    positional = patterns[0][0] if patterns else len(call.args) - ends_in_options
    given, *more = call.args[positional:] or (Obj({}),)
    if more or not isinstance(given, Obj) or given.open:
        return "positional=None"
    options = dict.fromkeys([*given.props, *(text(name) for _, each in patterns for name in binders(each))])
    return f"positional={positional}" + (f", options=[{', '.join(map(_quoted, options))}]" if options else "")


def _escaped(words: str) -> str:
    """Escapes text for the inside of a triple-quoted string."""
    doubled = words.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", doubled)


def _quoted(words: str) -> str:
    # A JSON string is a Python string too.
    return json.dumps(words, ensure_ascii=False)
