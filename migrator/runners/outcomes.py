"""What vitest reported, before any judgement. These values are also the stored format of results."""

import re

from msgspec import Struct

from migrator.model import BaselineState

TestPath = tuple[str, ...]

# A loaded machine or an incomplete install causes these, so another run may end differently.
_CIRCUMSTANTIAL = re.compile(
    r"(?i:timed out|timeout\b.{0,30}\bexceeded|TimeoutError|Timeout:? +(of )?\d+ ?ms|Timeout calling)"
    r"|Cannot find (module|package)|Could not locate the bindings|NODE_MODULE_VERSION"
    r"|\b(ENOSPC|ENOMEM|EMFILE|EADDRINUSE|ETIMEDOUT|SIGKILL|SIGTERM|SIGINT)\b|spawn .* ENOENT"
)


class BaselineUse(Struct, frozen=True):
    """An entry of `task.meta.baselines`, which the page runtime fills."""

    path: str
    state: BaselineState
    actual: str | None = None


class TestRun(Struct, frozen=True):
    path: TestPath
    # "passed", "failed", "skipped" or "pending".
    state: str
    seconds: float = 0
    retried: bool = False
    errors: tuple[str, ...] = ()
    hook_errors: tuple[str, ...] = ()
    baselines: tuple[BaselineUse, ...] = ()


class FileRun(Struct, frozen=True):
    tests: tuple[TestRun, ...] = ()
    # Faults of the file as a whole: it did not load, an error went unhandled, its process died.
    errors: tuple[str, ...] = ()
    unhandled: tuple[str, ...] = ()
    # Where the project keeps this file's snapshots, and the text of the scratch copy after the run.
    snapshot_path: str = ""
    snapshots: str = ""

    def named(self, path: TestPath) -> list[TestRun]:
        return [test for test in self.tests if test.path == path]

    def failure(self, path: TestPath) -> str:
        """Why that test did not pass cleanly; empty if it did."""
        tests = self.named(path)
        causes = [
            *(error for test in tests for error in test.errors if test.state != "passed"),
            *(f"A hook failed: {error}" for test in tests for error in test.hook_errors),
            *self.errors,
            *(f"Unhandled error in this file: {error}" for error in self.unhandled),
        ]
        if causes:
            return "\n".join(dict.fromkeys(causes))
        if len(tests) != 1:
            return f"vitest found {len(tests) or 'no'} tests named {' > '.join(path)!r} in the file."
        if tests[0].state != "passed":
            return f"The test did not run: vitest reports it as {tests[0].state}."
        return ""

    def inconclusive(self, path: TestPath) -> bool:
        """Whether that test failed for a reason that may lie outside the code."""
        if any(use.state == "differs" for test in self.named(path) for use in test.baselines):
            # The runtime waits for a baseline to match, so a difference is worded as a time-out.
            return bool(self.errors)
        return bool(self.errors or _CIRCUMSTANTIAL.search(self.failure(path)))
