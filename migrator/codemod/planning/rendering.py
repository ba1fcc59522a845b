"""Renders the Jinja shells."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from migrator.codemod.syntax.edits import reindent
from migrator.codemod.syntax.literals import comment, literal
from migrator.errors import InputError
from migrator.project.checkout import Project

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parents[2] / "templates"


@cache
def _environment(overrides: Path | None) -> Environment:
    import jinja2
    from jinja2.sandbox import SandboxedEnvironment

    folders = [*filter(None, [overrides]), TEMPLATES, *sorted(TEMPLATES.glob("*/"))]
    # A checkout's own templates are not trusted to run code.
    environment = (SandboxedEnvironment if overrides else jinja2.Environment)(
        loader=jinja2.FileSystemLoader(folders, encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(
        literal=literal, comment=comment, block=lambda code, depth: reindent(code, " " * depth)
    )
    return environment


def render(project: Project, template: str, **values: object) -> str:
    from jinja2 import TemplateError

    folder = project.config.templates
    try:
        return _environment(project.root / folder if folder else None).get_template(template).render(values)
    except (TemplateError, UnicodeDecodeError) as error:
        raise InputError(
            f"template error: {error}", f"{folder}/{template}", getattr(error, "lineno", 0)
        ) from error
