"""The JSON report: the one format that loads back into a plan."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from migrator.errors import InputError
from migrator.model import OutputFile, Plan, Problem
from migrator.report.ranking import GapReport
from migrator.report.style import Style
from migrator.report.summary import in_order, totals

SCHEMA = 1


def dump(plan: Plan, *, with_content: bool = False) -> str:
    plan = in_order(plan)
    files = [_file_entry(file, with_content) for file in plan.files]
    return _document({**asdict(plan), "files": files, "totals": asdict(totals(plan))})


def load(text: str, name: str = "report") -> Plan:
    """The plan in a report. `name` is the file that errors are blamed on."""
    import msgspec

    data = _parse(text, name)
    files = data.get("files", [])
    if isinstance(files, list):
        data["files"] = [
            {"content": file.get("generated", ""), **file} if isinstance(file, dict) else file
            for file in files
        ]
    try:
        return msgspec.convert(data, Plan)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"not a valid report: {error}", name) from error


def is_dry_run(text: str) -> bool:
    """Whether a report that `load` accepts came from a run that wrote nothing."""
    return any("content" in file for file in json.loads(text).get("files", []))


def _document(fields: Mapping[str, object]) -> str:
    return json.dumps({"schema": SCHEMA, **fields}, indent=2) + "\n"


def render_plan(plan: Plan, style: Style) -> str:
    return dump(plan, with_content=style.dry_run)


def render_gaps(report: GapReport, style: Style) -> str:
    return _document(asdict(report))


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return dump(Plan(errors=tuple(problems)))


def _file_entry(file: OutputFile, with_content: bool) -> dict[str, Any]:
    entry = asdict(file)
    if not with_content:
        content = entry.pop("content")
        # The HTML page shows each test's output, also when it is made from merged reports.
        if file.spec:
            entry["generated"] = content
    return entry


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"not JSON ({error.msg}); write reports with --format json"
        raise InputError(message, name, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"not a valid report: {error}", name) from error
    if not isinstance(data, dict) or type(data.get("schema")) is not int:
        raise InputError('not a migrate report: it has no "schema" number', name)
    if data["schema"] != SCHEMA:
        advice = "; upgrade migrate" if data["schema"] > SCHEMA else ""
        raise InputError(f"report schema {data['schema']}, but this version reads {SCHEMA}{advice}", name)
    if "tests" not in data:
        raise InputError('not the report of a run: it has no "tests"', name)
    return data
