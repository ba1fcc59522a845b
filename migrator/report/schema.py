"""The types of the JSON report, and its JSON Schema. A field is added with a default, and never renamed.

The types of model.py that appear here are part of the format.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, json

from migrator import model


class Test(Struct):
    """One entry of `playwright test --list`."""

    spec: str
    title: str
    line: int
    status: model.Status
    target: model.Target | None = None
    output: str | None = None
    assertions: tuple[model.Assertion, ...] = ()
    layout_actions: tuple[model.LayoutAction, ...] = ()
    gaps: tuple[model.Gap, ...] = ()
    verify: model.Verification | None = None
    vitest_path: tuple[str, ...] = ()
    baselines: tuple[model.Baseline, ...] = ()
    source: str = ""
    end_line: int = 0
    fingerprint: str = ""
    held_back: bool = False
    prunable: bool = False
    replaced_actions: tuple[model.ReplacedAction, ...] = ()
    dom_reason: model.Reason | None = None


class File(Struct):
    """An output file. A dry run has its text in `content`; other runs have a test file's in `generated`."""

    path: str
    content: str | UnsetType = UNSET
    spec: str = ""
    target: model.Target | None = None
    action: model.FileAction = "create"
    note: str = ""
    generated: str | UnsetType = UNSET


class Error(Struct, omit_defaults=True):
    file: str
    line: int
    message: str
    code: str = ""


class Totals(Struct):
    """Each count has all its possible keys. Assertions and actions are those of migrated tests."""

    tests: int = 0
    status: dict[str, int] = {}
    target: dict[str, int] = {}
    fidelity: dict[str, int] = {}
    layout: dict[str, int] = {}
    verify: dict[str, int] = {}
    proof: dict[str, int] = {}
    files: dict[str, int] = {}
    errors: int = 0


class Report(Struct):
    """A run of `migrate`, `prune` or `init`. Paths are relative to the project root; lines count from 1."""

    schema: Literal[1]
    tests: tuple[Test, ...]
    files: tuple[File, ...] = ()
    errors: tuple[Error, ...] = ()
    notices: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    # Absent from the reports of the first release, which may be shards all the same.
    shards: tuple[model.Shard, ...] | UnsetType = UNSET
    totals: Totals | UnsetType = UNSET
    routine_actions: tuple[model.ReplacedAction, ...] = ()
    web: model.WebRun | None = None


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **json.schema(Report)}
