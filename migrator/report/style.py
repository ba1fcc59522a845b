"""How a report is shown, and how users' text is kept inert in it."""

import re
from dataclasses import dataclass
from pathlib import Path

import click

from migrator.project.paths import repository_top

# Control characters (but tab and newline), line separators, bidirectional overrides, lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub's runner takes "::" at the start of a line, and "##[" anywhere in it, for a command.
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Style:
    dry_run: bool = False
    color: bool = False
    root: Path | None = None

    def repository_prefix(self) -> str:
        """What makes a path relative to the git repository, as GitHub needs: "apps/web/" in a monorepo."""
        if self.root is None:
            return ""
        root = self.root.resolve()
        top = repository_top(root) or root
        return "".join(f"{part}/" for part in root.relative_to(top).parts)

    def paint(self, text: str, color: str | None = None, *, bold: bool = False) -> str:
        return click.style(text, fg=color, bold=bold) if self.color else text


def inert(text: str) -> str:
    """The text with every character that a terminal would act on spelt out as an escape."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def log_lines(lines: list[str]) -> str:
    """The lines, of which a CI runner takes none for a command."""
    return _RUNNER_COMMAND.sub(r"\g<0>\\", "\n".join(lines)) + "\n"


def one_line(text: str) -> str:
    return inert(text).replace("\n", "\\n")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def head(text: str, limit: int) -> str:
    """The first lines of a long text, and how many follow."""
    lines = text.rstrip("\n").split("\n")
    rest = [f"... {count(len(lines) - limit, 'more line')}"] if len(lines) > limit else []
    return "\n".join([shorten(line, 400) for line in lines[:limit]] + rest)


def place(file: str, line: int) -> str:
    return f"{file}:{line}" if line else file


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
