"""The report for a terminal or a log. What needs attention comes last, beside the totals."""

from collections.abc import Iterable, Iterator, Sequence

from migrator.model import Gap, Plan, PlannedTest, Problem, Reason
from migrator.report.ranking import Filing, GapReport, RankedGap
from migrator.report.style import Style
from migrator.report.summary import causes, changed_files, total_lines, unverified, verdict
from migrator.report.target_notes import dom_reasons, replaced_calls, routine_calls
from migrator.report.timing import advice
from migrator.wording import count, grouped, head, inert, log_lines, one_line, place, shorten

# Up to this many tests, each is shown with all its causes. Beyond that, tests are grouped by first cause.
DETAILED_TESTS = 20
BLOCK_LINES = 40
SAMPLES = 3
_HEADINGS = {"skipped": "Skipped", "browser-only": "Browser-only", "blocked": "Blocked"}
_ACTION_COLORS = {"create": "green", "update": "green", "delete": "yellow", "refused": "red"}


def render_plan(plan: Plan, style: Style) -> str:
    sections = [
        *((heading, _staying(plan, status, style)) for status, heading in _HEADINGS.items()),
        ("On the DOM target, and why", _on_dom_target(plan)),
        ("UI actions that node tests no longer perform", _replaced(plan)),
        ("Projected assertions (narrower than the originals)", _projected(plan)),
        ("Files (dry run: nothing written)" if style.dry_run else "Files", _files(plan, style)),
        ("Waits that slow the suite on both engines", _time_sinks(plan)),
        ("Not verified", _unverified(plan, style)),
        ("Notices", (f"  {_wrapped(notice)}" for notice in plan.notices)),
        ("Errors", (f"  {_problem(error, style)}" for error in plan.errors)),
    ]
    return _page(sections, total_lines(plan, style), style)


def render_gaps(report: GapReport, style: Style) -> str:
    sections = [
        *((heading, _ranked(gaps, style)) for heading, gaps in report.sections()),
        ("Issues", _filings(report.issues, style)),
        ("Errors", (f"  {_problem(error, style)}" for error in report.errors)),
    ]
    return _page(sections, [report.headline()], style)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    total = f"{title}: {count(len(problems), 'problem') if problems else 'no problems'}"
    return log_lines([*(_problem(problem, style) for problem in problems), total])


def _page(sections: Iterable[tuple[str, Iterable[str]]], totals: list[str], style: Style) -> str:
    lines: list[str] = []
    for heading, section in sections:
        if body := list(section):
            lines += [style.paint(heading, bold=True), *body, ""]
    return log_lines([*lines, style.paint(totals[0], bold=True), *totals[1:]])


def _time_sinks(plan: Plan) -> Iterator[str]:
    for each in advice(plan):
        at = one_line(place(each.sink.file, each.sink.line))
        yield f"{each.sink.seconds:7.1f} s  {each.subject}, at {at}"
        yield f"{'':11}{each.fix}"


def _ranked(gaps: Sequence[RankedGap], style: Style) -> Iterator[str]:
    for index, gap in enumerate(gaps, 1):
        if index > 1:
            yield ""
        yield f"{index:>3}. {_tag(gap, style, gap.topic)} {gap.reach()}"
        yield f"     {one_line(gap.message)}"
        if gap.next_step:
            yield f"     Next: {one_line(gap.next_step)}"
        if others := gap.other_messages():
            yield from (f"     Also: {one_line(message)}" for message in others[:SAMPLES])
            if len(others) > SAMPLES:
                yield f"     Also: {count(len(others) - SAMPLES, 'other form')}"
        yield f"     At {_some([place(at.file, at.line) for at in gap.locations])}"
        if gap.excerpt:
            yield from _quoted(gap.excerpt, "     ", style)


def _filings(filings: Sequence[Filing], style: Style) -> Iterator[str]:
    for filing in filings:
        yield f"  {filing.outcome:<12} {one_line(filing.title)}  {one_line(filing.url)}".rstrip()
        if filing.outcome.startswith("would-"):
            yield from _quoted(filing.body, "    ", style)


def _some(places: list[str]) -> str:
    places = list(dict.fromkeys(places))
    more = f" and {len(places) - SAMPLES} more" if len(places) > SAMPLES else ""
    return one_line(", ".join(places[:SAMPLES])) + more


def _quoted(text: str, indent: str, style: Style, *, diff: bool = False) -> Iterator[str]:
    """Prefixes users' lines with a bar, so that none is mistaken for our output or a CI command."""
    for line in head(inert(text), BLOCK_LINES).split("\n"):
        color = {"+": "green", "-": "red"}.get(line[:1]) if diff else None
        yield f"{indent}| {style.paint(line, color)}".rstrip()


def _staying(plan: Plan, status: str, style: Style) -> Iterator[str]:
    tests = [test for test in plan.tests if test.status == status]
    if sum(test.status != "migrated" for test in plan.tests) <= DETAILED_TESTS:
        return _by_test(tests, style)
    return _by_cause(tests, style)


def _by_test(tests: list[PlannedTest], style: Style) -> Iterator[str]:
    for test in tests:
        yield f"  {_test_name(test)}"
        for gap in causes(test):
            yield f"    {one_line(place(gap.file, gap.line))}: {one_line(gap.message)} {_tag(gap, style)}"
            if gap.next_step:
                yield f"      Next: {one_line(gap.next_step)}"
        if test.status == "blocked" and test.verify and test.verify.tolerated and "\n" in test.verify.message:
            yield from _quoted(test.verify.message, "    ", style)


def _by_cause(tests: list[PlannedTest], style: Style) -> Iterator[str]:
    groups = grouped(((test, causes(test)) for test in tests), lambda row: row[1][0].code)
    for rows in sorted(groups.values(), key=lambda rows: (-len(rows), rows[0][1][0].code)):
        yield f"  {_tag(rows[0][1][0], style)} {count(len(rows), 'test')}"
        for next_step, same_step in grouped(rows, lambda row: row[1][0].next_step).items():
            for message, same_message in grouped(same_step, lambda row: row[1][0].message).items():
                yield f"    {one_line(message)}"
                yield from (f"      {_test_name(test)}{_aside(test, gaps)}" for test, gaps in same_message)
            if next_step:
                yield f"    Next: {one_line(next_step)}"


def _aside(test: PlannedTest, gaps: list[Gap]) -> str:
    first, parts = gaps[0], []
    if first.file != test.spec:
        parts.append(f"at {one_line(place(first.file, first.line))}")
    elif first.line != test.line:
        parts.append(f"at line {first.line}")
    if len(gaps) > 1:
        parts.append(count(len(gaps) - 1, "more cause"))
    return f"  ({'; '.join(parts)})" if parts else ""


def _on_dom_target(plan: Plan) -> Iterator[str]:
    groups = dom_reasons(plan)
    is_detailed = sum(map(len, groups)) <= DETAILED_TESTS
    for rows in groups:
        if is_detailed:
            for test, reason in rows:
                yield f"  {_test_name(test)}: {one_line(reason.message)} ({_near(test, reason)})"
        else:
            places = _some([place(reason.file, reason.line) for _, reason in rows])
            yield f"  {count(len(rows), 'test')}: {one_line(rows[0][1].message)} ({places})"
    if not is_detailed:
        yield "  For each test's reason, run one spec at a time or use another --format."


def _near(test: PlannedTest, reason: Reason) -> str:
    return f"line {reason.line}" if reason.file == test.spec else one_line(place(reason.file, reason.line))


def _replaced(plan: Plan) -> Iterator[str]:
    if routine := routine_calls(plan):
        total = count(len({action for call in routine for action in call.actions}), "action")
        names = one_line(", ".join(call.name for call in routine))
        yield f"  Routine steps ({names}): {total}, which the other formats list"
    for call in replaced_calls(plan):
        yield f"  {one_line(call.name)} at {_some(list(call.places))}"
        yield from (f"    {one_line(action)}" for action in call.actions)


def _projected(plan: Plan) -> Iterator[str]:
    migrated = (test for test in plan.tests if test.status == "migrated")
    projected = (a for test in migrated for a in test.assertions if a.fidelity == "projected")
    for note, assertions in grouped(projected, lambda assertion: assertion.note).items():
        yield f"  {one_line(note)}"
        yield f"    {_some([place(a.file, a.line) for a in assertions])}"


def _files(plan: Plan, style: Style) -> Iterator[str]:
    for file in changed_files(plan):
        action = style.paint(f"{file.action:<7}", _ACTION_COLORS[file.action])
        yield f"  {action} {one_line(file.path)}" + (f"  ({one_line(file.note)})" if file.note else "")


def _unverified(plan: Plan, style: Style) -> Iterator[str]:
    # One broken set-up fails every test with the same message, which is worth reading once.
    shown: set[str] = set()
    for test in unverified(plan):
        assert test.verify
        yield f"  {_test_name(test)}: {style.paint(verdict(test), 'red')}"
        if test.output:
            yield f"    in {one_line(test.output)}"
        if test.verify.message in shown:
            yield f"    as above: {shorten(inert(test.verify.message).splitlines()[0], 100)}"
        elif test.verify.message.strip():
            shown.add(test.verify.message)
            yield from _quoted(test.verify.message, "    ", style)
        for baseline in test.verify.baselines:
            if baseline.state != "matches":
                yield f"    baseline {one_line(baseline.path)}: {baseline.state}"
            if baseline.diff:
                yield from _quoted(baseline.diff, "    ", style, diff=True)


def _test_name(test: PlannedTest) -> str:
    return f"{one_line(place(test.spec, test.line))}  {one_line(test.title)}"


def _tag(gap: Gap | RankedGap, style: Style, name: str = "") -> str:
    return style.paint(f"[{gap.kind}: {one_line(name or gap.code)}]", "yellow")


def _problem(problem: Problem, style: Style) -> str:
    where = style.paint(one_line(place(problem.file, problem.line)), "red") + ": " if problem.file else ""
    return where + _wrapped(problem.message)


def _wrapped(text: str) -> str:
    return inert(text).rstrip("\n").replace("\n", "\n    | ")
