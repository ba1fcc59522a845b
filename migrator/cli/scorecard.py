"""`migrate scorecard`."""

import sys
from pathlib import Path
from typing import Literal

import click

from migrator.cli import console, options
from migrator.playwright.options import VerifyOptions
from migrator.project.checkout import Project
from migrator.project.route import require_upgraded, route_of
from migrator.report.scorecard import expectation, figures
from migrator.report.scorecard.rendering import render


@click.command("scorecard")
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.PATH)
@click.option(
    "--expect",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Show how each test differs from this stored expectation; exit 1 only if a test differs.",
)
@click.option("--update", is_flag=True, help="With --expect, store this run as the expectation.")
@options.proof
@options.target
@options.exact
@click.option("--dry-run", is_flag=True, help="Write nothing and run no test; count cached results only.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@options.jobs
@options.timeout
@options.fresh
@options.allow_network
@options.allow_rule_modules
def command(
    checkout: Path,
    paths: tuple[str, ...],
    expect: Path | None,
    update: bool,
    proof: Literal["auto", "require", "off"],
    target: Literal["auto", "node", "dom"],
    exact: bool,
    dry_run: bool,
    format: str,
    jobs: int | None,
    timeout: float,
    fresh: bool,
    allow_network: bool,
    allow_rule_modules: bool,
) -> None:
    """Migrate and verify a checkout's suite, and print the figures.

    Each PATH, relative to CHECKOUT, narrows the suite. The migrated tests, or a web app's lock, are written
    into CHECKOUT.
    """
    if update and (dry_run or not expect):
        raise click.UsageError("--update needs --expect FILE, and cannot be combined with --dry-run")
    expected = expectation.load(expect) if expect and (expect.exists() or not update) else {}
    project = Project.open(checkout, allow_rule_modules=allow_rule_modules)
    verify = None if dry_run else VerifyOptions(jobs, allow_network, timeout, fresh, proof)
    suite = [str(project.root / path) for path in paths]
    require_upgraded(project)
    if route_of(project) == "web":
        from migrator.web import lock
        from migrator.web.plan import plan_in_place

        options.require_web_choices(proof, target)
        plan = plan_in_place(project, suite or [str(project.root)], (), verify)
        if verify:
            lock.write(project.root, plan.files)
        card = figures.score(plan, {(test.spec, test.title) for test in plan.tests})
    else:
        from migrator.codemod.pipeline.migrate import Options
        from migrator.codemod.pipeline.suite import run_suite
        from migrator.codemod.profiles import profile_for

        profile = profile_for(project)
        plan, listed = run_suite(profile, suite, Options(target=target, exact=exact), verify)
        card = figures.score(plan, listed, needs_baselines=not profile.ignores_snapshots)
    if expect:
        card = figures.against(card, expected, is_whole=not paths)
    console.emit(render(card, format))
    # After an error, tests are missing from the card.
    if expect and update and not card.errors:
        expectation.save(expect, (expected if paths else {}) | card.outcomes)
        sys.exit(0)
    sys.exit(figures.exit_code(card))
