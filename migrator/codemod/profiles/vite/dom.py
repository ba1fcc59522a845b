"""The DOM target of a single-page app."""

from collections.abc import Iterable, Sequence

from migrator.codemod.mapping.browser import SCREENSHOT
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.dom.backend import DomBackend
from migrator.codemod.profiles.vite.app import ViteApp
from migrator.codemod.profiles.vite.settings import TEST_SUFFIX, settings_file
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import Ref
from migrator.model import Gap, OutputFile

# Each page is a window of its own here.
_OPENS_A_PAGE = frozenset({"browser.newContext", "browser.newPage", "context.newPage"})
_NO_PICTURE = Obstacle(
    "screenshot-not-saved",
    "browser",
    "the screenshot that it saves, and never checks, is not taken",
    blocking=False,
)
_OTHER_PROJECT = Obstacle(
    "playwright-project",
    "rule",
    "only another Playwright project runs this test, with options of its own",
    "Keep it in Playwright, or add that project to `playwright_project` in migrate.toml.",
)
_SETS_UP = Obstacle(
    "playwright-project",
    "rule",
    "it is the set-up or teardown of other tests, so it is not copied: both suites run it where it is",
    "Keep it.",
)
_NO_COVERAGE = Obstacle(
    "browser-coverage", "browser", "`page.coverage` collects nothing here", blocking=False
)


class SpaDom(DomBackend):
    api_files = ("page/api.json", "spa/api.json")
    suffix = TEST_SUFFIX

    def __init__(self, context: Context, profile: ViteApp) -> None:
        super().__init__(context, profile)
        self.spa = profile

    @property
    def glue(self) -> str:
        return self.project.config.glue.get("dom") or f"{self.spa.support_dir}/spa/index.ts"

    def is_replaced(self, call: Call) -> bool:
        return (
            call.name in _OPENS_A_PAGE
            or (call.member == "waitForEvent" and call.args[:1] in (("download",), ("popup",), ("page",)))
            or _only_starts_coverage(call)
            or _is_unused_screenshot(call)
        )

    def inspect(self, call: Call) -> Iterable[Obstacle]:
        if _is_unused_screenshot(call):
            yield _NO_PICTURE
        elif call.name.startswith("coverage.stop") and not call.function:
            yield _NO_COVERAGE

    def inspect_test(self, test: SourceTest) -> Iterable[Gap]:
        config, running = self.context.playwright, self.context.reader.projects_running(test)
        names = [project.props.get("name") for project in running]
        if (
            running
            and config.project not in running
            and not any(n in names for n in self.spa.playwright_projects)
        ):
            sets_up = all(name in config.serving for name in names)
            yield (_SETS_UP if sets_up else _OTHER_PROJECT).at(test.declaration.call)
        calls = [each for call in test.calls for each in (call, *call.descendants())]
        if not any(call.is_matcher for call in calls):
            # Then the pictures are what the test is for.
            yield from (SCREENSHOT.at(call) for call in calls if _is_unused_screenshot(call) and call.certain)

    def support_files(self) -> Sequence[OutputFile]:
        glue = [self.runtime_file("spa/index.ts", "playwright"), self.runtime_file("spa/vitest.ts", "vitest")]
        return [*super().support_files(), *glue, settings_file(self.context, self.spa)]

    def peers(self) -> Sequence[str]:
        return (*super().peers(), *self.spa.bundlers, self.spa.environment)

    def notices(self) -> Sequence[str]:
        problems = [f"{each.message}. {each.remedy}" for each in self.spa.diagnose() if not each.ok]
        return [*super().notices(), *problems]


def _only_starts_coverage(call: Call) -> bool:
    """A listener for new pages that only starts coverage, which is not collected here."""
    if call.name not in ("context.on", "context.off") or call.args[:1] != ("page",):
        return False
    return not any(
        inner.is_matcher or (isinstance(inner.receiver, Ref) and inner.receiver.kind not in ("", "coverage"))
        for inner in call.descendants()
    )


def _is_unused_screenshot(call: Call) -> bool:
    if call.name != "page.screenshot" or call.function:
        return False
    around = call.node.parent
    if around and around.type == "await_expression":
        around = around.parent
    return around is not None and around.type == "expression_statement"
