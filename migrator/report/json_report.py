"""The JSON report: the one format that loads back into a plan."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import msgspec
from msgspec.structs import replace

from migrator.errors import InputError
from migrator.model import Plan, Problem
from migrator.report.ranking import GapReport
from migrator.report.schema import File, Report
from migrator.report.style import Style
from migrator.report.summary import in_order, totals

SCHEMA = 1


def dump(plan: Plan, *, with_content: bool = False) -> str:
    plan = in_order(plan)
    fields = {name: getattr(plan, name) for name in Report.__struct_fields__ if hasattr(plan, name)}
    fields |= {"schema": SCHEMA, "totals": totals(plan)}
    report = msgspec.convert(fields, Report, from_attributes=True)
    if not with_content:
        report = replace(report, files=tuple(map(_as_written, report.files)))
    return json.dumps(msgspec.to_builtins(report), indent=2) + "\n"


def _as_written(file: File) -> File:
    # The HTML page shows each test's output, also when it is made from merged reports.
    return replace(file, content=msgspec.UNSET, generated=file.content if file.spec else msgspec.UNSET)


def parse(text: str, name: str = "report") -> Report:
    """`name` is the file name that errors show."""
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or type(data.get("schema")) is not int:
            raise InputError('not a migrate report: the file has no "schema" number', name)
        if data["schema"] != SCHEMA:
            advice = "; upgrade migrate" if data["schema"] > SCHEMA else ""
            raise InputError(f"report schema {data['schema']}, but this version reads {SCHEMA}{advice}", name)
        if "tests" not in data:
            raise InputError('not the report of a run: the file has no "tests"', name)
        return msgspec.convert(data, Report)
    except json.JSONDecodeError as error:
        message = f"not JSON ({error.msg}); write reports with --format json"
        raise InputError(message, name, error.lineno) from error
    except (RecursionError, ValueError, msgspec.ValidationError) as error:
        raise InputError(f"not a valid report: {error}", name) from error


def as_plan(report: Report) -> Plan:
    files = tuple(replace(file, content=file.content or file.generated or "") for file in report.files)
    return msgspec.convert(msgspec.to_builtins(replace(report, files=files)), Plan)


def is_dry_run(report: Report) -> bool:
    return any(file.content is not msgspec.UNSET for file in report.files)


def render_plan(plan: Plan, style: Style) -> str:
    return dump(plan, with_content=style.dry_run)


def render_gaps(report: GapReport, style: Style) -> str:
    return json.dumps({"schema": SCHEMA, **asdict(report)}, indent=2) + "\n"


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return dump(Plan(errors=tuple(problems)))
