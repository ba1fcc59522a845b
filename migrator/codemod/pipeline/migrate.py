"""`migrate PATH...` from end to end: find, plan, reconcile, write, verify."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from migrator.codemod import planning
from migrator.codemod.output.harness_digest import fingerprint_harness, harness_changes
from migrator.codemod.output.inventory import Inventory
from migrator.codemod.output.reconcile import Reconciler
from migrator.codemod.output.writer import WriteError, Writer
from migrator.codemod.pipeline.changed import reached_since
from migrator.codemod.pipeline.completeness import compared
from migrator.codemod.pipeline.excluded import without_excluded
from migrator.codemod.planning.support import HelperFile
from migrator.codemod.profiles import profile_for
from migrator.codemod.reader.spec_paths import Found, find_specs
from migrator.codemod.vitest.session import lister_for, verify
from migrator.model import OutputFile, Plan, PlannedTest, Verification
from migrator.playwright.listing import Lister
from migrator.playwright.options import VerifyOptions
from migrator.project.checkout import Project


@dataclass(frozen=True, slots=True)
class Options:
    target: Literal["auto", "node", "dom"] = "auto"
    exact: bool = False
    force: bool = False
    # Part I of N.
    shard: tuple[int, int] = (1, 1)
    # Whether to run the project's formatter.
    format: bool = True
    # Processes that plan a large batch; None for one per core.
    jobs: int | None = None
    # A git ref: only the specs that the changes since that ref can affect.
    changed: str | None = None
    # Whether verifying also asks Playwright for the tests that we did not find.
    compare_lists: bool = True


DEFAULTS = Options()


def plan_only(project: Project, paths: Sequence[str | Path], options: Options = DEFAULTS) -> Plan:
    """Each test's status and gaps, for commands that need no files."""
    inventory = read_inventory(project)
    found = _of_shard(select(project, paths, inventory, options.changed), options.shard)
    return _with_findings(replace(_plan(project, found.specs, options, inventory), files=()), found)


def prepare(project: Project, paths: Sequence[str | Path], options: Options = DEFAULTS) -> Plan:
    """What a run would do: each file with its final path, text and action. Writes nothing."""
    return _prepare(project, paths, options)[0]


def _prepare(project: Project, paths: Sequence[str | Path], options: Options) -> tuple[Plan, Found]:
    inventory = read_inventory(project)
    every = select(project, paths, inventory, options.changed)
    found = _of_shard(every, options.shard)
    others = sorted(set(every.specs) - set(found.specs))
    return _with_findings(prepare_specs(project, found.specs, options, inventory, others), found), found


def prepare_specs(
    project: Project, specs: Sequence[str], options: Options, inventory: Inventory, others: Sequence[str] = ()
) -> Plan:
    """`prepare` for specs that are already found. `others` are the specs of the other shards."""
    plan = _plan(project, specs, options, inventory)
    # Each shard writes the helpers of all shards, so that the shards' files can be combined.
    shares_helpers = others and any(isinstance(file, HelperFile) for file in plan.files)
    elsewhere = _plan(project, others, options, inventory).files if shares_helpers else ()
    reconciler = Reconciler(project, inventory, options.target, options.force, options.format)
    return reconciler.reconcile(plan, specs, elsewhere=elsewhere)


def run(
    project: Project,
    paths: Sequence[str | Path],
    options: Options = DEFAULTS,
    verify: VerifyOptions | None = None,
) -> Plan:
    """Migrate, and verify if asked, with other runs locked out."""
    with Writer(project).locked() as writer:
        plan, found = _prepare(project, paths, options)
        plan = write(writer, plan)
        if verify is None:
            return plan
        lister = lister_for(profile_for(project), verify)
        if options.compare_lists:
            plan = compared(project, lister, plan, paths, found.specs, with_unfound=options.shard[0] == 1)
        return _verify(project, plan, verify, lister)


def read_inventory(project: Project) -> Inventory:
    profile = profile_for(project)
    return Inventory.read(project.root, profile.output_dir)


def select(
    project: Project, paths: Sequence[str | Path], inventory: Inventory, changed: str | None = None
) -> Found:
    """A path that prune deleted is not an error, so that scripts that name it keep working."""
    found = find_specs(project, paths)
    if changed is not None:
        found = reached_since(project, changed, found, inventory)
    released = [f"{file.stamp.spec}/" for _, file in inventory.released()]
    pruned = [
        error
        for error in found.errors
        if any(spec.startswith(f"{error.file}/") for spec in released) and not project.has(error.file)
    ]
    errors = tuple(error for error in found.errors if error not in pruned)
    notices = (f"{error.file} was pruned: all its tests are migrated." for error in pruned)
    return Found(found.specs, errors, (*found.notices, *notices))


def _of_shard(found: Found, shard: tuple[int, int]) -> Found:
    part, parts = shard
    return replace(found, specs=found.specs[part - 1 :: parts])


def _with_findings(plan: Plan, found: Found) -> Plan:
    return replace(plan, errors=(*found.errors, *plan.errors), notices=(*found.notices, *plan.notices))


def _plan(project: Project, specs: Sequence[str], options: Options, inventory: Inventory) -> Plan:
    settings = planning.PlanOptions(
        target=options.target, exact=options.exact, released=inventory.released_tests(), jobs=options.jobs
    )
    return without_excluded(
        project, specs, lambda known, kept: planning.plan(profile_for(known), kept, settings)
    )


def write(writer: Writer, plan: Plan) -> Plan:
    """Writes in an order that is safe to interrupt: support code, tests, and only then deletions."""
    done: list[OutputFile] = []
    failed = {file.spec for file in plan.files if file.action == "refused"}
    # Delete a snapshot before its test file, whose stamp is the only record that the snapshot is ours.
    order = sorted(
        plan.files, key=lambda f: (f.action == "delete", bool(f.spec), not f.path.endswith(".snap"))
    )
    for file in order:
        try:
            if file.action in ("create", "update"):
                writer.write(file.path, file.content)
            elif file.action == "delete" and file.spec in failed:
                file = replace(file, action="refused", note="kept: another file of its spec was refused")
            elif file.action == "delete":
                writer.delete(file.path)
        except WriteError as error:
            failed.add(file.spec)
            file = replace(file, action="refused", note=error.message)
        done.append(file)
    return replace(plan, files=tuple(sorted(done, key=lambda file: file.path)))


def _verify(project: Project, plan: Plan, options: VerifyOptions, lister: Lister) -> Plan:
    # A refused file is not what we planned, so running it would prove nothing about the spec.
    refused = {file.path for file in plan.files if file.action == "refused"}
    profile = profile_for(project)
    backends = profile.backends(profile.context())
    reasons = {
        each.target: each.why_tests_cannot_run()
        for each in backends
        if any(t.target == each.target for t in plan.tests)
    }
    unrun: dict[int, PlannedTest] = {}
    for index, test in enumerate(plan.tests):
        if test.output in refused:
            unrun[index] = test
        elif test.target and (reason := reasons.get(test.target)):
            unrun[index] = replace(test, verify=Verification("failed", 0.0, message=reason))
    runnable = replace(plan, tests=tuple(test for index, test in enumerate(plan.tests) if index not in unrun))
    before = fingerprint_harness(project)
    checked = verify(profile, runnable, options, lister)
    changes = harness_changes(before, fingerprint_harness(project))
    results = iter(checked.tests)
    tests = [unrun.get(index) or next(results) for index in range(len(plan.tests))]
    if changes:
        spoilt = Verification("failed", 0.0, message="\n".join(changes))
        tests = [replace(test, verify=spoilt) if test.verify else test for test in tests]
    return replace(checked, tests=tuple(tests))
