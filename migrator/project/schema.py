"""Checks parsed TOML against a table of keys, and says where and how it is wrong."""

import difflib
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
Key = tuple[str, ...]
# Takes a raw value and its key, and returns the value to keep.
Check = Callable[[object, Key], T]

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number with a fraction",
    bool: "true or false",
    list: "a list",
    dict: "a table",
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


def typed(kind: type[T]) -> Check[T]:
    def check(value: object, key: Key) -> T:
        # Not isinstance: to Python, true is a number.
        if type(value) is not kind:
            found = _TYPE_NAMES.get(type(value), "a date or time")
            raise BadValue(key, f"`{spell(key)}` must be {_TYPE_NAMES[kind]}, not {found}")
        return value

    return check


text = typed(str)


def one_of(*choices: str) -> Check[str]:
    def check(value: object, key: Key) -> str:
        word = text(value, key)
        if word in choices:
            return word
        allowed = ", ".join(f'"{choice}"' for choice in choices)
        guess = nearest(word, choices)
        hint = f'; did you mean "{guess}"?' if guess else ""
        raise BadValue(key, f'`{spell(key)}` must be one of {allowed}, not "{word}"{hint}')

    return check


def list_of(item: Check[T]) -> Check[tuple[T, ...]]:
    return lambda value, key: tuple(item(each, key) for each in typed(list)(value, key))


def mapping_of(item: Check[T]) -> Check[dict[str, T]]:
    """A table whose keys the user chooses."""
    return lambda value, key: {
        name: item(each, (*key, name)) for name, each in typed(dict)(value, key).items()
    }


def table(build: Callable[..., T], keys: Mapping[str, Check[Any]], required: Iterable[str] = ()) -> Check[T]:
    """A table with fixed keys, which become the keyword arguments of `build`."""

    def check(value: object, key: Key) -> T:
        given = typed(dict)(value, key)
        for name in given:
            if name not in keys:
                guess = nearest(name, keys)
                hint = f"did you mean `{guess}`?" if guess else f"the keys here are {', '.join(keys)}"
                raise BadValue((*key, name), f"unknown key `{spell((*key, name))}`; {hint}")
        for name in required:
            if name not in given:
                raise BadValue(key, f"`{spell(key)}` needs the key `{name}`")
        return build(**{name: keys[name](each, (*key, name)) for name, each in given.items()})

    return check


def line_of(source: str, key: Key) -> int:
    """The line on which a key's statement starts.

    tomllib keeps no positions, so this looks for the shortest start of the file that has the key.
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
