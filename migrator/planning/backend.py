"""A backend is one target of one profile: it judges tests, and renders those that it accepts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from migrator.model import Assertion, Baseline, Gap, OutputFile, Target
from migrator.profiles.base import Profile
from migrator.project.checkout import Project
from migrator.reader.playwright_config import PlaywrightConfig, read_playwright_config
from migrator.reader.specs import Reader, SourceTest, Spec


class Context:
    """What every part of one planning run shares."""

    def __init__(self, profile: Profile, *, exact: bool = False) -> None:
        self.profile = profile
        self.project: Project = profile.project
        self.reader = Reader(profile.project)
        self.reader.machine.free_text_calls = profile.free_text_calls
        self.exact = exact
        # When true, the DOM target's verdict is the one reported, so the node target stops at its first gap.
        self.falls_back_to_dom = False

    @cached_property
    def playwright(self) -> PlaywrightConfig:
        return read_playwright_config(self.reader)


@dataclass(eq=False)
class Attempt:
    """One test on one target."""

    test: SourceTest
    assertions: list[Assertion] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    baselines: list[Baseline] = field(default_factory=list)
    vitest_path: tuple[str, ...] = ()
    # The backend's own, for rendering.
    draft: Any = None

    @property
    def is_viable(self) -> bool:
        return not any(gap.blocking for gap in self.gaps)


class Backend(ABC):
    target: Target

    def __init__(self, context: Context) -> None:
        self.context = context
        self.project = context.project
        self.profile = context.profile

    @abstractmethod
    def attempt(self, spec: Spec, test: SourceTest) -> Attempt: ...

    @abstractmethod
    def render(self, spec: Spec, attempts: Sequence[Attempt]) -> list[tuple[OutputFile, Sequence[Attempt]]]:
        """The test files for a spec's viable attempts, each with the attempts that it holds."""

    def forget(self) -> None:  # noqa: B027
        """Called after each spec, so that memory does not grow with the batch."""

    def support_files(self) -> Sequence[OutputFile]:
        """The code that rendered tests import, the same whichever they are."""
        return ()

    def notices(self) -> Sequence[str]:
        """What the user must do before rendered tests run."""
        return ()


def spec_stem(path: str) -> str:
    name = path.rpartition("/")[2].rpartition(".")[0]
    return name.removesuffix(".spec").removesuffix(".test").removesuffix(".e2e")
