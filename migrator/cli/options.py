"""Options that several commands share. Each is a decorator."""

import re
from pathlib import Path

import click

from migrator.report import FORMATS

# Not checked here: a missing path gets its own error, and the other paths are still processed.
PATH = click.Path(readable=False)

paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
root = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project root.  [default: found from the paths]",
)
format = click.option(
    "--format",
    type=click.Choice(FORMATS),
    default="text",
    show_default=True,
    help="The format of the report on stdout.",
)
dry_run = click.option("--dry-run", is_flag=True, help="Write nothing; show what would be done.")
target = click.option(
    "--target",
    type=click.Choice(["auto", "node", "dom"]),
    default="auto",
    show_default=True,
    help="Where tests run; auto picks the fastest target that loses no assertion.",
)
exact = click.option("--exact", is_flag=True, help="Allow no assertion that checks less than the original.")
allow_rule_modules = click.option(
    "--allow-rule-modules", is_flag=True, help="Run the Python rule modules that migrate.toml names."
)
no_format = click.option("--no-format", is_flag=True, help="Do not run the project's formatter.")
jobs = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="How many processes plan specs and run tests."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long --verify lets a file go without finishing a test.",
)
fresh = click.option("--fresh", is_flag=True, help="Make --verify ignore cached results.")
proof = click.option(
    "--proof",
    type=click.Choice(["auto", "require", "off"]),
    default="auto",
    show_default=True,
    help="With --verify, auto runs the originals where it can; require exits 1 for a test with no proof.",
)
allow_network = click.option(
    "--allow-network", is_flag=True, help="Let the tests that --verify runs connect beyond loopback."
)


def require_web_choices(proof: str, target: str) -> None:
    if proof == "off" or target == "node":
        raise click.UsageError("--target node and --proof off do not apply to a web app.")


def _parse_shard(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", "1/1" if value is None else value)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"{value!r} is not I/N with I from 1 to N, such as 2/4")
    return int(match[1]), int(match[2])


shard = click.option("--shard", metavar="I/N", callback=_parse_shard, help="Select only shard I of N.")
