"""The types of the JSON report, and its JSON Schema. A field is added with a default, and never renamed."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, json

from migrator import model


class Assertion(Struct):
    """A check of the source test. With `layout`, the emulator cannot see all that a browser does."""

    file: str
    line: int
    fidelity: model.Fidelity
    note: str = ""
    layout: bool = False
    prescribed: bool = False


class LayoutAction(Struct):
    """An action whose outcome in a browser depends on layout, which the emulator lacks."""

    file: str
    line: int
    note: str = ""


class ReplacedAction(Struct):
    """What the source test does to a control, and the node test does not. `call` is what was replaced."""

    file: str
    line: int
    call: str
    action: str
    control: str


class Reason(Struct):
    """Why a test takes the DOM target in a project that has the node target too."""

    code: str
    file: str
    line: int
    message: str


class Gap(Struct):
    code: str
    kind: model.GapKind
    blocking: bool
    file: str
    line: int
    message: str
    next_step: str = ""
    excerpt: str = ""
    call: str = ""


class Baseline(Struct):
    path: str
    snapshot_key: str = ""
    comparison: str = "text"


class BaselineResult(Struct):
    path: str
    state: model.BaselineState
    diff: str = ""


class Verification(Struct):
    state: model.VerifyState
    seconds: float
    baselines: tuple[BaselineResult, ...] = ()
    message: str = ""
    proof: model.Proof = "none"
    original: model.OriginalState = "not-run"
    original_seconds: float = 0
    steps: int = 0
    kept: bool = False
    projects: tuple[str, ...] = ()
    tolerated: bool = False


class Test(Struct):
    """One entry of `playwright test --list`."""

    spec: str
    title: str
    line: int
    status: model.Status
    target: model.Target | None = None
    output: str | None = None
    assertions: tuple[Assertion, ...] = ()
    layout_actions: tuple[LayoutAction, ...] = ()
    gaps: tuple[Gap, ...] = ()
    verify: Verification | None = None
    vitest_path: tuple[str, ...] = ()
    baselines: tuple[Baseline, ...] = ()
    source: str = ""
    end_line: int = 0
    fingerprint: str = ""
    held_back: bool = False
    prunable: bool = False
    replaced_actions: tuple[ReplacedAction, ...] = ()
    dom_reason: Reason | None = None


class File(Struct):
    """Its text is `content` in a run that wrote nothing. Otherwise a test file's is `generated`."""

    path: str
    content: str | UnsetType = UNSET
    spec: str = ""
    target: model.Target | None = None
    action: model.FileAction = "create"
    note: str = ""
    generated: str | UnsetType = UNSET


class Error(Struct):
    file: str
    line: int
    message: str


class Shard(Struct):
    part: int
    parts: int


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
    shards: tuple[Shard, ...] | UnsetType = UNSET
    totals: Totals | UnsetType = UNSET
    routine_actions: tuple[ReplacedAction, ...] = ()
    web: model.WebRun | None = None


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **json.schema(Report)}
