"""Markdown for a job summary."""

from collections.abc import Iterable, Iterator, Sequence

from migrator.model import Plan, Problem
from migrator.report.findings import Annotation
from migrator.report.markdown_escaping import code, fenced, prose, table
from migrator.report.ranking import GapReport, RankedGap, rank
from migrator.report.style import Style
from migrator.report.summary import causes, changed_files, layout_places, total_lines, unverified, verdict
from migrator.report.target_notes import dom_reasons, replaced_calls, routine_calls
from migrator.wording import count, head, place

# GitHub drops a step's whole summary when it is over 1 MiB.
MAX_BYTES = 1_000_000
MAX_ROWS = 500
TOP_GAPS = 10
BLOCK_LINES = 40


def render_plan(plan: Plan, style: Style) -> str:
    headline, *totals = total_lines(plan, style)
    top = [gap for gap in rank(plan).gaps if gap.blocks and gap.kind != "browser"][:TOP_GAPS]
    return _document(
        [
            "## Migration report",
            f"**{headline}**",
            "\n".join(
                f"- Next: {code(row[6:])}" if row.startswith("Next: ") and not plan.web else f"- {row}"
                for row in totals
            ),
            *_section("Errors", [_problems(plan.errors)]),
            *_section("Notices", [f"- {prose(notice)}" for notice in plan.notices]),
            *_section("Not verified", _unverified(plan)),
            *_section("Top gaps", [_gap_table(top)]),
            _folded("Not migrated", ["Test", "Status", "Cause", "Next step"], _staying(plan)),
            _folded("Migrated", ["Test", "Target", "Output", "Verification", "Proof"], _migrated(plan)),
            _folded("On the DOM target", ["Test", "Why"], _on_dom_target(plan)),
            _folded("Replaced UI actions", ["Call", "No longer performed", "At"], _replaced(plan)),
            _folded("Projected assertions", ["Assertion", "What is no longer checked"], _projected(plan)),
            _folded(
                "Layout-dependent",
                ["Assertion or action", "What only a browser sees"],
                [(code(place(file, line)), prose(note)) for file, line, note in layout_places(plan)],
            ),
            _folded(
                "Files (dry run: nothing written)" if style.dry_run else "Files",
                ["File", "Action", "Note"],
                [(code(f.path), f.action, prose(f.note)) for f in changed_files(plan)],
            ),
        ]
    )


def render_gaps(report: GapReport, style: Style) -> str:
    blocks = [
        "## Migration gaps",
        f"**{report.headline()}**",
        *_section("Errors", [_problems(report.errors)]),
    ]
    for heading, gaps in report.sections():
        blocks += _section(heading, [_gap_table(gaps)])
    filed = [(code(issue.title), issue.outcome, issue.url and f"<{issue.url}>") for issue in report.issues]
    blocks += _section("Issues", [table(["Issue", "Outcome", "Link"], filed)])
    return _document([*blocks, *_section("Locations", map(_gap_detail, report.gaps))])


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _document([f"## {title}", _problems(problems) or "No problems."])


def render_findings(found: Sequence[Annotation]) -> str:
    rows = (f"- {f.level}: {code(place(f.file, f.line) or f.title)} {prose(f.text)}" for f in found)
    return "\n" + _document([f"### {count(len(found), 'finding')} beyond the annotations", *rows])


def _document(blocks: Iterable[str]) -> str:
    kept: list[str] = []
    size = 0
    for block in filter(None, blocks):
        size += len(block.encode()) + 2
        if size > MAX_BYTES:
            kept.append("The rest is too long for a job summary: use `--format html`.")
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _section(heading: str, blocks: Iterable[str]) -> list[str]:
    body = list(filter(None, blocks))
    return [f"### {heading}", *body] if body else []


def _folded(summary: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    rest = f"\n\n... and {len(rows) - MAX_ROWS} more." if len(rows) > MAX_ROWS else ""
    return _details(f"{summary} ({len(rows)})", table(header, rows[:MAX_ROWS]) + rest)


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _problems(problems: Sequence[Problem]) -> str:
    return "\n".join(
        f"- {code(place(p.file, p.line)) + ': ' if p.file else ''}{prose(p.message)}" for p in problems
    )


def _unverified(plan: Plan) -> Iterator[str]:
    for test in unverified(plan):
        assert test.verify
        yield f"{code(place(test.spec, test.line))} {code(test.title)} {verdict(test)}."
        if test.verify.message:
            yield fenced(head(test.verify.message, BLOCK_LINES))
        for baseline in test.verify.baselines:
            if baseline.state == "differs":
                yield f"{code(baseline.path)}\n\n{fenced(head(baseline.diff, BLOCK_LINES), 'diff')}"


def _gap_table(gaps: Sequence[RankedGap]) -> str:
    rows = [(code(g.topic), g.kind, g.unlocks, g.touches, prose(g.message), prose(g.next_step)) for g in gaps]
    return table(["Gap", "Kind", "Alone blocks", "Touches", "Cause", "Next step"], rows)


def _gap_detail(gap: RankedGap) -> str:
    places = list(dict.fromkeys(code(place(at.file, at.line)) for at in gap.locations))
    rest = f" and {count(len(places) - 10, 'other place')}" if len(places) > 10 else ""
    excerpt = f"\n\n{fenced(gap.excerpt, 'ts')}" if gap.excerpt else ""
    return f"**{code(gap.topic)}** at {', '.join(places[:10])}{rest}{excerpt}"


def _staying(plan: Plan) -> list[Sequence[str]]:
    return [
        (
            f"{code(place(test.spec, test.line))}<br>{code(test.title)}",
            test.status,
            f"{code(place(gap.file, gap.line))}: {prose(gap.message)}",
            prose(gap.next_step),
        )
        for test in plan.tests
        if test.status != "migrated"
        for gap in causes(test)[:1]
    ]


def _migrated(plan: Plan) -> list[Sequence[str]]:
    return [
        (
            f"{code(place(test.spec, test.line))}<br>{code(test.title)}",
            test.target or "",
            code(test.output) if test.output else "in place",
            test.verify.state if test.verify else "not run",
            test.verify.proof if test.verify else "none",
        )
        for test in plan.tests
        if test.status == "migrated"
    ]


def _on_dom_target(plan: Plan) -> list[Sequence[str]]:
    return [
        (
            f"{code(place(test.spec, test.line))}<br>{code(test.title)}",
            f"{code(place(reason.file, reason.line))}: {prose(reason.message)}",
        )
        for rows in dom_reasons(plan)
        for test, reason in rows
    ]


def _replaced(plan: Plan) -> list[Sequence[str]]:
    return [
        (
            code(call.name),
            "<br>".join(map(code, call.actions)),
            "<br>".join(map(code, call.places)) or "routine",
        )
        for call in (*routine_calls(plan), *replaced_calls(plan))
    ]


def _projected(plan: Plan) -> list[Sequence[str]]:
    checks = (check for test in plan.tests if test.status == "migrated" for check in test.assertions)
    rows = ((code(place(c.file, c.line)), prose(c.note)) for c in checks if c.fidelity == "projected")
    return list(dict.fromkeys(rows))
