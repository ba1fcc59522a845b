"""From specs to a plan. Pure: it reads the checkout and writes nothing."""

from collections.abc import Sequence
from functools import partial

from migrator.codemod.mapping.custom.loading import custom_rules
from migrator.codemod.planning.backend import Backend, PlannedApp
from migrator.codemod.planning.declaration_gaps import imported_once
from migrator.codemod.planning.parallel import plan_in_parts
from migrator.codemod.planning.spec_planner import PlanOptions, SpecPlan, SpecPlanner
from migrator.codemod.planning.ui_only_differences import Twins
from migrator.model import OutputFile, Plan


def plan(profile: PlannedApp, specs: Sequence[str], options: PlanOptions | None = None) -> Plan:
    options = options or PlanOptions()
    planner = SpecPlanner(profile, options)
    parts = plan_in_parts(partial(_each, planner), partial(_each_anew, profile, options), specs, options.jobs)
    planned = {path: each for part in parts for path, each in part.items()}
    planned |= _with_twins(planner, planned, options)
    plans = [each.plan for each in planned.values()]
    tests = [test for each in plans for test in each.tests]
    targets = {test.target for test in tests}
    used = [backend for backend in planner.backends if backend.target in targets]
    current = [backend for backend in planner.backends if used and not backend.has_earlier_runtime()]
    support = _support(profile, current, used)
    own = custom_rules(planner.context)
    notices = (
        *(notice for each in plans for notice in each.notices),
        *planner.targets.without_spec(planned),
        *own.notices,
        *(notice for backend in used for notice in backend.notices()),
    )
    return Plan(
        imported_once(tests),
        (*(file for each in plans for file in each.files), *support),
        tuple(dict.fromkeys((*own.errors, *(error for each in plans for error in each.errors)))),
        notices,
        routine_actions=tuple(sorted({action for each in plans for action in each.routine_actions})),
    )


def _each(planner: SpecPlanner, specs: Sequence[str]) -> dict[str, SpecPlan]:
    return {path: planner.plan(path, {}) for path in specs}


def _each_anew(profile: PlannedApp, options: PlanOptions, specs: Sequence[str]) -> dict[str, SpecPlan]:
    return _each(SpecPlanner(profile, options), specs)


def _with_twins(
    planner: SpecPlanner, planned: dict[str, SpecPlan], options: PlanOptions
) -> dict[str, SpecPlan]:
    """New plans for the specs that turn out to contain a twin."""
    search = Twins(planner.context.project)
    forms = [form for each in planned.values() for form in each.forms]
    released = {path for path, target in options.released.values() if target == "dom"}
    others = [
        form
        for path in search.files_to_search(forms, planned, released)
        for form in planner.node_forms(path, is_released=path in released)
    ]
    found = search.among([*forms, *others])
    return {path: planner.plan(path, twins) for path, twins in found.items() if path in planned}


def support_in_use(profile: PlannedApp) -> Plan:
    """The support code that the project already has, as this version writes it."""
    return Plan(files=_support(profile, profile.backends(profile.context()), ()))


def _support(
    profile: PlannedApp, backends: Sequence[Backend], used: Sequence[Backend]
) -> tuple[OutputFile, ...]:
    """Includes the support code of tests outside this run, since all tests share these files."""
    files: list[OutputFile] = []
    for backend in backends:
        own = backend.support_files()
        files += own if backend in used or any(profile.project.has(file.path) for file in own) else ()
    return tuple(files)
