"""Templates, and the support code that is copied as it is."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from migrator.errors import InputError
from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.syntax.edits import reindent
from migrator.syntax.literals import comment, literal

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent.parent / "templates"
RUNTIME = Path(__file__).parents[2] / "runtime" / "src"


@cache
def _environment(overrides: Path | None) -> Environment:
    import jinja2
    from jinja2.sandbox import SandboxedEnvironment

    folders = [overrides, TEMPLATES] if overrides else [TEMPLATES]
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


def packaged(folder: str, destination: str) -> list[OutputFile]:
    """Every TypeScript module under runtime/src/<folder>, bound for the same names under `destination`."""
    source = RUNTIME / folder
    files = sorted(file for file in source.rglob("*.ts") if not file.name.endswith(".d.ts"))
    return [
        OutputFile(f"{destination}/{file.relative_to(source).as_posix()}", file.read_text(encoding="utf-8"))
        for file in files
    ]
