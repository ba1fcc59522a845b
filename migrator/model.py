"""The plan as a value. Every command and report format is a view of it.

Paths are relative to the project root, with forward slashes. Lines count from 1.
"""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["migrated", "blocked", "browser-only", "skipped"]
Target = Literal["node", "dom"]
Fidelity = Literal["exact", "projected", "lost"]
GapKind = Literal["harness", "rule", "browser", "spec"]
VerifyState = Literal["verified", "failed", "flaky", "differs"]
Proof = Literal["original", "baselines", "none"]
OriginalState = Literal["passed", "failed", "flaky", "skipped", "not-run"]
BaselineState = Literal["matches", "differs", "absent"]
FileAction = Literal["create", "update", "delete", "unchanged", "refused"]


@dataclass(frozen=True, slots=True)
class Assertion:
    """One line of the ledger: a check that the source test makes, and its fate."""

    file: str
    line: int
    fidelity: Fidelity
    note: str = ""
    # Exact except for layout, which the emulator lacks. The note says what only a browser sees.
    layout: bool = False
    # Projected only in a way that the harness's cookbook prescribes, so `prune` may still remove the test.
    prescribed: bool = False


@dataclass(frozen=True, slots=True)
class LayoutAction:
    """An action of a DOM test whose outcome in a browser depends on layout."""

    file: str
    line: int
    note: str = ""


@dataclass(frozen=True, slots=True, order=True)
class ReplacedAction:
    """A line of the ledger: a UI action that the source test performs and the node test does not."""

    file: str
    line: int
    # The call that a rule replaced, or the fixture that the harness's set-up replaced.
    call: str
    # Such as `click` or `press("Enter")`.
    action: str
    # Such as `getByTestId("new-chat").nth(1)` or `keyboard`.
    control: str


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a test takes the DOM target in a project that has the node target too."""

    code: str
    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that a test needs and does not get. `code` names the missing capability."""

    code: str
    kind: GapKind
    blocking: bool
    file: str
    line: int
    message: str
    next_step: str = ""
    excerpt: str = ""
    # For a code that covers many calls, the call. Each call is ranked as a separate gap.
    call: str = ""

    @property
    def topic(self) -> str:
        return f"{self.code}:{self.call}" if self.call else self.code


@dataclass(frozen=True, slots=True)
class Baseline:
    """A Playwright snapshot file that a source test reads."""

    path: str
    # Node target: the entry of the output's .snap file to compare it with, and by which comparison.
    # Empty on the DOM target, whose tests go on reading the Playwright file itself.
    snapshot_key: str = ""
    comparison: str = "text"


@dataclass(frozen=True, slots=True)
class BaselineResult:
    path: str
    state: BaselineState
    diff: str = ""


@dataclass(frozen=True, slots=True)
class Verification:
    state: VerifyState
    seconds: float
    baselines: tuple[BaselineResult, ...] = ()
    message: str = ""
    # The evidence for the state `verified`. With any other state, "none".
    proof: Proof = "none"
    # How the source test ended under Playwright, and how long it took there.
    original: OriginalState = "not-run"
    original_seconds: float = 0.0
    # How many steps were compared with the original's, and found to agree.
    steps: int = 0
    # In a web app: the Playwright projects in which the test is proven.
    projects: tuple[str, ...] = ()
    # Whether this uses a cached result, of the test or of its original.
    kept: bool = False
    # In a web app: the test is not verified and stays in the browser, which does not affect the exit code.
    tolerated: bool = False


@dataclass(frozen=True, slots=True)
class PlannedTest:
    """One entry of `playwright test --list`, and how it migrates."""

    spec: str
    title: str
    line: int
    status: Status
    target: Target | None = None
    output: str | None = None
    assertions: tuple[Assertion, ...] = ()
    gaps: tuple[Gap, ...] = ()
    verify: Verification | None = None
    # The describe titles and the test title in the output, as vitest reports them.
    vitest_path: tuple[str, ...] = ()
    baselines: tuple[Baseline, ...] = ()
    # The declaring call. Tests made in a loop share it.
    source: str = ""
    end_line: int = 0
    # Changes when the test, its hooks or its data change; not when it moves or a neighbour is removed.
    fingerprint: str = ""
    # The test did not verify and stays in Playwright. The output skips it until a later --verify passes.
    held_back: bool = False
    # After --verify: `migrate prune` would now remove the test from its spec.
    prunable: bool = False
    # The outside hosts that the test's code names, and the subset that it puts in the app's environment.
    named_hosts: tuple[str, ...] = ()
    pointed_hosts: tuple[str, ...] = ()
    layout_actions: tuple[LayoutAction, ...] = ()
    # Node target only. Actions of set-up and prompts are in the plan's `routine_actions` instead.
    replaced_actions: tuple[ReplacedAction, ...] = ()
    dom_reason: Reason | None = None
    # What the test types into password fields. Never written to a report.
    passwords: tuple[str, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class OutputFile:
    """A file to write. The planner proposes a path and content; placement decides both, and the action."""

    path: str
    content: str
    # The spec that the file was made from; empty for support code, which all tests share.
    spec: str = ""
    target: Target | None = None
    action: FileAction = "create"
    note: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """Bad input in one file. The other files are still processed."""

    file: str
    line: int
    message: str
    # "missing-shard" for an error that a later merge may resolve.
    code: str = ""


@dataclass(frozen=True, slots=True, order=True)
class Shard:
    part: int
    parts: int


@dataclass(frozen=True, slots=True, order=True)
class LockEntry:
    """A web app's test that is proven in one Playwright project, while its code has this fingerprint."""

    spec: str
    title: str
    project: str
    fingerprint: str
    # The emulator's approximations that the test used, sorted. Using any other sends it to the browser.
    approximations: tuple[str, ...] = field(default=(), compare=False)


TimeSinkCode = Literal["login", "password-hashing", "sleep", "network-idle", "dev-server"]


@dataclass(frozen=True, slots=True)
class TimeSink:
    """Something that a web app's suite waits for on either engine: `count` times, and `seconds` in all."""

    code: TimeSinkCode
    file: str
    line: int
    seconds: float
    count: int


@dataclass(frozen=True, slots=True)
class WebRun:
    """What a run in a web app does to migrate.lock and, after --verify, the time of its tests."""

    proven: tuple[LockEntry, ...] = ()
    dropped: tuple[LockEntry, ...] = ()
    # The measured time in Chromium, and the estimated time under `exec`.
    browser_seconds: float = 0.0
    exec_seconds: float = 0.0
    time_sinks: tuple[TimeSink, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    tests: tuple[PlannedTest, ...] = ()
    files: tuple[OutputFile, ...] = ()
    errors: tuple[Problem, ...] = ()
    # Things for the user to do or know, such as dev dependencies to add.
    notices: tuple[str, ...] = ()
    # The command-line options that shaped the plan, which the next command must repeat.
    options: tuple[str, ...] = ()
    # The shards that this plan covers. Empty for a whole run.
    shards: tuple[Shard, ...] = ()
    # The replaced actions that nearly all node tests share, each once.
    routine_actions: tuple[ReplacedAction, ...] = ()
    web: WebRun | None = None


@dataclass(frozen=True)
class DoctorCheck:
    """One line of `migrate doctor`."""

    ok: bool
    message: str
    remedy: str = ""
