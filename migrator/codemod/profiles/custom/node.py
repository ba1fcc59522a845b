"""The node target on a team's own harness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from migrator.codemod.mapping.browser import browser_needs
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.custom.loading import registry_for
from migrator.codemod.mapping.custom.mappings import config_error
from migrator.codemod.mapping.obstacles import WITHOUT_DOM
from migrator.codemod.mapping.registry import Registry
from migrator.codemod.planning.backend import PlannedApp, Translation
from migrator.codemod.planning.node.backend import NodeBackend, Shell
from migrator.codemod.planning.node.draft import Draft
from migrator.codemod.planning.node.implicit_setup import only_provides
from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.planning.node.used_declarations import RESERVED
from migrator.codemod.reader.fixtures import FixtureRun
from migrator.codemod.reader.playwright_types import LOCATING, is_handle
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import declared_names, free_names, specifier_nodes
from migrator.codemod.syntax.tree import Source, child, kids, text, walk
from migrator.errors import InputError
from migrator.model import Gap, OutputFile
from migrator.project.files import read_text
from migrator.project.paths import SCRIPT_SUFFIXES, is_test_code

# The default next steps suggest the DOM target, which this profile lacks.
_NEXT_STEPS = {
    "unknown-call": "Map the call under `[calls]` in migrate.toml, or add a rule with `migrate rules new`.",
    "needs-dom": "Move the call into a mapped page-object method, or keep the test in Playwright.",
    "custom-fixture": "Do the fixture's work in `[harness] setup`, and list it in `[harness] fixture`.",
}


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
        """Also true for a fixture that only builds a page object, since dropping it loses nothing."""
        calls = (each for call in run.calls for each in (call, *call.descendants()))
        is_inert = all(
            each.function or (each.member in LOCATING and is_handle(each.receiver)) for each in calls
        )
        builds = is_inert and is_handle(run.value) and only_provides(run)
        return run.name in self._replaced or (builds and not (run.fixture and run.fixture.shadowed))

    def runs_on_harness(self, module: Module) -> bool:
        return module.path in self._app_modules

    @cached_property
    def _app_modules(self) -> set[str]:
        """The modules that the preamble loads, at any depth, except test code."""
        loader, found = self.context.reader.loader, set()
        pending = [Source(f"{self.profile.output_dir}/preamble.ts", self._harness.preamble)]
        for source in pending:
            for node in specifier_nodes(source):
                path = loader.resolver.resolve(source.path, string_value(node))
                if path and path.endswith(SCRIPT_SUFFIXES) and path not in found:
                    found.add(path)
                    with suppress(InputError):
                        pending.append(Source(path, read_text(self.project, path)))
        return {path for path in found if not is_test_code(path)}

    def finish(self, rewriter: Rewriter) -> Iterable[Gap]:
        if "harness" in rewriter.names and "harness" not in self._declared:
            message = "must declare `harness`, which a rule uses, as `let harness: TYPE;`"
            raise config_error(self.project, ("harness", "preamble"), message)
        return ()

    def attempt(self, spec: Spec, test: SourceTest) -> Translation:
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

    def render(
        self, spec: Spec, attempts: Sequence[Translation]
    ) -> list[tuple[OutputFile, Sequence[Translation]]]:
        return [
            (replace(file, content=_with_vitest_import(file)), members)
            for file, members in super().render(spec, attempts)
        ]


def _top_level_names(code: str) -> set[str]:
    return {name for statement in kids(snippets.parse(code).root) for name in declared_names(statement)}


def _assigned_names(code: str) -> set[str]:
    root = snippets.parse(code).root
    targets = (child(node, "left") for node in walk(root) if node.type == "assignment_expression")
    return {text(target) for target in targets if target.type == "identifier"} & free_names(root).keys()


def _with_next_step(gap: Gap) -> Gap:
    advice = _NEXT_STEPS.get(gap.code) or WITHOUT_DOM.get(gap.next_step, gap.next_step)
    return replace(gap, next_step=advice)


def _with_vitest_import(file: OutputFile) -> str:
    """Adds an import of the vitest names that the file uses but lacks, below its opening comments."""
    source = Source(file.path, file.content)
    names = sorted(RESERVED.intersection(free_names(source.root)))
    if not names:
        return file.content
    start = kids(source.root)[0].start_byte if file.content.startswith("/") else 0
    rest = source.slice(start, len(source.data)).removeprefix("\n")
    return f'{source.slice(0, start)}import {{ {", ".join(names)} }} from "vitest";\n{rest}'
