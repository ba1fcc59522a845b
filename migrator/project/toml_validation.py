"""Converts parsed TOML to typed values, and says where and how it is wrong."""

import difflib
import json
import tomllib
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, get_type_hints

import msgspec

T = TypeVar("T")
Key = tuple[str, ...]
# Takes a raw value and its key, and returns the value to keep.
Check = Callable[[object, Key], Any]

_TYPE_NAMES: dict[object, str] = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    dict: "a table",
    tuple[str, ...]: "a list of strings",
    tuple[str, ...] | None: "a list of strings",
}


class BadValue(Exception):
    def __init__(self, key: Key, message: str) -> None:
        super().__init__(message)
        self.key = key
        self.message = message


def spell(key: Key) -> str:
    """A key as it is written in TOML."""
    return ".".join(part if part.replace("-", "_").isidentifier() else f'"{part}"' for part in key)


def nearest(word: str, choices: Iterable[str]) -> str:
    return next(iter(difflib.get_close_matches(word.lower(), list(choices), n=1)), "")


def typed(kind: type[T], value: object, key: Key) -> T:
    """One key at a time, since msgspec's errors do not name the keys of a mapping."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        shown = "a table" if isinstance(value, dict) else json.dumps(value, ensure_ascii=False, default=str)
        raise BadValue(key, f"`{spell(key)}` must be {_TYPE_NAMES[kind]}, not {shown}") from error


def one_of(*choices: str) -> Callable[[object, Key], str]:
    def check(value: object, key: Key) -> str:
        word = typed(str, value, key)
        if word in choices:
            return word
        allowed = ", ".join(f'"{choice}"' for choice in choices)
        guess = nearest(word, choices)
        hint = f'; did you mean "{guess}"?' if guess else ""
        raise BadValue(key, f'`{spell(key)}` must be one of {allowed}, not "{word}"{hint}')

    return check


def mapping_of(check: Check, keys: Collection[str] = ()) -> Check:
    """A table whose values share one check. Without `keys`, any key is allowed."""
    return lambda value, key: {
        name: check(each, (*key, name)) for name, each in _entries(value, key, keys).items()
    }


def table(kind: type[T], value: object, key: Key, **checks: Check) -> T:
    """A table whose keys are the fields of a dataclass. A field without a check is checked by its type."""
    checks = {name: partial(typed, hint) for name, hint in get_type_hints(kind).items()} | checks
    given = _entries(value, key, checks)
    return kind(**{name: checks[name](each, (*key, name)) for name, each in given.items()})


def _entries(value: object, key: Key, known: Collection[str]) -> dict[str, object]:
    given = typed(dict, value, key)
    for name in given:
        if known and name not in known:
            guess = nearest(name, known)
            hint = f"did you mean `{guess}`?" if guess else f"the keys here are {', '.join(known)}"
            raise BadValue((*key, name), f"unknown key `{spell((*key, name))}`; {hint}")
    return given


def line_of(source: str, key: Key) -> int:
    """The line on which a key's statement starts.

    tomllib keeps no positions, so this looks for the shortest prefix of the file that has the key.
    """
    lines = source.split("\n")
    start = 1
    for end in range(1, len(lines) + 1):
        try:
            node: Any = tomllib.loads("\n".join(lines[:end]) + "\n")
        except tomllib.TOMLDecodeError:
            continue  # Inside a value that spans lines.
        for part in key:
            node = node.get(part) if isinstance(node, dict) else None
        if node is not None:
            return start
        start = end + 1
    return 0


def lines_of_keys(source: str, name: str) -> dict[str, int]:
    """The line of each key of a table whose values take one line. `line_of` would be slow for many."""
    lines: dict[str, int] = {}
    for number, row in enumerate(source.split("\n"), 1):
        with suppress(tomllib.TOMLDecodeError):
            entries = tomllib.loads(row + "\n")
            inner = entries.get(name)
            lines |= dict.fromkeys(inner if isinstance(inner, dict) else entries, number)
    return lines
