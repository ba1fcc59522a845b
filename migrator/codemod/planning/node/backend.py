"""The base class of node backends. A profile's subclass adds its rules, its state and its file shell."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from migrator.codemod.imports.resolver import relative_specifier
from migrator.codemod.mapping import obstacles
from migrator.codemod.mapping.api import UNMASKED_HINT, Outcome, Site, Snapshot
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.registry import Registry, known_checks
from migrator.codemod.planning.backend import Backend, PlannedApp, Translation, spec_stem
from migrator.codemod.planning.class_fields import ClassFields
from migrator.codemod.planning.import_paths import flatten_namespaces, relocated
from migrator.codemod.planning.node.comments import closing_comments, opening_comments
from migrator.codemod.planning.node.draft import Draft, make_draft
from migrator.codemod.planning.node.implicit_setup import only_provides
from migrator.codemod.planning.node.renaming import RenamedSource
from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.planning.node.strict_matchers import matchers_in
from migrator.codemod.planning.node.time_limit import configured_limit
from migrator.codemod.planning.node.used_declarations import RESERVED, Carried, Wanted
from migrator.codemod.planning.order_dependencies import tied
from migrator.codemod.planning.rendering import render
from migrator.codemod.planning.replaced_checks import Accounts
from migrator.codemod.planning.support import helper_files, helper_sources
from migrator.codemod.reader.fixtures import FixtureRun
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Module, all_calls
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.literals import literal
from migrator.codemod.syntax.names import import_lines
from migrator.codemod.syntax.tree import Source, text
from migrator.codemod.syntax.tree_shaking import exports
from migrator.codemod.syntax.unused import without_unused_locals
from migrator.model import Baseline, Gap, OutputFile

_DECLARING = ("identifier", "shorthand_property_identifier_pattern")


@dataclass(frozen=True)
class Shell:
    """The code around one test: its variables, and the statements that start and stop its harness."""

    variables: str
    setup: str
    teardown: str


class NodeBackend(Backend):
    target = "node"
    template = "node_test.ts.j2"
    suffix = ".integration.test"
    # Tests import their helpers from this file, which exports everything in these folders of runtime/src.
    helper_index = "steps.ts"
    helper_folders: tuple[str, ...] = ("vitest/node",)
    # Names that the preamble declares.
    preamble_names: frozenset[str] = frozenset()

    def __init__(self, context: Context, profile: PlannedApp) -> None:
        super().__init__(context, profile)
        self.accounts = Accounts(self.project.config.accounts_for, self.runs_on_harness)
        self._fields = ClassFields(context, profile.output_dir, runs_page_objects=False)
        self._relocations: dict[Module, Edits] = {}
        self._tied: dict[Spec, list[tuple[str, Set[SourceTest]]]] = {}
        self._taken_names: dict[tuple[Module, str], bool] = {}

    def forget(self) -> None:
        self._relocations.clear()
        self._taken_names.clear()
        self._tied.clear()

    @property
    @abstractmethod
    def registry(self) -> Registry: ...

    @abstractmethod
    def preamble(self, first: Draft) -> str:
        """What a file begins with. Its tests have equal `process_key`s."""

    @abstractmethod
    def shell(self, draft: Draft) -> Shell: ...

    def hoisted(self, first: Draft) -> str:
        """Code that must run before the file's imports."""
        return ""

    def starting_states(self, test: SourceTest) -> Sequence[Any]:
        """The state that rules first see. Later states are tried if a line would need two rewrites."""
        return [None]

    def review(self, site: Site, outcome: Outcome) -> Outcome:
        """Lets the profile change or reject each rule's result."""
        return outcome

    def finish(self, rewriter: Rewriter) -> Iterable[Gap]:
        """Gaps of the test as a whole, once every call is rewritten."""
        return ()

    def stands_in_for(self, run: FixtureRun, test: SourceTest) -> bool:
        """Whether the harness's set-up takes the place of this fixture."""
        return False

    def runs_on_harness(self, module: Module) -> bool:
        """Whether a module is the app's own code, which page objects and the harness both call."""
        return False

    def process_key(self, draft: Draft) -> Hashable:
        """Tests share a file, and so a process, only when this is equal."""
        return None

    def attempt(self, spec: Spec, test: SourceTest) -> Translation:
        for state in self.starting_states(test):
            attempt = self._attempt(spec, test, state)
            if not any(gap.code == obstacles.CONFLICT.code for gap in attempt.gaps):
                break
        return attempt

    def _attempt(self, spec: Spec, test: SourceTest, state: Any) -> Translation:
        rewriter = Rewriter(
            self.context,
            test,
            self.registry,
            state,
            new_edits=self._new_edits,
            free_name=lambda wanted: self._free_name(wanted, test),
            review=self.review,
            accounts=self.accounts,
        )
        rewriter.visit(test.calls)
        if not rewriter.is_left_to_dom:
            rewriter.gaps[:0] = self._surroundings(spec, test)
        rewriter.gaps += self.ignored_settings(test)
        attempt = Translation(test, gaps=rewriter.gaps)
        if attempt.is_viable:
            rewriter.gaps += (*self.finish(rewriter), *self._fields.gaps(test.spec.path))
            if rewriter.reads_back and not rewriter.has_real_check:
                rewriter.gaps.append(obstacles.READS_BACK.at(test.declaration.call))
        key = ""
        if attempt.is_viable and test.parts:
            draft = attempt.draft = make_draft(spec, rewriter, self.profile.output_dir, self.preamble_names)
            attempt.vitest_path = (draft.describe, draft.title)
            key = " > ".join(attempt.vitest_path)
        attempt.assertions = list(rewriter.ledger.values())
        attempt.baselines = list(_baselines(rewriter.snapshots, key))
        return attempt

    def _new_edits(self, module: Module) -> Edits:
        if module not in self._relocations:
            loader = self.context.reader.loader
            source = RenamedSource(module.source, (RESERVED | self.preamble_names) - {"expect"})
            self._relocations[module] = relocated(source, self.profile.output_dir, loader.resolver)
            flatten_namespaces(module, self._relocations[module], loader)
        return self._relocations[module].copy()

    def _free_name(self, wanted: str, test: SourceTest) -> str:
        """`wanted`, or a variant of it where the preamble, the spec or one of its helpers has that name."""
        if wanted == "harness" and wanted in self.preamble_names:
            return wanted
        modules = _modules_of(test)
        while wanted in self.preamble_names or any(self._uses_name(module, wanted) for module in modules):
            wanted += "_"
        return wanted

    def _uses_name(self, module: Module, name: str) -> bool:
        if (module, name) not in self._taken_names:
            uses = module.source.find_text(name)
            self._taken_names[module, name] = any(
                use.type in _DECLARING and text(use) == name for use in uses
            )
        return self._taken_names[module, name]

    def _surroundings(self, spec: Spec, test: SourceTest) -> Iterator[Gap]:
        at = test.declaration.call
        if any(suite.is_serial for suite in test.suites):
            yield obstacles.SERIAL.at(at)
        if spec not in self._tied:
            self._tied[spec] = list(tied(spec, by_declaration=False))
        yield from (
            obstacles.SHARED_STATE.saying(name).at(at) for name, tests in self._tied[spec] if test in tests
        )
        for run in test.fixtures.values():
            if run.fixture is None:
                continue
            if self.stands_in_for(run, test):
                known = {each for family in self.profile.rule_families for each in known_checks(family)}
                yield from self.accounts.of_fixture(run, known)
            # Plain data becomes a constant. Anything that a fixture does would be left undone.
            elif run.calls or not only_provides(run) or (is_handle(run.value) and run.fixture.shadowed):
                yield obstacles.CUSTOM_FIXTURE.saying(run.name).in_module(
                    run.fixture.module, run.fixture.node
                )

    def render(
        self, spec: Spec, attempts: Sequence[Translation]
    ) -> list[tuple[OutputFile, Sequence[Translation]]]:
        groups: dict[Hashable, list[tuple[list[Translation], dict[str, object]]]] = {}
        for attempt in attempts:
            own = _file_level_names(attempt.draft)
            files = groups.setdefault(self.process_key(attempt.draft), [])
            fitting = (
                file for file in files if all(file[1].get(name, own[name]) == own[name] for name in own)
            )
            if (file := next(fitting, None)) is None:
                files.append(file := ([], {}))
            file[0].append(attempt)
            file[1].update(own)
        members = [group for files in groups.values() for group, _ in files]
        return [(self._file(spec, group, number), group) for number, group in enumerate(members, 1)]

    def _file(self, spec: Spec, attempts: Sequence[Translation], number: int) -> OutputFile:
        source = spec.module.path
        name = spec_stem(source) + (f"_{number}" if number > 1 else "")
        path = f"{self.profile.output_dir}/{name}{self.suffix}.ts"
        drafts: list[Draft] = [attempt.draft for attempt in attempts]
        shells = [self.shell(draft) for draft in drafts]
        shared = _in_order(
            {carried.code: carried for draft in drafts for carried in draft.needs.shared}.values()
        )
        strict = self._strict_matchers(attempts, shells, shared)
        support = self.specifier(path, f"{self.profile.support_dir}/{self.helper_index}")
        imports = [wanted for draft in drafts for wanted in draft.needs.imports.values()]
        imports += [
            Wanted(support, exported, local, self._helpers[exported])
            for draft in drafts
            for exported, local in sorted(draft.names.items())
            if exported in self._helpers and local in draft.needs.unbound
        ]
        imports += [Wanted(support, exported, local) for exported, local in strict.items()]
        # A hook that only set the app up is now empty, and is not written.
        written = {kind for draft in drafts for kind, bodies in draft.bodies.items() if any(bodies)}
        hooks = written & {"beforeEach", "afterEach"}
        imports += [Wanted("vitest", kind, kind) for kind in sorted(hooks - self.preamble_names)]
        loads = dict.fromkeys(specifier for draft in drafts for specifier in draft.needs.loads)
        closing = {node.start_byte: text(node) for each in attempts for node in closing_comments(each.test)}
        content = render(
            self.project,
            self.template,
            spec=source,
            imports=[*(f"import {literal(each)};" for each in loads), *import_lines(imports)],
            shared=[*_installing(strict), *shared],
            hook_timeout=configured_limit(self.context.playwright),
            remarks=opening_comments(spec.module.source),
            hoisted=self.hoisted(drafts[0]),
            preamble=self.preamble(drafts[0]),
            tests=[
                vars(draft)
                | vars(shell)
                | {"local": _in_order(draft.needs.local), "context": draft.names.get("context")}
                for draft, shell in zip(drafts, shells, strict=True)
            ],
        )
        content += "".join(f"\n{closing[start]}" for start in sorted(closing)) + "\n" * bool(closing)
        return OutputFile(path, without_unused_locals(content, path), source, "node")

    def _strict_matchers(
        self, attempts: Sequence[Translation], shells: Sequence[Shell], shared: Sequence[str]
    ) -> dict[str, str]:
        """Local names for the function that installs a file's strict matchers, and for each matcher."""
        drafts: list[Draft] = [attempt.draft for attempt in attempts]
        pieces = [self.preamble(drafts[0]), *shared]
        for draft, shell in zip(drafts, shells, strict=True):
            pieces += (shell.setup, shell.teardown, *_in_order(draft.needs.local))
            pieces += (body for bodies in draft.bodies.values() for body in bodies)
        matchers = matchers_in("\n;".join(pieces))
        names = (
            ["matchLikePlaywright"] if matchers is None else ["matchStrictly", *matchers] if matchers else []
        )
        return {name: max((self._free_name(name, each.test) for each in attempts), key=len) for name in names}

    def helper_sources(self) -> dict[str, str]:
        """Each helper module's text, by its name in the support folder."""
        return helper_sources(*self.helper_folders)

    def support_files(self) -> Sequence[OutputFile]:
        return helper_files(f"{self.profile.support_dir}/{self.helper_index}", self.helper_sources())

    def specifier(self, importer: str, file: str) -> str:
        """The specifier with which generated code imports a project file."""
        return relative_specifier(importer, file)

    @cached_property
    def _helpers(self) -> dict[str, bool]:
        """The names that tests may import, and whether each is a type."""
        return exports(Source(self.helper_index, self.support_files()[0].content))


def _installing(strict: dict[str, str]) -> list[str]:
    if not strict:
        return []
    (_, function), *matchers = strict.items()
    listed = ", ".join(name if name == local else f"{name}: {local}" for name, local in matchers)
    return [f"{function}({listed and f'{{ {listed} }}'});"]


def _baselines(snapshots: Sequence[Snapshot], test_name: str) -> Iterator[Baseline]:
    """vitest numbers the snapshots of each hint separately."""
    masked = 0
    for index, snapshot in enumerate(snapshots, 1):
        masked += snapshot.is_masked
        key = f"{test_name} > {UNMASKED_HINT} {masked}" if snapshot.is_masked else f"{test_name} {index}"
        yield Baseline(snapshot.path, key if test_name else "", snapshot.comparison)


@lru_cache(maxsize=1)
def _modules_of(test: SourceTest) -> set[Module]:
    """The modules whose code may be copied into the test's file."""
    calls = all_calls([call for call in test.calls if not call.is_method])
    functions = (
        *(call.function for call in calls if call.function and not call.is_method),
        *(part.function for part in test.parts),
    )
    return {test.spec, *(function.scope.module for function in functions)}


def _file_level_names(draft: Draft) -> dict[str, object]:
    meanings: dict[str, object] = dict(draft.needs.imports)
    return meanings | {name: carried.code for carried in draft.needs.shared for name in carried.names}


def _in_order(carried: Iterable[Carried]) -> list[str]:
    return [each.code for each in sorted(carried, key=lambda each: each.order)]
