"""`migrate rules`"""

import json
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.codemod.authoring.catalog import find, rules_in_force
from migrator.codemod.authoring.gap_lookup import split_place
from migrator.codemod.authoring.new_rule import add_rule
from migrator.codemod.authoring.run_cases import case_failures
from migrator.codemod.mapping.context import Context
from migrator.codemod.mapping.custom.loading import custom_rules
from migrator.codemod.output.writer import WriteError, Writer
from migrator.codemod.profiles import profile_for
from migrator.codemod.profiles.base import Profile
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.diff import unified_diff
from migrator.project.paths import real, relative
from migrator.project.root import open_project
from migrator.report import markdown_escaping
from migrator.report import rule_reference as reference
from migrator.wording import count, inert

_format = click.option(
    "--format",
    type=click.Choice(reference.FORMATS),
    default="text",
    show_default=True,
    help="The format of the output on stdout.",
)


class _ListsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["list", *args] if is_bare and not ctx.resilient_parsing else args)


@click.group("rules", cls=_ListsByDefault)
def command() -> None:
    """List, explain, add and test the rules of the node target."""


def _open(project: Project) -> tuple[Profile, Context]:
    profile = profile_for(project)
    return profile, profile.context()


def _report_loading(context: Context) -> int:
    """Prints which rule modules were not loaded, and returns the exit code."""
    own = custom_rules(context)
    errors = [f"Error: {InputError(each.message, each.file, each.line)}" for each in own.errors]
    console.emit("".join(f"{inert(line)}\n" for line in (*own.notices, *errors)), err=True)
    return 2 if errors else 0


@command.command("list")
@_format
@options.allow_rule_modules
@options.root
def list_rules(format: str, allow_rule_modules: bool, root: Path | None) -> None:
    """List the rules in force. This is the default."""
    profile, context = _open(open_project(root=root, allow_rule_modules=allow_rule_modules))
    console.emit(reference.render_list(rules_in_force(profile, context), format))
    sys.exit(_report_loading(context))


@command.command()
@click.argument("name", metavar="ID")
@_format
@options.allow_rule_modules
@options.root
def explain(name: str, format: str, allow_rule_modules: bool, root: Path | None) -> None:
    """Show a rule's calls, options and example. ID may also be a call."""
    profile, context = _open(open_project(root=root, allow_rule_modules=allow_rule_modules))
    code = _report_loading(context)
    console.emit(reference.render_entry(find(rules_in_force(profile, context), name), format))
    sys.exit(code)


@command.command()
@click.argument("target", metavar="GAP")
@click.option("--module", type=options.PATH, help="The rule module.  [default: the first of rule_modules]")
@options.dry_run
@_format
@options.root
def new(target: str, module: str | None, dry_run: bool, format: str, root: Path | None) -> None:
    """Add a rule and its case to the project's rule module.

    GAP is a place, such as e2e/cart.spec.ts:12, or a call, such as app.login.
    """
    place = split_place(target)
    project = open_project([place[0]] if place else [], root)
    writer = Writer(project)
    with nullcontext() if dry_run else writer.locked():
        addition = add_rule(profile_for(project), target, module and _module_path(project, module))
        for file in addition.files:
            if reason := writer.refusal(file.path):
                raise WriteError(reason, file.path)
        diff = unified_diff(project, addition.files)
        for file in () if dry_run else addition.files:
            writer.write(file.path, file.content)
    message = inert(addition.message + (" (A dry run: nothing was written.)" if dry_run else ""))
    if format == "json":
        files = [
            {"path": file.path, "action": file.action} | ({"content": file.content} if dry_run else {})
            for file in addition.files
        ]
        console.emit(json.dumps({"schema": 1, "message": message, "files": files}, indent=2) + "\n")
    elif format == "markdown":
        console.emit(
            "\n\n".join(
                filter(
                    None, [markdown_escaping.prose(message), diff and markdown_escaping.fenced(diff, "diff")]
                )
            )
            + "\n"
        )
    else:
        console.emit(diff if dry_run else "")
        console.emit(f"{message}\n", err=dry_run)


def _module_path(project: Project, given: str) -> str:
    """`given` is relative to the working directory if that is in the project, or else to the root."""
    start = Path.cwd() if real(Path.cwd()).is_relative_to(project.root) else project.root
    path = relative(project.root, real(start / given))
    if not path or not path.endswith(".py"):
        raise InputError("a rule module is a .py file inside the project", given)
    return path


@command.command("test")
@options.format
@options.allow_rule_modules
@options.root
def run_cases(format: str, allow_rule_modules: bool, root: Path | None) -> None:
    """Check the cases in the project's rule modules."""
    project = open_project(root=root, allow_rule_modules=allow_rule_modules)
    if not project.config.rule_modules:
        raise InputError("`rule_modules` is not set; `migrate rules new` creates a rule module", CONFIG_NAME)
    profile, context = _open(project)
    if _report_loading(context) or not (modules := custom_rules(context).modules):
        sys.exit(2)
    problems = [problem for module in modules for problem in case_failures(profile, context, module)]
    title = f"Rules ({count(sum(len(module.cases) for module in modules), 'case')})"
    color = report.wants_color(sys.stdout)
    console.emit(report.render_problems(problems, format, title=title, color=color, root=project.root))
    sys.exit(1 if problems else 0)
