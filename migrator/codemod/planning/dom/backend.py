"""The base class of DOM backends. A profile's subclass adds its glue and its knowledge of the app."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from migrator.codemod.imports.resolver import relative_specifier
from migrator.codemod.mapping.browser import browser_needs
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.gaps import RECURSION, Obstacle
from migrator.codemod.planning.backend import Backend, PlannedApp, Translation, spec_stem
from migrator.codemod.planning.dom.imported_tests import INSTALLED_TEST, loading_gaps
from migrator.codemod.planning.dom.ledger import LedgerBuilder
from migrator.codemod.planning.dom.supported_calls import Coverage
from migrator.codemod.planning.import_paths import moved_specifier, relocated
from migrator.codemod.planning.rendering import render
from migrator.codemod.planning.spec_trimming import cut
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.names import import_lines, requires_of
from migrator.codemod.syntax.tree import callee, child, kids, span, text
from migrator.model import Gap, OutputFile
from migrator.project.files import is_generated, read_exactly
from migrator.project.packages import dependencies, manifest, package_dir
from migrator.runtime import package

_SAME_TITLE = Obstacle(
    "duplicate-title",
    "spec",
    "another test of this spec has the same title",
    "Rename one of the tests; Playwright rejects duplicate titles too.",
)


class DomBackend(Backend):
    target = "dom"
    # Lists of the implemented API, under runtime/src. Later lists extend earlier lists.
    api_files: Sequence[str] = ("vitest/api.json",)
    # The project's fixtures that the glue stands in for, and that are therefore not followed.
    replaced_fixtures: frozenset[str] = frozenset()
    suffix = ".test"
    # The file's `@vitest-environment`, unless the configuration sets it.
    environment = ""

    def __init__(self, context: Context, profile: PlannedApp) -> None:
        super().__init__(context, profile)
        self._coverage = Coverage(self.api_files)
        self._ledger = LedgerBuilder(self._obstacles, self.is_replaced, self.is_action)
        self._loading_gaps: dict[Spec, list[Gap]] = {}

    def forget(self) -> None:
        self._ledger.keep_only(self.context.reader.machine.is_shared)

    @property
    @abstractmethod
    def glue(self) -> str:
        """The project path of the module that exports `migratedFrom`."""

    def glue_for(self, attempts: Sequence[Translation]) -> str:
        """The glue module that a file with these tests imports."""
        return self.glue

    def inspect(self, call: Call) -> Iterable[Obstacle]:
        """The app's own gaps for one call, at any depth. The result must depend on the call alone."""
        return ()

    def inspect_test(self, test: SourceTest) -> Iterable[Gap]:
        """Gaps of the test as a whole, the glue's workarounds among them."""
        return ()

    def is_replaced(self, call: Call) -> bool:
        """Whether the glue stands in for this call, so that its body never runs."""
        return False

    def bypasses(self, call: Call) -> bool:
        """Whether the glue may do this call's work without the controls that its body operates."""
        return self.is_replaced(call)

    def is_action(self, call: Call) -> bool:
        """Whether a page-object method's own `expect`s only wait, and so stay out of the ledger."""
        return False

    def _obstacles(self, call: Call) -> Iterator[Obstacle]:
        own = list(self.inspect(call))
        yield from own
        if any(obstacle.blocking for obstacle in own) or self.is_replaced(call):
            return
        if call.name == "recursion":
            # The body has been checked once, but a recursive call could be passed another element.
            if any(map(is_handle, call.args)):
                yield RECURSION
        elif needs := list(browser_needs(call)):
            yield from needs
        else:
            yield from self._coverage.missing(call)

    def attempt(self, spec: Spec, test: SourceTest) -> Translation:
        runs = [run for name, run in test.fixtures.items() if name not in self.replaced_fixtures]
        assertions, gaps, actions = self._ledger.of(test, [call for run in runs for call in run.calls])
        gaps += (*self.inspect_test(test), *self.ignored_settings(test))
        if test in spec.duplicates:
            gaps.append(_SAME_TITLE.at(test.declaration.call))
        if package := test.declaration.api.package:
            gaps.append(INSTALLED_TEST.saying(package).at(test.declaration.call))
        if spec not in self._loading_gaps:
            self._loading_gaps = {spec: list(loading_gaps(spec, self.context.reader.loader))}
        gaps += [] if test.declaration.imported else self._loading_gaps[spec]
        return Translation(test, assertions, gaps, vitest_path=test.titles, layout_actions=actions)

    def render(
        self, spec: Spec, attempts: Sequence[Translation]
    ) -> list[tuple[OutputFile, Sequence[Translation]]]:
        source, folder = spec.module.source, self.profile.output_dir
        extension = source.path.rpartition(".")[2].removeprefix("m").removeprefix("c")
        path = f"{folder}/{spec_stem(source.path)}{self.suffix}.{self.extension(extension)}"
        edits = relocated(source, folder, self.context.reader.loader.resolver)
        self._require_as_import(edits, folder)
        _drop_only(spec, edits)
        staying = {attempt.test for attempt in attempts}
        body = cut(self.context.reader, spec, [test for test in spec.tests if test not in staying], edits)
        content = render(
            self.project,
            "dom_test.ts.j2",
            environment=self.environment,
            spec=source.path,
            glue=relative_specifier(path, self.glue_for(attempts)),
            body=body.strip("\n"),
        )
        return [(OutputFile(path, content, source.path, "dom"), attempts)]

    def extension(self, of_spec: str) -> str:
        return of_spec

    def _require_as_import(self, edits: Edits, folder: str) -> None:
        """vitest redirects and compiles what is imported, not what is required."""
        source, resolver = edits.source, self.context.reader.loader.resolver
        for statement in kids(source.root) if b"require(" in source.data else ():
            if required := requires_of(statement):
                specifier = moved_specifier(source.path, required[0].specifier, folder, resolver)
                lines = import_lines((specifier, item.exported, item.local, False) for item in required)
                edits.replace(span(statement), "\n".join(lines))

    def support_files(self) -> Sequence[OutputFile]:
        """A team's own glue builds on this file."""
        page = self.runtime_file("page/index.ts", "page", "export * from {};\nexport { default } from {};")
        return [page] if "dom" in self.project.config.glue else []

    def peers(self) -> Sequence[str]:
        listed = dependencies(self.project.root)
        is_bare = "playwright" in listed and "@playwright/test" not in listed
        return (*super().peers(), "playwright" if is_bare else "@playwright/test")

    def has_earlier_runtime(self) -> bool:
        thin = (
            self.project.root / each.path for each in self.support_files() if package.NAME in each.content
        )
        return any(is_generated(file) and package.NAME not in read_exactly(file) for file in thin)

    def why_tests_cannot_run(self) -> str:
        folder = package_dir(self.project.root, package.NAME)
        build = manifest(folder).get("build") if folder else None
        if self.has_earlier_runtime():
            lack = f"{self.profile.support_dir} contains an earlier copy of"
        elif not folder:
            lack = "the project lacks"
        elif build and build != package.manifest()["build"]:
            lack = "the project and this tool have different builds of"
        else:
            return ""
        return f"DOM tests cannot run yet, because {lack} {package.NAME}: run `migrate init --install`"

    def notices(self) -> Sequence[str]:
        listed = dependencies(self.project.root)
        missing = [
            name for name in self.peers() if name not in listed and not package_dir(self.project.root, name)
        ]
        advice = [f"DOM tests need {', '.join(missing)}: run `migrate init --install`"] if missing else []
        return [*filter(None, [self.why_tests_cannot_run()]), *advice]


def _drop_only(spec: Spec, edits: Edits) -> None:
    """A forgotten `.only` would skip the file's other tests."""
    for call in spec.declaring:
        target = callee(call)
        if target.type == "member_expression" and text(child(target, "property")) == "only":
            edits.replace((child(target, "object").end_byte, target.end_byte), "")
