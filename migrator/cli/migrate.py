"""`migrate PATH...`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click
from click.shell_completion import CompletionItem

from migrator.cli import console, options
from migrator.cli.dispatch import SUBCOMMANDS, main
from migrator.model import Shard
from migrator.playwright.options import VerifyOptions
from migrator.report.summary import exit_code

# The `ctx.meta` key for the words after `--`, which click would treat as more paths.
_AFTER_DASHES = "migrate.after_dashes"


class _PathsCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_AFTER_DASHES] = args[args.index("--") + 1 :] if "--" in args else []
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        main.format_commands(ctx, formatter)
        super().format_epilog(ctx, formatter)


def _complete(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    names = [name for name in SUBCOMMANDS if incomplete and name.startswith(incomplete)]
    if names and not ctx.params.get("paths") and not any(Path().glob(f"{incomplete}*")):
        return [CompletionItem(name) for name in names]
    return [CompletionItem(incomplete, type="file")]


@click.command(
    "migrate",
    cls=_PathsCommand,
    no_args_is_help=True,
    epilog="Exit codes: 0 done; 1 a test or a check failed; 2 bad usage, bad input or a refused write.",
)
@click.argument(
    "paths",
    metavar="PATH... [-- COMMAND...]",
    nargs=-1,
    required=True,
    type=options.PATH,
    shell_complete=_complete,
)
@click.option("--dry-run", is_flag=True, help="Write nothing. Print a diff; the summary goes to stderr.")
@click.option("--check", is_flag=True, help="Write nothing. Exit 1 if a run would change a file.")
@click.option("--verify", is_flag=True, help="Run each test in Playwright and as migrated, and compare.")
@options.proof
@options.target
@options.exact
@click.option("--strict", is_flag=True, help="Exit 1 if a test is blocked.")
@click.option("--force", is_flag=True, help="Overwrite output that someone has edited. Never a harness file.")
@options.format
@options.no_format
@click.option("--changed", metavar="REF", help="Select only the specs affected by the changes since REF.")
@options.shard
@options.jobs
@options.timeout
@options.fresh
@options.allow_network
@options.allow_rule_modules
@options.root
@click.version_option(package_name="playwright-migrate", message="migrate %(version)s")
def command(
    paths: tuple[str, ...],
    dry_run: bool,
    check: bool,
    verify: bool,
    proof: Literal["auto", "require", "off"],
    target: Literal["auto", "node", "dom"],
    exact: bool,
    strict: bool,
    force: bool,
    format: str,
    no_format: bool,
    changed: str | None,
    shard: tuple[int, int],
    jobs: int | None,
    timeout: float,
    fresh: bool,
    allow_network: bool,
    allow_rule_modules: bool,
    root: Path | None,
) -> None:
    """Turn Playwright specs into fast tests that check the same things.

    Each PATH is a spec file, a folder or a glob. On a harness, specs become vitest files. In a web app, specs
    stay as they are, COMMAND starts Playwright, and --verify records in migrate.lock the tests that
    `migrate exec` may run on the emulator.
    """
    from migrator.project.root import open_project
    from migrator.project.route import require_upgraded, route_of

    if proof == "require" and not verify:
        raise click.UsageError("--proof require needs --verify, since only --verify produces proofs.")
    words = click.get_current_context().meta[_AFTER_DASHES]
    before = paths[: len(paths) - len(words)]
    project = open_project(before or paths, root, allow_rule_modules=allow_rule_modules)
    require_upgraded(project)
    limits = VerifyOptions(jobs=jobs, timeout=timeout, allow_network=allow_network, fresh=fresh, proof=proof)
    if route_of(project) == "web":
        from migrator.web import lock
        from migrator.web.plan import plan_in_place

        options.require_web_choices(proof, target)
        plan = plan_in_place(
            project, before or paths, words if before else (), limits if verify else None, shard
        )
        if changed is not None:
            plan = replace(plan, notices=(*plan.notices, "--changed has no effect in a web app."))
        if not (dry_run or check):
            lock.write(project.root, plan.files)
    else:
        from migrator.codemod.pipeline import migrate as pipeline

        if verify and (dry_run or check):
            raise click.UsageError(
                "--verify runs the written tests, so it cannot be combined with --dry-run or --check."
            )
        settings = pipeline.Options(
            target=target,
            exact=exact,
            force=force,
            shard=shard,
            format=not no_format,
            jobs=jobs,
            changed=changed,
        )
        if dry_run or check:
            plan = pipeline.prepare(project, paths, settings)
        elif verify:
            from migrator.codemod.prune import mark_prunable

            plan = mark_prunable(project, pipeline.run(project, paths, settings, limits))
        else:
            plan = pipeline.run(project, paths, settings)
    given = {
        f"--target={target}": target != "auto",
        "--exact": exact,
        "--no-format": no_format,
        "--allow-rule-modules": allow_rule_modules,
    }
    shards = (Shard(*shard),) if shard[1] > 1 else ()
    plan = replace(plan, options=tuple(flag for flag, is_on in given.items() if is_on), shards=shards)
    console.show(project, plan, format, dry_run=dry_run, check=check)
    sys.exit(exit_code(plan, check=check, strict=strict, proof=proof == "require"))
