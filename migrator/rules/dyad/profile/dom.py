"""Dyad's DOM target: the spec itself, run over the hybrid harness by runtime/src/dyad."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.backend import Translation
from migrator.codemod.planning.class_fields import ClassFields
from migrator.codemod.planning.dom.backend import DomBackend
from migrator.codemod.planning.dom.ledger import LedgerBuilder
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.reader.values import Func, Obj
from migrator.model import Gap, OutputFile
from migrator.rules.dyad.profile import dom_stubs, dom_workarounds
from migrator.rules.dyad.profile.dom_components import StubbedComponents
from migrator.rules.dyad.profile.dom_needs import hook_needs, stubbed_needs
from migrator.rules.dyad.profile.node import chat_flow_actions

# The glue's `page.mouse` knows one place: the window's empty top left corner.
_CORNER_SIZE = 10
# A call, because vitest loads this file anew for each test file, and a package only once.
_GLUE = """\
import { STAND_IN } from {};

export { migratedFrom } from {};

await STAND_IN();"""
_GLUE_FILES = {"index.ts": "standInForPlaywright", "with_main.ts": "standInAndRunMain"}
_DECLINE = "clickAgentConsentDecline"


class DyadDom(DomBackend):
    api_files = ("vitest/api.json", "dyad/api.json")
    # These fixtures only launch the app. `inspect_test` follows the launch hooks that a spec adds.
    replaced_fixtures = frozenset({"po", "electronApp", "attachScreenshotsToReport"})
    suffix = ".dom.integration.test"
    # The glue makes a new window for each test, and the main process keeps Node's own fetch.
    environment = "node"

    @property
    def glue(self) -> str:
        return f"{self.profile.support_dir}/dyad_dom/index.ts"

    @cached_property
    def _components(self) -> StubbedComponents:
        return StubbedComponents(self.project)

    @cached_property
    def _fields(self) -> ClassFields:
        return ClassFields(self.context, self.profile.output_dir, runs_page_objects=True)

    def glue_for(self, attempts: Sequence[Translation]) -> str:
        needs_main = any(gap.code == dom_workarounds.START_UP.code for each in attempts for gap in each.gaps)
        return f"{self.profile.support_dir}/dyad_dom/with_main.ts" if needs_main else self.glue

    def extension(self, of_spec: str) -> str:
        return "ts"

    def support_files(self) -> Sequence[OutputFile]:
        own = (
            self.runtime_file(f"dyad_dom/{name}", "dyad", _GLUE.replace("STAND_IN", function))
            for name, function in _GLUE_FILES.items()
        )
        return [*super().support_files(), *own]

    def peers(self) -> Sequence[str]:
        return (*super().peers(), "happy-dom")

    def attempt(self, spec: Spec, test: SourceTest) -> Translation:
        attempt = super().attempt(spec, test)
        attempt.gaps[:] = _without_declined(attempt.gaps, test)
        attempt.gaps[:] = _each_workaround_once(attempt.gaps, keep=attempt.is_viable)
        return attempt

    def inspect(self, call: Call) -> Iterator[Obstacle]:
        yield from stubbed_needs(self.project, self._components, call)
        yield from dom_workarounds.BY_CALL.get(call.name, ())

    def inspect_test(self, test: SourceTest) -> Iterator[Gap]:
        declared = test.declaration.call
        yield from self._fields.gaps(test.spec.path)
        yield from (obstacle.at(declared) for obstacle in dom_workarounds.ALWAYS)
        config = test.fixtures["electronConfig"].value if "electronConfig" in test.fixtures else None
        options = config.props if isinstance(config, Obj) else {}
        if "launchArgs" in options:
            yield dom_stubs.ELECTRON.at(declared)
        if "showPnpmMinimumReleaseAgeWarning" in options:
            yield dom_stubs.INSTALL.at(declared)
        hooks = [value for value in options.values() if isinstance(value, Func)]
        launch = test.fixtures["electronApp"].calls if hooks and "electronApp" in test.fixtures else ()
        ran = [call for top in launch for call in (top, *top.descendants()) if call.function in hooks]
        if ran:
            yield from LedgerBuilder(partial(hook_needs, self.project, self._components)).of(
                SourceTest(test.spec, test.declaration), ran
            )[1]

    def is_replaced(self, call: Call) -> bool:
        return (
            call.name in ("mouse.click", "mouse.move")
            and len(call.args) == 2
            and all(isinstance(position, int | float) and position <= _CORNER_SIZE for position in call.args)
        )

    def bypasses(self, call: Call) -> bool:
        # Must match the methods that runtime/src/dyad/set_up.ts replaces.
        return call.name.startswith("po.setUp")

    def is_action(self, call: Call) -> bool:
        return call.name in chat_flow_actions()


def _without_declined(gaps: list[Gap], test: SourceTest) -> list[Gap]:
    """The agent asks before it installs, so nothing is installed if the test declines each time."""
    others = [gap for gap in gaps if not isinstance(gap, dom_stubs.DeclinableGap)]
    answers = [call for call in test.calls if call.member.startswith("clickAgentConsent")]
    declines = all(call.member == _DECLINE and call.certain for call in answers)
    return others if declines and len(answers) == len(gaps) - len(others) else gaps


def _each_workaround_once(gaps: list[Gap], *, keep: bool) -> list[Gap]:
    """Reports each workaround once for a test that migrates, and not at all for any other test."""
    first = {gap.code: gap for gap in reversed(gaps)}
    return [gap for gap in gaps if gap.blocking or gap.kind != "harness" or (keep and first[gap.code] is gap)]
