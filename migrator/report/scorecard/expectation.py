"""A stored outcome for each test of a suite, and how a run differs from it."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from migrator.errors import InputError
from migrator.model import Plan, PlannedTest

VERSION = 1
# By spec and title.
Outcomes = dict[str, dict[str, str]]


class _Version(msgspec.Struct):
    version: int


class _Stored(_Version):
    tests: Outcomes


@dataclass(frozen=True)
class ChangedOutcome:
    spec: str
    title: str
    # None for a test that is not there.
    expected: str | None
    found: str | None


def outcomes(plan: Plan) -> Outcomes:
    found: Outcomes = {}
    for test in plan.tests:
        found.setdefault(test.spec, {})[test.title] = _outcome(test)
    return found


def _outcome(test: PlannedTest) -> str:
    """Leaves out whatever varies from run to run, such as a time or a message."""
    if test.status != "migrated":
        codes = ", ".join(sorted({gap.code for gap in test.gaps if gap.blocking}))
        return f"{test.status}: {codes}" if codes else test.status
    verdict = f"{test.verify.state}, proof {test.verify.proof}" if test.verify else "not run"
    checks = sorted(Counter(each.fidelity for each in test.assertions).items())
    return ", ".join([f"{test.target}: {verdict}", *(f"{number} {fidelity}" for fidelity, number in checks)])


def changes(expected: Mapping[str, Mapping[str, str]], found: Outcomes) -> list[ChangedOutcome]:
    before, after = (
        {(spec, title): outcome for spec, tests in side.items() for title, outcome in tests.items()}
        for side in (expected, found)
    )
    keys = sorted(key for key in before | after if before.get(key) != after.get(key))
    return [ChangedOutcome(*key, before.get(key), after.get(key)) for key in keys]


def load(file: Path) -> Outcomes:
    try:
        content = json.loads(file.read_text(encoding="utf-8-sig"))
        if (version := msgspec.convert(content, _Version).version) != VERSION:
            raise InputError(f"version {version} is unknown; this release reads version {VERSION}", str(file))
        return msgspec.convert(content, _Stored).tests
    except FileNotFoundError as error:
        raise InputError("no such expectation file; --update creates it", str(file)) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(file)) from error
    except (ValueError, msgspec.ValidationError) as error:
        message = f"not an expectation of `migrate scorecard`: {getattr(error, 'msg', error)}"
        raise InputError(message, str(file), getattr(error, "lineno", 0)) from error


def save(file: Path, tests: Outcomes) -> None:
    """One line a test, so that version control shows the same changes."""
    ordered = {spec: dict(sorted(tests[spec].items())) for spec in sorted(tests)}
    text = json.dumps({"version": VERSION, "tests": ordered}, indent=2, ensure_ascii=False)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"{text}\n".encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(file)) from error
