"""Why a test runs in the browser."""

from dataclasses import dataclass

from migrator.model import GapKind, Status, VerifyState

_PROVE = "Run `migrate PATH --verify`."
_WATCH = "To reproduce the failure: `migrate exec --engine emulator -- COMMAND`."


@dataclass(frozen=True)
class Cause:
    code: str
    status: Status
    kind: GapKind
    # Completes "The test runs in the browser, because".
    reason: str
    next_step: str = ""
    state: VerifyState = "failed"


SKIPPED = Cause("skipped", "skipped", "spec", "Playwright skips the test")
NOT_PROVEN = Cause(
    "not-proven", "blocked", "rule", "the test is not proven yet, so migrate.lock does not list it", _PROVE
)
CHANGED = Cause("changed", "blocked", "rule", "the test's code has changed since it was proven", _PROVE)
UNREADABLE = Cause(
    "unreadable", "blocked", "rule", "a file of the test cannot be found or parsed, so edits go unseen"
)
OTHER_BROWSER = Cause(
    "other-browser", "browser-only", "browser", "the emulator replaces only a local Chromium"
)
OWN_BROWSER = Cause(
    "own-browser", "browser-only", "browser", "the test uses a browser that the suite launches itself"
)
UNUSABLE = Cause("unusable", "blocked", "rule", "the emulator cannot be used in this Playwright run")
SERIAL_GROUP = Cause("serial-group", "blocked", "rule", "another test in the same serial group is not proven")
SAVES_STATE = Cause(
    "saves-state", "browser-only", "browser", "the test saves the storage state that other projects use"
)
LENDS_PAGE = Cause(
    "lends-page",
    "blocked",
    "spec",
    "the test leaves a page open for a later test",
    "Put both tests in `test.describe.serial`, or open the page in `beforeAll`.",
)
NOT_RUN = Cause(
    "not-run", "blocked", "spec", "Playwright did not run the test", "Look for an earlier failure."
)
FAILS = Cause("fails-in-browser", "blocked", "spec", "the test fails in the browser")
NO_BROWSER = Cause(
    "no-browser", "blocked", "spec", "the project's browser does not start", "Run `playwright install`."
)
FLAKY = Cause("flaky", "blocked", "spec", "the test passed in the browser only on a retry", state="flaky")
EXPECTED_FAILURE = Cause(
    "expected-failure", "browser-only", "browser", "the test is expected to fail, which proves nothing"
)
CUT_OFF = Cause(
    "cut-off",
    "blocked",
    "spec",
    "--verify blocked the test's request to an outside host",
    "Pass --allow-network to reach that host.",
)
NEEDS_BROWSER = Cause(
    "needs-browser", "browser-only", "browser", "the test needs a feature that the emulator lacks"
)
FAILS_ON_EMULATOR = Cause("fails-on-emulator", "blocked", "rule", "the test fails on the emulator", _WATCH)
DIFFERS = Cause(
    "differs", "blocked", "rule", "the test passes on both engines, but the runs differ", state="differs"
)
SLOWER = Cause(
    "slower", "browser-only", "browser", "the test is much slower on the emulator than in the browser"
)

BYPASSES = {cause.code: cause for cause in (OTHER_BROWSER, OWN_BROWSER, UNUSABLE)}
