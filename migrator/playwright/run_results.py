"""What a runner reported, before any judgement. These values are also the stored format of results."""

import re

from msgspec import Struct

from migrator.model import BaselineState

TestPath = tuple[str, ...]

# A loaded machine or an incomplete install causes these, so another run may end differently.
_TIME_OUT = re.compile(
    r"(?i)timed out|timeout\b.{0,30}\bexceeded|TimeoutError|Timeout:? +(of )?\d+ ?ms|Timeout calling"
)
_SHORTAGE = re.compile(
    r"Cannot find (module|package)|Could not locate the bindings|NODE_MODULE_VERSION|(Page|Target) crashed"
    r"|\b(ENOSPC|ENOMEM|EMFILE|EADDRINUSE|ETIMEDOUT|SIGKILL|SIGTERM|SIGINT)\b|spawn .* ENOENT"
)


class BaselineUse(Struct, frozen=True):
    """An entry of `task.meta.baselines`, which the page runtime fills."""

    path: str
    state: BaselineState
    actual: str | None = None


class PageSnapshot(Struct, frozen=True):
    """A web app's page at one step, as scripts/accessibility-tree.cjs sees it."""

    # The index of the page in the test, and a number that changes when the page loads a document.
    page: int
    document: int
    # Space-separated indexes into the trace's lines: for the whole page, and for the step's own elements.
    lines: str
    subject: str = ""
    # The snapshot's id. For a check, from scripts/earlier-states.cjs: the earlier snapshots at which it
    # would have passed and failed, and the tag of an element that it would count after a small change.
    look: int = 0
    met: tuple[int, ...] = ()
    unmet: tuple[int, ...] = ()
    kin: str | None = None


class Step(Struct, frozen=True, omit_defaults=True):
    """An action or an assertion, as scripts/tracer.cjs writes it. None stands for unknown."""

    # "action", or the kind of assertion: "value", "web" or "retried".
    kind: str
    name: str
    # The line of the test file that led to the step, or 0; and the file and line of the helper, if any.
    line: int = 0
    helper: str = ""
    target: str | None = None
    args: str | None = None
    element: str | None = None
    label: str | None = None
    value: str | None = None
    failed: bool = False
    # Made by a listener, or by a fixture that may serve other tests too.
    aside: bool = False
    fixture: bool = False
    # Made by `beforeAll`, which runs with whichever test comes first.
    hook: bool = False
    # The page before an action, or after a check.
    view: PageSnapshot | None = None
    # The assertions of a retried block's last attempt.
    inner: tuple["Step", ...] = ()


class Request(Struct, frozen=True):
    """A request that may change data: its method, address and body."""

    text: str
    answered: bool


class Trace(Struct, frozen=True, omit_defaults=True):
    steps: tuple[Step, ...] = ()
    errors: tuple[str, ...] = ()
    requests: tuple[Request, ...] = ()
    # Whether a page runtime reported to the tracer. An older runtime does not.
    has_page: bool = False
    lines: tuple[str, ...] = ()
    # On the emulator: the page after a failure, or in a second run a while after the last step.
    last_view: PageSnapshot | None = None


class Refusal(Struct, frozen=True):
    """A host that the network rule blocked for a test, as scripts/refused-hosts.cjs reports it."""

    host: str
    # An environment variable that the test's code set, and whose value contains the host.
    variable: str = ""
    # The request was made in an earlier test of the file.
    earlier: bool = False
    # Whether the test's steps name the host. True until they have been searched.
    in_steps: bool = True


class TestRun(Struct, frozen=True):
    path: TestPath
    # "passed", "failed", "skipped" or "pending".
    state: str
    seconds: float = 0
    retried: bool = False
    errors: tuple[str, ...] = ()
    hook_errors: tuple[str, ...] = ()
    baselines: tuple[BaselineUse, ...] = ()
    trace: Trace | None = None
    # The Playwright project. Empty for a test that vitest ran.
    project: str = ""
    refused: tuple[Refusal, ...] = ()

    @property
    def lacked_resources(self) -> bool:
        return any(map(_SHORTAGE.search, self.errors))


class FileRun(Struct, frozen=True):
    tests: tuple[TestRun, ...] = ()
    # Faults of the file as a whole: it did not load, an error went unhandled, its process died.
    errors: tuple[str, ...] = ()
    unhandled: tuple[str, ...] = ()
    # Where the project keeps this file's snapshots, and the text of the scratch copy after the run.
    snapshot_path: str = ""
    snapshots: str = ""
    # Whether the file ran with --allow-network.
    had_network: bool = False
    # Whether the project's vitest config includes the file.
    is_included: bool = True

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
        return bool(self.errors or any(cause.search(self.failure(path)) for cause in (_TIME_OUT, _SHORTAGE)))
