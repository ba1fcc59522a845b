"""For a project with no DOM target: finds the tests that need a browser, and so can never migrate."""

from collections.abc import Sequence

from migrator.codemod.mapping.browser import browser_needs
from migrator.codemod.mapping.context import Context
from migrator.codemod.planning.backend import Backend, PlannedApp, Translation
from migrator.codemod.planning.dom.ledger import LedgerBuilder
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.model import Assertion, OutputFile

_NO_HARNESS = "the project has no harness for the DOM target"


class BrowserCheck(Backend):
    target = "dom"

    def __init__(self, context: Context, profile: PlannedApp) -> None:
        super().__init__(context, profile)
        self._ledger = LedgerBuilder(browser_needs)

    def attempt(self, spec: Spec, test: SourceTest) -> Translation:
        assertions, needs, _ = self._ledger.of(test, ())
        ledger = [
            Assertion(each.file, each.line, "lost", each.note if each.fidelity == "lost" else _NO_HARNESS)
            for each in assertions
        ]
        return Translation(test, ledger, needs)

    def render(
        self, spec: Spec, attempts: Sequence[Translation]
    ) -> list[tuple[OutputFile, Sequence[Translation]]]:
        return []
