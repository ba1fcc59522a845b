"""The node target on a team's own harness."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from migrator.model import Gap, OutputFile
from migrator.planning.backend import Attempt, PlannedApp
from migrator.planning.node.backend import NodeBackend, Shell
from migrator.planning.node.closure import RESERVED
from migrator.planning.node.draft import Draft
from migrator.planning.node.rewriter import Rewriter
from migrator.readers.fixtures import FixtureRun
from migrator.readers.handles import LOCATING, is_handle
from migrator.readers.scope import Call
from migrator.readers.specs import SourceTest, Spec
from migrator.rules.api import Outcome, Rewrite, Site
from migrator.rules.context import Context
from migrator.rules.custom import snippets
from migrator.rules.custom.checks import asserts
from migrator.rules.custom.loading import registry_for
from migrator.rules.custom.mappings import config_error
from migrator.rules.gaps import Obstacle
from migrator.rules.obstacles import NAME_CLASH
from migrator.rules.playwright.browser import browser_needs
from migrator.rules.registry import Registry
from migrator.syntax.names import declared_names, free_names, own_names
from migrator.syntax.tree import Node, Source, child, kids, text, walk

_FIXTURE_ASSERTS = Obstacle(
    "fixture-assertion",
    "rule",
    "the fixture `{}` asserts something, and the harness's set-up would take its place",
    "Move the check into a hook or a test, where it can be mapped.",
)
# The general advice is the DOM target, which this profile lacks.
_NEXT_STEPS = {
    "unknown-call": "Map it under `[calls]` in migrate.toml, or add a rule with `migrate rules new`.",
    "needs-dom": "Move it into a page-object method and map that, or keep the test in Playwright.",
    "custom-fixture": "Do its work in `[harness] setup`, and name it in `[harness] fixture`.",
    "name-clash": "Rename it in the spec, or in `[harness]` and `[calls]`.",
}
_USE_DOM = re.compile(r",? or use the DOM target|use the DOM target, or ", re.IGNORECASE)


class TeamNode(NodeBackend):
    def __init__(self, context: Context, profile: PlannedApp) -> None:
        super().__init__(context, profile)
        self._harness = self.project.config.harness
        self._declared = _top_level_names(self._harness.preamble)
        # `render` imports the hooks, with vitest's other names.
        self.preamble_names = frozenset({*self._declared, "beforeEach", "afterEach"})
        self._replaced = {name.strip() for name in self._harness.fixture.split(",")}
        self._check_config()
        self._rules = registry_for(context, profile.rule_families)

    def _check_config(self) -> None:
        for key in ("preamble", "setup", "teardown"):
            if not snippets.is_valid(getattr(self._harness, key)):
                raise config_error(self.project, ("harness", key), "is not valid TypeScript")
        setup = self._harness.setup
        users = [self._harness.teardown, *(mapping.to for mapping in self.project.config.calls.values())]
        used = {name for code in users for name in free_names(snippets.parse(code).root)}
        hidden = _top_level_names(setup) & (used | self._declared | {"harness"})
        for name in sorted(hidden | (_assigned_names(setup) - self._declared)):
            message = f"must only assign `{name}`: declare it in `harness.preamble`, as `let {name}: TYPE;`"
            raise config_error(self.project, ("harness", "setup"), message)

    @property
    def registry(self) -> Registry:
        return self._rules

    def preamble(self, first: Draft) -> str:
        return self._harness.preamble.strip()

    def shell(self, draft: Draft) -> Shell:
        return Shell("", self._harness.setup.strip("\n"), self._harness.teardown.strip("\n"))

    def stands_in_for(self, run: FixtureRun, test: SourceTest) -> bool:
        """One that only builds a page object leaves nothing undone."""
        calls = (each for call in run.calls for each in (call, *call.descendants()))
        is_inert = all(
            each.function or (each.member in LOCATING and is_handle(each.receiver)) for each in calls
        )
        return run.name in self._replaced or (is_inert and not (run.fixture and run.fixture.shadowed))

    def review(self, site: Site, outcome: Outcome) -> Outcome:
        """Code meant for the preamble's variables must not reach a variable of the spec."""
        if isinstance(outcome, Rewrite) and outcome.code:
            wanted = self._declared.intersection(free_names(snippets.parse(outcome.code).root))
            for name in sorted(wanted.intersection(_names_around(site.call))):
                return NAME_CLASH.saying(name)
        return outcome

    def finish(self, rewriter: Rewriter) -> Iterable[Gap]:
        test = rewriter.test
        for run in test.fixtures.values():
            if run.name in self._replaced:
                yield from (_FIXTURE_ASSERTS.saying(run.name).at(call) for call in run.calls if asserts(call))
        for wanted, name in rewriter.names.items():
            # A rule means the preamble's `harness`; any other of its names is support code's.
            if wanted in self._declared and not wanted == name == "harness":
                yield NAME_CLASH.saying(wanted).at(test.declaration.call)
        if "harness" in rewriter.names and "harness" not in self._declared:
            message = "must declare `harness`, which a rule uses, as `let harness: TYPE;`"
            raise config_error(self.project, ("harness", "preamble"), message)

    def attempt(self, spec: Spec, test: SourceTest) -> Attempt:
        attempt = super().attempt(spec, test)
        if not attempt.is_viable:
            attempt.gaps = [*self._browser_gaps(test.calls), *map(_with_next_step, attempt.gaps)]
        return attempt

    def _browser_gaps(self, calls: Sequence[Call]) -> Iterator[Gap]:
        """What a mapped call does in the browser no longer matters."""
        pending, seen = list(reversed(calls)), set()
        while pending:
            call = pending.pop()
            if call not in seen and call.name not in self.registry.by_call:
                seen.add(call)
                yield from (obstacle.at(call) for obstacle in browser_needs(call))
                pending += reversed(call.children)

    def render(self, spec: Spec, attempts: Sequence[Attempt]) -> list[tuple[OutputFile, Sequence[Attempt]]]:
        return [
            (replace(file, content=_with_vitest_import(file)), held)
            for file, held in super().render(spec, attempts)
        ]


def _top_level_names(code: str) -> set[str]:
    return {name for statement in kids(snippets.parse(code).root) for name in declared_names(statement)}


def _assigned_names(code: str) -> set[str]:
    root = snippets.parse(code).root
    targets = (child(node, "left") for node in walk(root) if node.type == "assignment_expression")
    return {text(target) for target in targets if target.type == "identifier"} & free_names(root).keys()


def _names_around(call: Call) -> Iterator[str]:
    """Those that the functions and blocks around a call declare."""
    node: Node | None = call.module.source.root.child_with_descendant(call.node)
    while node and node != call.node:
        yield from own_names(node, node.type)
        node = node.child_with_descendant(call.node)


def _with_next_step(gap: Gap) -> Gap:
    advice = _NEXT_STEPS.get(gap.code) or _USE_DOM.sub("", gap.next_step)
    return replace(gap, next_step=advice[:1].upper() + advice[1:])


def _with_vitest_import(file: OutputFile) -> str:
    """Imports what the file uses of vitest and does not itself import, below its opening comments."""
    source = Source(file.path, file.content)
    names = sorted(RESERVED.intersection(free_names(source.root)))
    if not names:
        return file.content
    start = kids(source.root)[0].start_byte if file.content.startswith("/") else 0
    rest = source.slice(start, len(source.data)).removeprefix("\n")
    return f'{source.slice(0, start)}import {{ {", ".join(names)} }} from "vitest";\n{rest}'
