"""`migrate rules test`: plans each case of a project's rule modules."""

from collections.abc import Iterator

from migrator.codemod.mapping.cases import Case
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom.modules import RuleModule
from migrator.codemod.planning.target_choice import choose
from migrator.codemod.profiles.base import Profile
from migrator.errors import InputError
from migrator.model import Plan, PlannedTest, Problem


def case_failures(profile: Profile, context: Context, module: RuleModule) -> Iterator[Problem]:
    for name, case in module.cases.items():
        try:
            failures = list(case.failures(_plan(profile, context, case)))
        except InputError as error:
            failures = [str(error)]
        yield from (Problem(module.path, 0, f"{name}: {failure}") for failure in failures)


def _plan(profile: Profile, context: Context, case: Case) -> Plan:
    context.reader.loader.unsaved = {case.path: case.before}
    spec = context.reader.read(case.path)
    node = next(backend for backend in profile.backends(context) if backend.target == "node")
    choices = [choose(spec, test, [node], "node", node) for test in spec.tests]
    moving = [choice.attempt for choice in choices if choice.backend]
    tests = (
        PlannedTest(case.path, test.title, test.line, choice.status, gaps=tuple(choice.attempt.gaps))
        for test, choice in zip(spec.tests, choices, strict=True)
    )
    return Plan(tuple(tests), tuple(file for file, _ in node.render(spec, moving)))
