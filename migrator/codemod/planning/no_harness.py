"""For a project with no in-process harness: which tests need a browser, and which wait for one."""

from collections.abc import Sequence

from migrator.codemod.mapping.browser import browser_needs
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.backend import Attempt, Backend, PlannedApp
from migrator.codemod.planning.dom.survey import Survey
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.model import Assertion, OutputFile

_NO_HARNESS = Obstacle(
    "no-harness",
    "harness",
    "the project has no harness that runs the app inside a test process",
    "Provide a harness that starts the app's server with "
    "fresh state for each test, loads its pages and their scripts into a DOM emulator, and stops it "
    "afterwards; then name it in migrate.toml. For a Vite app, run `migrate init` instead.",
)
_NAVIGATION = Obstacle(
    "no-harness:navigation",
    "harness",
    "it reloads the page or moves through history",
    "The harness must load a fresh document while the server and the storage keep their state.",
)
_INTERCEPTION = Obstacle(
    "no-harness:network",
    "harness",
    "it intercepts or waits for the page's requests",
    "The harness must let a test observe, hold and answer the requests that the page makes.",
)
_API = Obstacle(
    "no-harness:api",
    "harness",
    "it calls the server directly",
    "The harness must offer an HTTP client for the server.",
)
_CLOCK = Obstacle(
    "no-harness:clock", "harness", "it controls the page's clock", "The harness must fake the page's timers."
)
_OFFERS = {
    **dict.fromkeys(["page.reload", "page.goBack", "page.goForward"], _NAVIGATION),
    **dict.fromkeys(
        ["page.route", "context.route", "page.waitForRequest", "page.waitForResponse"], _INTERCEPTION
    ),
    "apiRequest": _API,
    "clock": _CLOCK,
}


class NoHarness(Backend):
    target = "dom"

    def __init__(self, context: Context, profile: PlannedApp, *, follows_fixtures: bool = True) -> None:
        super().__init__(context, profile)
        self._follows_fixtures = follows_fixtures
        self._survey = Survey(
            lambda call: [
                *browser_needs(call),
                *(
                    _OFFERS[key]
                    for key in (call.name, call.name.partition(".")[0])
                    if key in _OFFERS and not call.function
                ),
            ]
        )

    def attempt(self, spec: Spec, test: SourceTest) -> Attempt:
        runs = test.fixtures.values() if self._follows_fixtures else ()
        assertions, gaps, _ = self._survey.of(test, [call for run in runs for call in run.calls])
        needs = [gap for gap in gaps if gap.kind == "browser"]
        ledger = [
            Assertion(
                each.file, each.line, "lost", each.note if each.fidelity == "lost" else _NO_HARNESS.message
            )
            for each in assertions
        ]
        return Attempt(test, ledger, needs or [_NO_HARNESS.at(test.declaration.call), *gaps])

    def render(self, spec: Spec, attempts: Sequence[Attempt]) -> list[tuple[OutputFile, Sequence[Attempt]]]:
        return []
