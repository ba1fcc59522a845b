"""Why a test runs in the browser."""

from dataclasses import dataclass

from migrator.model import GapKind, Status, VerifyState

_PROVE = "Run `migrate PATH --verify`."
_WATCH = "To see it there: `migrate exec --engine emulator -- COMMAND`."


@dataclass(frozen=True)
class Cause:
    code: str
    status: Status
    kind: GapKind
    # The rest of "It runs in the browser, because".
    reason: str
    next_step: str = ""
    state: VerifyState = "failed"


SKIPPED = Cause("skipped", "skipped", "spec", "Playwright skips it")
NOT_PROVEN = Cause("not-proven", "blocked", "rule", "it is not in migrate.lock", _PROVE)
CHANGED = Cause("changed", "blocked", "rule", "its code has changed since it was proven", _PROVE)
UNREADABLE = Cause(
    "unreadable", "blocked", "rule", "one of its files cannot be found or parsed, so a change would go unseen"
)
OTHER_BROWSER = Cause(
    "other-browser", "browser-only", "browser", "the emulator stands in only for a local Chromium"
)
OWN_BROWSER = Cause(
    "own-browser", "browser-only", "browser", "it uses a browser that the suite launches itself"
)
UNUSABLE = Cause("unusable", "blocked", "rule", "the emulator cannot join this run of Playwright")
SERIAL_GROUP = Cause("serial-group", "blocked", "rule", "another test of its serial group is not proven")
SAVES_STATE = Cause(
    "saves-state", "browser-only", "browser", "it saves the storage state that other projects start from"
)
LENDS_PAGE = Cause(
    "lends-page",
    "blocked",
    "spec",
    "it leaves a page open for a later test",
    "Put both in `test.describe.serial`, or open the page in `beforeAll`.",
)
NOT_RUN = Cause("not-run", "blocked", "spec", "Playwright did not get to it", "Look for an earlier failure.")
FAILS = Cause("fails-in-browser", "blocked", "spec", "it fails in the browser")
NO_BROWSER = Cause(
    "no-browser", "blocked", "spec", "its project's browser does not start", "Run `playwright install`."
)
FLAKY = Cause("flaky", "blocked", "spec", "it passed in the browser only on a retry", state="flaky")
EXPECTED_FAILURE = Cause(
    "expected-failure", "browser-only", "browser", "it is expected to fail, which proves nothing"
)
CUT_OFF = Cause(
    "cut-off",
    "blocked",
    "spec",
    "--verify kept it from another host",
    "Pass --allow-network to reach that host.",
)
NEEDS_BROWSER = Cause("needs-browser", "browser-only", "browser", "it needs what the emulator lacks")
FAILS_ON_EMULATOR = Cause("fails-on-emulator", "blocked", "rule", "it fails on the emulator", _WATCH)
DIFFERS = Cause(
    "differs", "blocked", "rule", "it passes on both engines, but its runs differ", state="differs"
)
SLOWER = Cause("slower", "browser-only", "browser", "it is clearly slower on the emulator")

BYPASSES = {cause.code: cause for cause in (OTHER_BROWSER, OWN_BROWSER, UNUSABLE)}
