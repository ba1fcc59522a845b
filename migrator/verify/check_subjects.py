"""What a check of a web app is about: which nodes of the page, and whether it passes on their absence."""

import re
from contextlib import suppress
from functools import lru_cache

from migrator.playwright.run_results import Step
from migrator.verify.page_snapshots import Line, Lines, Moment

_ROLE = re.compile(r"getByRole\('\w+'")
_LITERAL = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"(:)?|(?<=[(= ])(/(?:\\.|[^/\\])+/[a-z]*)""")
_PATTERN = re.compile(r"/(.+)/[a-z]*")
_ABSENCE = re.compile(
    r"(toBeHidden|toBeEmpty|not\.to(BeVisible|BeAttached|ContainText|HaveText|MatchAria\w+)) .*"
)
_NOTHING = re.compile(
    r'(toHaveCount \[0|toHave\w*Text \[(\[\]|"")|.*"(visible|attached)":false|waitFor.*"(hidden|detached)")'
)
# A boolean may come from `isHidden`, or from `every` on an empty list.
_EMPTY_VALUES = {"true", "false", "0", "[]", "{}", '""', "null", '"undefined"'}


def passes_on_absence(step: Step) -> bool:
    if step.kind in ("value", "retried"):
        return step.value in _EMPTY_VALUES or step.name.startswith(
            ("not.toContain", "not.toMatch", "toBeLess")
        )
    call = f"{step.name} {step.args or ''}"
    return bool(_ABSENCE.match(call) or (_NOTHING.match(call) and not step.name.startswith("not.")))


@lru_cache(maxsize=1000)
def _patterns(text: str) -> tuple[re.Pattern[str], ...]:
    found: list[re.Pattern[str]] = []
    for single, double, is_key, pattern in _LITERAL.findall(text):
        literal = pattern or single or double
        if is_key or not literal:
            continue
        if written := _PATTERN.fullmatch(literal):
            # Not all of JavaScript's patterns are Python's.
            with suppress(re.error):
                source = written[1].replace("\\\\", "\\") if double else written[1]
                found.append(re.compile(source.replace("[[", r"[\["), re.IGNORECASE))
        elif single and (inner := _patterns(single)):
            found += inner
        else:
            words = re.sub(r"\\(.)", r"\1", literal).removeprefix("text=")
            found.append(re.compile(rf"(?<![\w-]){re.escape(words)}(?![\w-])", re.IGNORECASE))
    return tuple(found)


def named_by(step: Step, lines: Lines) -> list[list[Line]]:
    """For each text or test id in the check's locator and arguments, the nodes that have it."""
    reads_text = step.kind != "web" or step.name.endswith("Text")
    patterns = _patterns(f"{_ROLE.sub('', step.target or '')} {step.args if reads_text else ''}")
    return [
        [line for line in lines if pattern.search(line.name) or pattern.search(_test_id(line))]
        for pattern in patterns
    ]


def _test_id(line: Line) -> str:
    return line.text.partition("[testid=")[2].partition("]")[0]


def witnesses(check: Moment) -> Lines:
    """The nodes that made a check pass."""
    step = check.step
    if step.name.endswith(("toHaveURL", "toHaveTitle")):
        return check.lines[step.name.endswith("Title") :][:1]
    named = named_by(step, check.lines if step.kind in ("value", "retried") else check.subject)
    # The last text is the most specific one.
    found = next(filter(None, reversed(named)), None)
    return found or (
        check.subject if step.name.endswith(("Text", "Count", "Snapshot")) else check.subject[:1]
    )
