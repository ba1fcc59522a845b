"""Helpers for messages, including the escaping of users' text."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# Control characters (but tab and newline), line separators, bidirectional overrides, lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub's runner takes "::" at the start of a line, and "##[" anywhere in it, for a command.
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[)", re.MULTILINE)


def inert(text: str) -> str:
    """The text with every character that a terminal would act on spelt out as an escape."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def log_lines(lines: list[str]) -> str:
    """Joins the lines, escaped so that a CI runner reads none as a command."""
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


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
