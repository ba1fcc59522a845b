"""Shards' reports, joined into the plan that one run would have made."""

from collections.abc import Sequence
from pathlib import Path

from migrator.errors import InputError
from migrator.model import FileAction, OutputFile, Plan, PlannedTest
from migrator.report.summary import grouped, in_order

# Shards that share a checkout see a support file differently: the first creates it, the next finds it.
_WEIGHT: dict[FileAction, int] = {"unchanged": 0, "delete": 1, "update": 2, "create": 3, "refused": 4}


def read_reports(paths: Sequence[Path]) -> list[tuple[str, str]]:
    """The name and text of each report. A folder stands for the .json files in it and below it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        if not found:
            raise InputError("no .json report in this folder", str(path))
        files += found
    return [(str(file), _read(file)) for file in files]


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text; save the report as UTF-8", str(file)) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(file)) from error


def merge(reports: Sequence[tuple[str, Plan]]) -> Plan:
    """Takes (file name, plan) pairs in any order. Reports that contradict each other are refused."""
    return in_order(
        Plan(
            tests=_tests(reports),
            files=_files(reports),
            errors=tuple(error for _, plan in reports for error in plan.errors),
            notices=tuple(notice for _, plan in reports for notice in plan.notices),
        )
    )


def _tests(reports: Sequence[tuple[str, Plan]]) -> tuple[PlannedTest, ...]:
    specs: dict[str, tuple[str, list[PlannedTest]]] = {}
    for name, plan in reports:
        for spec, tests in grouped(plan.tests, lambda test: test.spec).items():
            first_name, first_tests = specs.setdefault(spec, (name, tests))
            if first_tests != tests:
                raise _conflict(f"results for {spec}", first_name, name)
    return tuple(test for _, tests in specs.values() for test in tests)


def _files(reports: Sequence[tuple[str, Plan]]) -> tuple[OutputFile, ...]:
    files: dict[str, tuple[str, OutputFile]] = {}
    for name, plan in reports:
        for file in plan.files:
            first_name, first = files.setdefault(file.path, (name, file))
            if first.spec != file.spec or (first.content and file.content and first.content != file.content):
                raise _conflict(f"content for {file.path}", first_name, name)
            if _WEIGHT[file.action] > _WEIGHT[first.action]:
                files[file.path] = (name, file)
    return tuple(file for _, file in files.values())


def _conflict(what: str, first: str, second: str) -> InputError:
    return InputError(f"has other {what} than {first}; merge only the shards of one run", second)
