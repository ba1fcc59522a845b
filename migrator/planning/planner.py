"""From specs to a plan. Pure: it reads the checkout and writes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from migrator.errors import InputError
from migrator.model import OutputFile, Plan, PlannedTest, Problem
from migrator.planning.absent import unseen_tests
from migrator.planning.backend import Attempt, Backend, PlannedApp
from migrator.planning.choice import Choice, choose, keep_groups_whole
from migrator.planning.declarations import imported_once
from migrator.planning.no_harness import NoHarness
from migrator.planning.parallel import plan_in_parts
from migrator.planning.support import copy_for
from migrator.readers.specs import SourceTest, Spec
from migrator.rules.custom.loading import custom_rules
from migrator.syntax.tree import text


@dataclass(frozen=True)
class PlanOptions:
    target: str = "auto"
    exact: bool = False
    # Tests that a released file already holds, by (spec, title, fingerprint): its path and target.
    held: Mapping[tuple[str, str, str], tuple[str, str]] = field(default_factory=dict)
    # How many processes may plan a large batch; None for one per core.
    jobs: int | None = None


def plan(profile: PlannedApp, specs: Sequence[str], options: PlanOptions | None = None) -> Plan:
    options = options or PlanOptions()
    planned = plan_in_parts(partial(_plan, profile, options), specs, options.jobs)
    return replace(planned, tests=imported_once(planned.tests))


def _plan(profile: PlannedApp, options: PlanOptions, specs: Sequence[str]) -> Plan:
    planner = _Planner(profile, options)
    errors = planner.errors
    for path in specs:
        try:
            planner.add(planner.context.reader.read(path))
        except RecursionError:
            errors[
                Problem(path, 0, "nested too deeply: the limit is about 1,000 levels of calls or blocks")
            ] = None
        except InputError as error:
            errors[Problem(error.file or path, error.line, error.message)] = None
            if error.file not in ("", path):
                errors[Problem(path, 0, f"not read, because of the error in {error.file}")] = None
    used = [backend for backend in planner.backends if backend in planner.used]
    support = _support(profile, planner.backends, used) if used else ()
    notices = [notice for backend in used for notice in backend.notices()]
    own = custom_rules(planner.context)
    files = (*planner.files, *support)
    return Plan(
        tuple(planner.tests), files, (*own.errors, *errors), (*planner.notices, *own.notices, *notices)
    )


def support_in_use(profile: PlannedApp) -> Plan:
    """The support code that the project already has, as this version writes it."""
    return Plan(files=_support(profile, profile.backends(profile.context()), ()))


def _support(
    profile: PlannedApp, backends: Sequence[Backend], used: Sequence[Backend]
) -> tuple[OutputFile, ...]:
    """Also that of tests outside this run, since all share one runtime."""
    files: list[OutputFile] = []
    for backend in backends:
        own = backend.support_files()
        files += own if backend in used or any(profile.project.has(file.path) for file in own) else ()
    return (*files, *copy_for(profile.support_dir, files))


class _Planner:
    def __init__(self, profile: PlannedApp, options: PlanOptions) -> None:
        self.options = options
        self.context = profile.context(exact=options.exact)
        self.backends = profile.backends(self.context) or [NoHarness(self.context, profile)]
        has_dom = self.backends[-1].target == "dom"
        self.judge = (
            self.backends[-1] if has_dom else NoHarness(self.context, profile, follows_fixtures=False)
        )
        self.context.falls_back_to_dom = has_dom and options.target == "auto"
        self.used: set[Backend] = set()
        self.tests: list[PlannedTest] = []
        self.files: list[OutputFile] = []
        self.errors: dict[Problem, None] = {}
        self.notices: list[str] = []
        self._pruned = {spec for spec, _, _ in options.held}

    def add(self, spec: Spec) -> None:
        path = spec.module.path
        self.errors |= dict.fromkeys(unseen_tests(spec, was_pruned=path in self._pruned))
        if left_out := sum(test.is_filtered_out for test in spec.tests):
            self.notices.append(
                f"{path}: `grep` or `grepInvert` leaves out {left_out} of its tests; they stay."
            )
        held = {test: place for test in spec.tests if (place := self._held(test))}
        choices = [
            choose(
                spec, test, self.backends, held[test][1] if test in held else self.options.target, self.judge
            )
            for test in spec.tests
        ]
        choices = keep_groups_whole(spec, choices)
        outputs: dict[Attempt, str] = {}
        files = []
        for backend in self.backends:
            moving = [
                each.attempt for each in choices if each.backend is backend and each.attempt.test not in held
            ]
            for file, attempts in backend.render(spec, moving) if moving else ():
                files.append(file)
                outputs.update(dict.fromkeys(attempts, file.path))
        self.files += files
        for backend in self.backends:
            backend.forget()
        self.used.update(choice.backend for choice in choices if choice.backend)
        for choice in choices:
            test = choice.attempt.test
            if not test.is_filtered_out:
                output = held[test][0] if test in held else outputs.get(choice.attempt)
                self.tests.append(_entry(choice, output))

    def _held(self, test: SourceTest) -> tuple[str, str] | None:
        return (
            self.options.held.get((test.spec.path, test.title, test.fingerprint))
            if self.options.held
            else None
        )


def _entry(choice: Choice, output: str | None) -> PlannedTest:
    attempt, test, backend = choice.attempt, choice.attempt.test, choice.backend
    # A workaround matters only to a test that moves.
    gaps = [gap for gap in dict.fromkeys(attempt.gaps) if backend or gap.blocking or gap.kind == "spec"]
    return PlannedTest(
        spec=test.spec.path,
        title=test.title,
        line=test.line,
        status=choice.status,
        target=backend.target if backend else None,
        output=output if backend else None,
        assertions=tuple(attempt.assertions),
        layout_actions=attempt.layout_actions if backend else (),
        gaps=tuple(gaps),
        vitest_path=attempt.vitest_path if backend else (),
        baselines=tuple(attempt.baselines),
        source=test.spec.source.indent_at(test.declaration.anchor.start_byte) + text(test.declaration.anchor),
        end_line=test.declaration.anchor.end_point[0] + 1,
        fingerprint=test.fingerprint if backend else "",
    )
