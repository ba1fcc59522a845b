"""Plans one spec: each test's target and ledger, and the files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.planning.backend import PlannedApp, Translation
from migrator.codemod.planning.browser_check import BrowserCheck
from migrator.codemod.planning.dom.released import read_released
from migrator.codemod.planning.hand_ported import blocked_if_ported, find_ports
from migrator.codemod.planning.missing_tests import unseen_tests
from migrator.codemod.planning.node.backend import NodeBackend
from migrator.codemod.planning.outside_hosts import HostFinder
from migrator.codemod.planning.passwords import passwords_of
from migrator.codemod.planning.replaced_actions import own_actions, routine_actions
from migrator.codemod.planning.target_choice import Choice, choose, keep_groups_whole
from migrator.codemod.planning.target_settings import Targets
from migrator.codemod.planning.ui_only_differences import NodeForm, node_form, twin_gap
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.codemod.syntax.tree import text
from migrator.errors import InputError
from migrator.model import OutputFile, Plan, PlannedTest, Problem, Reason
from migrator.project.config import CONFIG_NAME

_OTHER_TARGET = Obstacle(
    "other-target",
    "rule",
    "`[targets]` sets the test to {}, which `--target` excludes",
    f"Run without `--target`, or change {CONFIG_NAME}.",
)


@dataclass(frozen=True)
class PlanOptions:
    target: str = "auto"
    exact: bool = False
    # The path and target of each test in a released file, by (spec, title, fingerprint).
    released: Mapping[tuple[str, str, str], tuple[str, str]] = field(default_factory=dict)
    # How many processes may plan a large batch; None for one per core.
    jobs: int | None = None


@dataclass(frozen=True)
class SpecPlan:
    plan: Plan
    # For each test that could migrate to the node target, whichever target it gets.
    forms: tuple[NodeForm, ...] = ()


@dataclass(frozen=True)
class _Demand:
    """The target that is requested for a test, and the reason if the target is not "auto"."""

    target: str
    reason: Reason
    # Whether the team chose the target for this test: in migrate.toml, or by pruning.
    is_fixed: bool = False
    released_in: str = ""


class SpecPlanner:
    def __init__(self, profile: PlannedApp, options: PlanOptions) -> None:
        self._profile, self._options = profile, options
        self.context = profile.context(exact=options.exact)
        self.backends = profile.backends(self.context)
        if not self.backends:
            raise InputError(
                "the config names no harness, so no test is rewritten; a web app's tests migrate in place",
                CONFIG_NAME,
            )
        self._has_dom = self.backends[-1].target == "dom"
        self._browser_check = self.backends[-1] if self._has_dom else BrowserCheck(self.context, profile)
        self._node = next((each for each in self.backends if isinstance(each, NodeBackend)), None)
        self.targets = Targets(profile.project, {(spec, title) for spec, title, _ in options.released})
        self._pruned = {spec for spec, _, _ in options.released}

    def plan(self, path: str, twins: Mapping[int, NodeForm]) -> SpecPlan:
        """`twins` maps a test's index to its twin, for each test that is known to have a twin."""
        try:
            return self._plan(self.context.reader.read(path), twins)
        except RecursionError:
            errors = [
                Problem(path, 0, "nested too deeply: the limit is about 1,000 levels of calls or blocks")
            ]
        except InputError as error:
            errors = [Problem(error.file or path, error.line, error.message)]
            if error.file not in ("", path):
                errors.append(Problem(path, 0, f"not read, because of the error in {error.file}"))
        finally:
            self._forget()
        return SpecPlan(Plan(errors=tuple(errors)))

    def node_forms(self, path: str, *, is_released: bool) -> list[NodeForm]:
        """For a file outside this run, whose errors this run does not report."""
        try:
            reader = self.context.reader
            spec = read_released(reader, path) if is_released else reader.read(path)
            tried = (self._on_node(spec, index, may_stop=True)[1] for index in range(len(spec.tests)))
            return [form for form in tried if form]
        except (RecursionError, InputError):
            return []
        finally:
            self._forget()

    def _forget(self) -> None:
        for backend in self.backends:
            backend.forget()

    def _plan(self, spec: Spec, twins: Mapping[int, NodeForm]) -> SpecPlan:
        path = spec.module.path
        demands = {test: self._demand(test) for test in spec.tests}
        chosen = [self._choose(spec, i, demands[test], twins.get(i)) for i, test in enumerate(spec.tests)]
        node_only = {test for test, each in demands.items() if each.is_fixed and each.target == "node"}
        outputs = {test: each.released_in for test, each in demands.items() if each.released_in}
        movable = [c.attempt.test for c, _ in chosen if c.backend and c.attempt.test not in outputs]
        ports = find_ports(self.backends, spec, movable)
        choices = keep_groups_whole(
            spec, [blocked_if_ported(choice, ports) for choice, _ in chosen], node_only
        )
        # A test that joined a group on the DOM target has a new choice, so check the ports again.
        choices = [blocked_if_ported(choice, ports) for choice in choices]
        files: list[OutputFile] = []
        for backend in self.backends:
            moving = [c.attempt for c in choices if c.backend is backend and c.attempt.test not in outputs]
            for file, attempts in backend.render(spec, moving) if moving else ():
                files.append(file)
                outputs.update((attempt.test, file.path) for attempt in attempts)
        listed = [choice for choice in choices if not choice.attempt.test.is_filtered_out]
        notices = [*self.targets.without_test(spec), *(port.notice for port in ports)]
        if left_out := len(choices) - len(listed):
            notices.append(f"{path}: Playwright's config excludes {left_out} of its tests from migration.")
        on_node = (each.attempt.test for each in listed if each.backend and each.backend is self._node)
        hosts = HostFinder()
        entries = [
            hosts.added_to(self._entry(choice, outputs.get(choice.attempt.test)), choice.attempt.test)
            for choice in listed
        ]
        plan = Plan(
            tuple(entries),
            tuple(files),
            tuple(unseen_tests(spec, was_pruned=path in self._pruned)),
            (*notices, *hosts.notices),
            routine_actions=routine_actions(on_node, self._profile.routine_calls),
        )
        return SpecPlan(plan, tuple(form for _, form in chosen if form))

    def _demand(self, test: SourceTest) -> _Demand:
        path, released, setting = test.spec.path, self._options.released, self.targets.of(test)
        file, target = released.get((path, test.title, test.fingerprint), ("", "")) if released else ("", "")
        if setting and setting.target != target:
            reason = Reason("configured", CONFIG_NAME, setting.line, "`[targets]` sets the test's target")
            return _Demand(setting.target, reason, is_fixed=True)
        if file:
            reason = Reason("released", file, 0, "prune has released the test on this target")
            return _Demand(target, reason, is_fixed=True, released_in=file)
        return _Demand(self._options.target, Reason("option", path, test.line, "`--target dom` was given"))

    def _choose(
        self, spec: Spec, index: int, demand: _Demand, twin: NodeForm | None
    ) -> tuple[Choice, NodeForm | None]:
        test, wanted = spec.tests[index], self._options.target
        attempt, form = None, None
        # Even a test that is set to the DOM target may be another test's twin.
        if wanted != "dom" or demand.released_in:
            attempt, form = self._on_node(spec, index, may_stop=self._has_dom and demand.target != "node")
        if wanted not in ("auto", demand.target) and not (demand.released_in or test.is_skipped):
            gap = _OTHER_TARGET.saying(f'"{demand.target}"').at(test.declaration.call)
            return Choice(Translation(test, gaps=[gap])), form
        if attempt and twin:
            attempt.gaps.append(twin_gap(test, twin, blocking=not demand.is_fixed))
        choice = choose(spec, test, self.backends, demand.target, self._browser_check, attempt)
        if demand.target == "dom" and self._node:
            choice = replace(choice, reason=demand.reason)
        return choice, form

    def _on_node(
        self, spec: Spec, index: int, *, may_stop: bool
    ) -> tuple[Translation | None, NodeForm | None]:
        """`may_stop`: stop at the test's first gap, since the other gaps would not be reported."""
        test = spec.tests[index]
        if not self._node or test.is_skipped:
            return None, None
        self.context.falls_back_to_dom = may_stop
        attempt = self._node.attempt(spec, test)
        has_form = attempt.is_viable and attempt.draft
        return attempt, node_form(self._node, test, index, attempt.draft) if has_form else None

    def _entry(self, choice: Choice, output: str | None) -> PlannedTest:
        attempt, test, backend = choice.attempt, choice.attempt.test, choice.backend
        # A workaround matters only to a test that migrates.
        gaps = [gap for gap in dict.fromkeys(attempt.gaps) if backend or gap.blocking or gap.kind == "spec"]
        is_on_node = backend is not None and backend is self._node
        return PlannedTest(
            spec=test.spec.path,
            title=test.title,
            line=test.line,
            status=choice.status,
            target=backend.target if backend else None,
            output=output if backend else None,
            assertions=tuple(attempt.assertions),
            layout_actions=attempt.layout_actions if backend else (),
            replaced_actions=own_actions(test, self._profile.routine_calls) if is_on_node else (),
            dom_reason=choice.reason if backend else None,
            gaps=tuple(gaps),
            vitest_path=attempt.vitest_path if backend else (),
            baselines=tuple(attempt.baselines),
            source=test.spec.source.indent_at(test.declaration.anchor.start_byte)
            + text(test.declaration.anchor),
            end_line=test.declaration.anchor.end_point[0] + 1,
            fingerprint=test.fingerprint if backend else "",
            passwords=passwords_of(test),
        )
