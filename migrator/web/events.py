"""What runtime/src/playwright/ reports of a run. Paths are absolute."""

from msgspec import Struct, field

from migrator.model import LockEntry
from migrator.playwright.run_results import Trace


class Place(Struct, frozen=True):
    file: str
    line: int


class Failure(Struct, frozen=True):
    message: str = ""
    # The stack frames in the project, innermost first.
    places: tuple[Place, ...] = ()


class Listed(Struct, frozen=True):
    """One test in one project."""

    id: str
    spec: str
    title: str
    line: int
    project: str
    # Empty if one of the test's files cannot be parsed.
    fingerprint: str
    # The id of the first test of its serial group, or its own.
    group: str
    # Whether other projects depend on this test's project.
    is_set_up: bool
    is_chromium: bool
    is_skipped: bool
    runs: bool


class Started(Struct, tag="started"):
    pass


class Unusable(Struct, tag="unusable"):
    """Why the whole run stays in browsers."""

    message: str


class TestsListed(Struct, tag="listing"):
    tests: list[Listed]
    gone: list[LockEntry]


class Error(Struct, tag="error"):
    """An error outside any test."""

    message: str
    places: tuple[Place, ...]


class Span(Struct, frozen=True):
    """A test's call or a page's POST, as scripts/timeline.cjs records it. `file` is relative."""

    name: str
    file: str
    line: int
    start: float
    end: float
    types_password: bool = False


class Attempt(Struct, tag="attempt"):
    id: str
    # In Playwright's words.
    status: str
    expected: str
    seconds: float
    ended: float
    error: Failure = field(default_factory=Failure)
    # The feature that the test needed and the emulator lacks.
    lacks: str = ""
    # Why the test ran in a browser although it was scheduled on the emulator.
    bypass: str = ""
    # The hosts that the network rule refused meanwhile.
    cut_off: tuple[str, ...] = ()
    launch_failed: bool = False
    saves_state: bool = False
    # The id of the earlier test that left open a page that this test used.
    lender: str = ""
    trace: Trace | None = None
    approximations: tuple[str, ...] = ()
    # Whether this was the worker's first attempt on the emulator.
    is_cold: bool = False
    spans: tuple[Span, ...] = ()
    has_dev_server: bool = False

    @property
    def passed(self) -> bool:
        return self.status == self.expected == "passed"


class Teardown(Struct, tag="teardown"):
    """A worker's fixture failed after these tests."""

    ids: list[str]
    error: Failure


class Ran(Struct, tag="ran"):
    """Where a test's verdict came from, under `exec`."""

    spec: str
    title: str
    line: int
    project: str
    engine: str
    # Why the test ran in the browser.
    why: str
    # What caused a fallback: a feature that the emulator lacks, a new approximation, or else a failure.
    lacks: str = ""
    approximation: str = ""
    # The failure's stack frames in the project. A test's time-out may have none.
    failed_at: tuple[Place, ...] | None = field(default=None, name="failedAt")


Event = Started | Unusable | TestsListed | Error | Attempt | Teardown | Ran
