"""Shards' reports, joined into the plan that one run would have made."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import UNSET

from migrator.errors import InputError
from migrator.model import FileAction, OutputFile, Plan, PlannedTest, Problem, Shard, WebRun
from migrator.project.atomic_files import read_utf8
from migrator.report import timing
from migrator.report.json_report import as_plan, parse
from migrator.report.schema import Report
from migrator.report.summary import in_order
from migrator.wording import grouped

# Shards that share a checkout see a support file differently: the first creates it, the next finds it.
_WEIGHT: dict[FileAction, int] = {"unchanged": 0, "delete": 1, "update": 2, "create": 3, "refused": 4}
_MISSING_SHARD = "missing-shard"


def read_reports(paths: Sequence[Path]) -> list[tuple[str, Report]]:
    """Each report under its name. A folder stands for the .json files in it and below it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        if not found:
            raise InputError("no .json report in this folder", str(path))
        files += found
    return [(str(file), parse(read_utf8(file, str(file)), str(file))) for file in files]


def merge(reports: Sequence[tuple[str, Report]], *, partial: bool = False) -> Plan:
    """Reports that contradict each other are refused. Unless `partial`, a missing shard is an error."""
    plans = [(name, as_plan(report)) for name, report in reports]
    unlabelled = sum(report.shards is UNSET for _, report in reports)
    shards: list[Shard] = []
    # A shard that an earlier merge lacked may be among these reports.
    errors = [error for _, plan in plans for error in plan.errors if error.code != _MISSING_SHARD]
    given = sorted({shard for _, plan in plans for shard in plan.shards})
    for parts, same in grouped(given, lambda shard: shard.parts).items():
        if parts - len(same) > unlabelled:
            shards += same
    errors += [] if partial else _missing(shards)
    web = _web_run([plan.web for _, plan in plans if plan.web])
    return in_order(
        Plan(
            tests=_web_tests(plans) if web else _tests(plans),
            # Each shard has a lock of its own.
            files=_files(plans) if len(plans) == 1 or not web else (),
            web=web,
            errors=tuple(errors),
            notices=tuple(notice for _, plan in plans for notice in plan.notices),
            options=plans[0][1].options,
            shards=tuple(shards),
            routine_actions=tuple(sorted({each for _, plan in plans for each in plan.routine_actions})),
        )
    )


def _missing(shards: Sequence[Shard]) -> list[Problem]:
    """One problem for each run that lacks some of its shards."""
    problems = []
    for parts, same in grouped(shards, lambda shard: shard.parts).items():
        missing = (f"{part}/{parts}" for part in range(1, parts + 1) if Shard(part, parts) not in same)
        listed = ", ".join(islice(missing, 10)) + (", ..." if parts - len(same) > 10 else "")
        message = f"The report of shard {listed} is missing; pass --partial to merge without it"
        problems.append(Problem("", 0, message, _MISSING_SHARD))
    return problems


def _web_run(runs: Sequence[WebRun]) -> WebRun | None:
    if not runs:
        return None
    dropped = {entry for run in runs for entry in run.dropped}
    return WebRun(
        tuple(sorted({entry for run in runs for entry in run.proven} - dropped)),
        tuple(sorted(dropped)),
        round(sum(run.browser_seconds for run in runs), 1),
        round(sum(run.exec_seconds for run in runs), 1),
        timing.joined(sink for run in runs for sink in run.time_sinks),
    )


def _web_tests(reports: Sequence[tuple[str, Plan]]) -> tuple[PlannedTest, ...]:
    """Playwright's own shards may divide a spec, and a test's projects."""

    def joined(parts: list[PlannedTest]) -> PlannedTest:
        test = min(parts, key=lambda part: part.status != "migrated")
        results = [part.verify for part in parts if part.verify]
        # Prefer a failure that affects the exit code, then a proof.
        verify = min(results, key=lambda each: (each.tolerated, each.state == "verified"), default=None)
        projects = tuple(dict.fromkeys(name for each in results for name in each.projects))
        return replace(test, verify=verify and replace(verify, projects=projects))

    tests = (test for _, plan in reports for test in plan.tests)
    return tuple(map(joined, grouped(tests, lambda test: (test.spec, test.title, test.line)).values()))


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
    return InputError(f"disagrees with {first} on the {what}; merge only the shards of one run", second)
