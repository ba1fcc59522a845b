"""A backend plans one target of one profile: it finds each test's gaps, and renders the viable tests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.support import thin_file
from migrator.codemod.reader.scope import all_calls
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.reader.values import UNDEFINED
from migrator.model import Assertion, Baseline, Gap, LayoutAction, OutputFile, Target
from migrator.project.checkout import Project

_ARIA_CHILDREN = Obstacle(
    "aria-children",
    "spec",
    "Playwright's config sets `expect.toMatchAriaSnapshot.children`, which a migrated test would ignore",
    "Write `- /children: equal` in the snapshots instead, or keep the test in Playwright.",
)


class PlannedApp:
    """What planning needs to know of a kind of app. Each profile extends it."""

    default_output_dir = "tests/migrated"
    default_support_dir = "tests/migrated/support"
    # The folders of rules/ for the app's node target, if it has one.
    rule_families: tuple[str, ...] = ()
    # Methods that act the same whatever text their first argument has, so one trace serves every call.
    free_text_calls: tuple[str, ...] = ()
    # Name prefixes of the calls that nearly every test makes. A report lists their UI actions once.
    routine_calls: tuple[str, ...] = ()

    def __init__(self, project: Project) -> None:
        self.project = project

    @property
    def output_dir(self) -> str:
        return self.project.config.output_dir or self.default_output_dir

    @property
    def support_dir(self) -> str:
        return self.project.config.support_dir or self.default_support_dir

    def backends(self, context: Context) -> Sequence[Backend]:
        """The targets that this app offers, cheapest first."""
        return ()

    def context(self, *, exact: bool = False) -> Context:
        context = Context(self.project, exact=exact, has_rules=bool(self.rule_families))
        context.reader.machine.free_text_calls = self.free_text_calls
        return context


@dataclass(eq=False)
class Translation:
    """One test on one target."""

    test: SourceTest
    assertions: list[Assertion] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    baselines: list[Baseline] = field(default_factory=list)
    vitest_path: tuple[str, ...] = ()
    layout_actions: tuple[LayoutAction, ...] = ()
    # The backend's own data for rendering.
    draft: Any = None

    @property
    def is_viable(self) -> bool:
        return not any(gap.blocking for gap in self.gaps)


class Backend(ABC):
    target: Target
    # What follows the spec's name in a test file's name.
    suffix = ""

    def __init__(self, context: Context, profile: PlannedApp) -> None:
        self.context = context
        self.project = context.project
        self.profile = profile

    @abstractmethod
    def attempt(self, spec: Spec, test: SourceTest) -> Translation: ...

    @abstractmethod
    def render(
        self, spec: Spec, attempts: Sequence[Translation]
    ) -> list[tuple[OutputFile, Sequence[Translation]]]:
        """The test files for a spec's viable attempts, each with the attempts that it contains."""

    def ignored_settings(self, test: SourceTest) -> list[Gap]:
        """Gaps for the settings of Playwright's config that the migrated test would ignore."""
        config = self.context.playwright
        rules = (
            config.get("expect", "toMatchAriaSnapshot", "children", project=each)
            for each in config.projects_for(test.spec.path)
        )
        if all(each is UNDEFINED or each == "contain" for each in rules):
            return []
        calls = all_calls([*test.calls, *(call for run in test.fixtures.values() for call in run.calls)])
        return [_ARIA_CHILDREN.at(call) for call in calls if call.name == "expect.toMatchAriaSnapshot"]

    def forget(self) -> None:  # noqa: B027
        """Called after each spec, so that memory does not grow with the batch."""

    def support_files(self) -> Sequence[OutputFile]:
        """The code that rendered tests import, which does not depend on the tests."""
        return ()

    def peers(self) -> Sequence[str]:
        """The packages that rendered tests take from the project."""
        return ("vitest",)

    def runtime_file(self, name: str, entry: str, code: str = "export * from {};") -> OutputFile:
        """A support file that only re-exports an entry of the runtime. `{}` in `code` is that entry."""
        return thin_file(f"{self.profile.support_dir}/{name}", entry, code)

    def why_tests_cannot_run(self) -> str:
        """Why no rendered test can run in this checkout, with the remedy. Empty if they can."""
        return ""

    def has_earlier_runtime(self) -> bool:
        """Whether the support files import an old copy of the runtime, which only an upgrade may replace."""
        return False

    def notices(self) -> Sequence[str]:
        """What the user must do before rendered tests run."""
        return ()


def spec_stem(path: str) -> str:
    name = path.rpartition("/")[2].rpartition(".")[0]
    return name.removesuffix(".spec").removesuffix(".test").removesuffix(".e2e")
