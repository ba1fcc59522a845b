"""One self-contained page for review."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from migrator.model import Plan, Problem
from migrator.report import code_view, timing
from migrator.report.ranking import GapReport, rank
from migrator.report.style import Style
from migrator.report.summary import total_lines, totals, unverified, verdict
from migrator.report.target_notes import routine_calls
from migrator.wording import count, grouped, inert, place

_FOLDER = Path(__file__).with_name("html")
_NOT_CHARTED = ("Shard", "Layout", "Proof", "Time", "Next")


def render_plan(plan: Plan, style: Style) -> str:
    headline, *summary = total_lines(plan, style)
    return _page(
        "plan.html.j2",
        title="Migration report",
        plan=plan,
        dry_run=style.dry_run,
        headline=headline,
        summary=[row for row in summary if row.startswith(_NOT_CHARTED)],
        totals=totals(plan),
        gaps=rank(plan),
        unverified=unverified(plan),
        routine=routine_calls(plan),
        advice=timing.advice(plan),
        spec_times=timing.spec_times(plan),
        specs=grouped(code_view.reviews(plan), lambda review: review.test.spec),
    )


def render_gaps(report: GapReport, style: Style) -> str:
    return _page("gaps.html.j2", title="Migration gaps", headline=report.headline(), gaps=report)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _page("problems.html.j2", title=title, headline=count(len(problems), "problem"), problems=problems)


def _page(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(place=place, count=count, verdict=verdict)
    environment.filters["prose"] = _prose
    script, css = ((_FOLDER / name).read_text(encoding="utf-8") for name in ("page.js", "page.css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template).render(
        script=Markup(script), script_digest=digest, css=Markup(css), **values
    )
    return inert(page) + "\n"


def _prose(text: str) -> Markup:
    """A message with its `code spans` set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    return Markup().join(Markup("<code>%s</code>") % part if i % 2 else part for i, part in enumerate(parts))
