"""Views of a plan. Each format is a module of this package, imported only when asked for."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, TextIO, cast

from migrator.errors import InputError
from migrator.model import Plan, Problem
from migrator.report.ranking import GapReport
from migrator.report.style import Style
from migrator.report.summary import in_order

FORMATS = ("text", "json", "markdown", "github", "sarif", "html")


class Format(Protocol):
    """What each `<format>_report` module provides."""

    def render_plan(self, plan: Plan, style: Style) -> str: ...

    def render_gaps(self, report: GapReport, style: Style) -> str: ...

    def render_problems(self, problems: Sequence[Problem], title: str, style: Style) -> str: ...


def render(
    plan: Plan, format: str, *, with_content: bool = False, color: bool = False, root: Path | None = None
) -> str:
    """The report of a run. `with_content` marks a dry run: its files were not written."""
    return _load(format).render_plan(in_order(plan), Style(with_content, color, root))


def render_gaps(report: GapReport, format: str, *, color: bool = False, root: Path | None = None) -> str:
    return _load(format).render_gaps(report, Style(color=color, root=root))


def render_problems(
    problems: Sequence[Problem], format: str, *, title: str, color: bool = False, root: Path | None = None
) -> str:
    """The findings of a command that makes no plan. `title` names the check, such as "Harness guard"."""
    return _load(format).render_problems(problems, title, Style(color=color, root=root))


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _load(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"unknown format {name!r}; choose one of {', '.join(FORMATS)}")
    return cast(Format, import_module(f"migrator.report.{name}_report"))
