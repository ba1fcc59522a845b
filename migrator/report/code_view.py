"""A test's source and output as numbered, coloured lines, with its assertions and gaps pinned to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pygments.lexers.javascript import TypeScriptLexer
from pygments.token import Comment, Keyword, Number, String, is_token_subtype

from migrator.model import Plan, PlannedTest
from migrator.report.summary import relevant_gaps
from migrator.report.target_notes import by_call
from migrator.wording import grouped, inert

if TYPE_CHECKING:
    from migrator.codemod.syntax.titles import TitledCall

_LEXER = TypeScriptLexer(stripnl=False)
_COLORS = ((Comment, "c"), (Keyword, "k"), (String, "s"), (Number, "n"))

Tokens = list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Mark:
    """An assertion's fidelity, a replaced action, the reason for the DOM target, or a gap."""

    label: str
    file: str
    line: int
    note: str
    next_step: str = ""


@dataclass(frozen=True, slots=True)
class CodeLine:
    number: int
    # Pairs of CSS class and text.
    tokens: Tokens
    marks: Sequence[Mark] = ()


@dataclass(frozen=True, slots=True)
class Review:
    test: PlannedTest
    source: list[CodeLine]
    # Marks in hooks, helpers and page objects.
    elsewhere: list[Mark]
    output: list[CodeLine]


def reviews(plan: Plan) -> list[Review]:
    contents = {file.path: inert(file.content) for file in plan.files}
    outputs = {test.output for test in plan.tests if test.output}
    calls = {path: _titled_calls(path, contents.get(path, "")) for path in outputs}
    return [
        _review(test, _output(test, contents.get(test.output, ""), calls[test.output]) if test.output else [])
        for test in plan.tests
    ]


def _titled_calls(path: str, code: str) -> list["TitledCall"]:
    # Imported late: a web app's tests have no output, and its commands must not load the parser.
    from migrator.codemod.syntax.titles import titled_calls

    return titled_calls(path, code)


def _review(test: PlannedTest, output: list[CodeLine]) -> Review:
    marks = [
        Mark("layout-dependent" if a.layout else a.fidelity, a.file, a.line, a.note) for a in test.assertions
    ]
    marks += (Mark("layout-dependent", a.file, a.line, a.note) for a in test.layout_actions)
    marks += (
        Mark("replaced", file, line, f"No longer performed: {'; '.join(actions)}")
        for (file, line, _), actions in by_call(test).items()
    )
    if reason := test.dom_reason:
        marks.append(Mark("dom", reason.file, reason.line, f"Why the DOM target: {reason.message}"))
    marks += dict.fromkeys(
        Mark("gap", gap.file, gap.line, gap.message, gap.next_step)
        if gap.blocking
        else Mark("workaround", gap.file, gap.line, gap.message)
        for gap in relevant_gaps(test)
    )
    rows = _realigned(test.source.replace("\r\n", "\n").split("\n")) if test.source else []
    # A call that starts above the line that Playwright lists is placed by its end.
    first = test.end_line - len(rows) + 1 if test.end_line else test.line
    shown = range(first, first + len(rows))
    by_line = grouped(marks, lambda mark: mark.line if mark.file == test.spec and mark.line in shown else 0)
    source = [CodeLine(n, tokens, by_line.get(n, ())) for n, tokens in enumerate(_colored(rows), first)]
    return Review(test, source, by_line.get(0, []), output)


def _output(test: PlannedTest, code: str, calls: list["TitledCall"]) -> list[CodeLine]:
    """The test's block in its output file; the whole file if its title is computed."""
    rows = code.rstrip("\n").split("\n") if code else []
    first, last = 0, len(rows) - 1
    titles = test.vitest_path or tuple(test.title.split(" > "))
    for depth, title in enumerate(titles, 1):
        is_suite = depth < len(titles)
        found = next((c for c in calls if (c.title, c.is_suite) == (title, is_suite)), None)
        if found is None:
            continue
        first, last = found.first, found.last
        calls = [call for call in calls if first <= call.first <= last and call is not found]
        # On the node target, a suite of one test is that test's set-up, so show it too.
        if test.target == "node" and sum(not call.is_suite for call in calls) <= 1:
            break
    colored = _colored(_dedented(rows[first : last + 1]))
    return [CodeLine(number, tokens) for number, tokens in enumerate(colored, first + 1)]


def _realigned(rows: list[str]) -> list[str]:
    """A slice of a file has lost the indentation of its first row only."""
    return _dedented([_indent(rows[-1]) + rows[0].lstrip(), *rows[1:]])


def _dedented(rows: list[str]) -> list[str]:
    return [row.removeprefix(_indent(rows[0])) for row in rows]


def _indent(row: str) -> str:
    return row[: len(row) - len(row.lstrip())]


def _colored(rows: list[str]) -> list[Tokens]:
    lines: list[Tokens] = [[]]
    for _, kind, token in _LEXER.get_tokens_unprocessed("\n".join(rows) + "\n"):
        color = next((name for family, name in _COLORS if is_token_subtype(kind, family)), "")
        for index, part in enumerate(token.split("\n")):
            if index:
                lines.append([])
            if lines[-1] and lines[-1][-1][0] == color:
                lines[-1][-1] = (color, lines[-1][-1][1] + part)
            elif part:
                lines[-1].append((color, part))
    return lines[: len(rows)]
