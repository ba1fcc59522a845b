"""Which tests may be removed from Playwright, and why the other migrated tests may not."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.codemod.output.inventory import Inventory, snapshot_of
from migrator.codemod.pipeline import migrate as pipeline
from migrator.codemod.profiles import profile_for
from migrator.codemod.vitest import cached_verdicts
from migrator.model import Assertion, Plan, PlannedTest
from migrator.project.checkout import Project
from migrator.wording import grouped, place

# Every set of options that gives different files. `--target node` gives the same node files as auto.
_WAYS = (
    pipeline.Options(format=False),
    pipeline.Options(format=False, target="dom"),
    pipeline.Options(format=False, exact=True),
    pipeline.Options(format=False, target="dom", exact=True),
)


@dataclass(frozen=True)
class Choices:
    accept_projected: bool = False
    accept_unproven: bool = False
    # Playwright projects whose run of a test may be lost, although their options differ.
    dropped_projects: tuple[str, ...] = ()
    format: bool = True


def plan_as_migrated(project: Project, specs: Sequence[str], inventory: Inventory) -> Plan:
    """Each spec's plan under the options that give its files on disk, with the current verifications."""
    written = grouped(inventory.managed(), lambda item: item[1].stamp.spec)
    first = pipeline.prepare_specs(project, specs, _WAYS[0], inventory)
    tests = grouped(first.tests, lambda test: test.spec)
    files = grouped(first.files, lambda file: file.spec)

    def current(spec: str, plan: Plan) -> int:
        unchanged = {file.path for file in plan.files if file.action == "unchanged"}
        return sum(path in unchanged for path, _ in written[spec])

    best = {spec: current(spec, first) for spec in specs if spec in written}
    for options in _WAYS[1:]:
        if not (open_specs := [spec for spec, count in best.items() if count < len(written[spec])]):
            break
        plan = pipeline.prepare_specs(project, open_specs, options, inventory)
        for spec in open_specs:
            if (count := current(spec, plan)) > best[spec]:
                best[spec] = count
                tests[spec] = [test for test in plan.tests if test.spec == spec]
                files[spec] = [file for file in plan.files if file.spec == spec]
    all_tests = tuple(test for group in tests.values() for test in group)
    all_files = tuple(file for group in files.values() for file in group)
    return cached_verdicts.current(
        profile_for(project), replace(first, tests=all_tests, files=all_files, notices=())
    )


def reasons_to_keep(
    plan: Plan, inventory: Inventory, ignored: Collection[str], choices: Choices, require_proof: bool
) -> Iterator[tuple[PlannedTest, str]]:
    """Each migrated test, with the reason to keep its original; empty if that may be removed."""
    actions = {file.path: file.action for file in plan.files}
    for test in plan.tests:
        if test.status != "migrated":
            continue
        output = inventory.files.get(test.output or "")
        if output is None:
            reason = "not migrated yet; run `migrate --verify`"
        elif output.edited:
            reason = f"{test.output} was edited, so it may no longer check what the spec does"
        elif actions.get(test.output or "") != "unchanged":
            reason = f"{test.output} is out of date; run `migrate --verify`"
        elif test.verify is None:
            reason = "no current verification; run `migrate --verify`"
        elif test.verify.state != "verified":
            reason = f"the verification ended as {test.verify.state}"
        elif test.verify.proof == "none" and require_proof and not choices.accept_unproven:
            reason = "no proof, only two passes; verify where Playwright runs, or pass --accept-unproven"
        elif test.output in ignored:
            reason = f"git ignores {test.output}, so a commit would contain the test in neither suite"
        elif (snapshot := snapshot_of(test.output or "")) in ignored:
            reason = f"git ignores {snapshot}, so a commit would contain no snapshot to compare with"
        elif not choices.accept_projected and any(map(_needs_consent, test.assertions)):
            reason = "projected assertions check less than the originals; --accept-projected accepts that"
        else:
            reason = ""
        yield test, reason


def _needs_consent(assertion: Assertion) -> bool:
    return assertion.fidelity != "exact" and not assertion.prescribed


def prescribed_narrowings(removed: Sequence[PlannedTest]) -> Iterator[str]:
    """A notice for each prescribed projection in the pruned tests, since these need no consent."""
    narrowed = (each for test in removed for each in test.assertions if each.prescribed)
    for note, assertions in grouped(narrowed, lambda assertion: assertion.note).items():
        places = ", ".join(dict.fromkeys(place(each.file, each.line) for each in assertions))
        yield f"Projected, as Dyad's rules for chat-flow tests require: {note} ({places})."
