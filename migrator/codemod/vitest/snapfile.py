"""Reads and writes vitest's .snap files without running them."""

import re
import string
from collections.abc import Iterable, Mapping

from migrator.playwright.run_results import TestPath

HEADER = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html"

_TEMPLATE = r"`((?:[^`\\]++|\\.)*+)`"
_ENTRY = re.compile(rf"exports\[{_TEMPLATE}\] = {_TEMPLATE};", re.DOTALL)

# vitest sorts keys with the natural-compare package. In any other order, its next run rewrites the file.
_ORDER = "./:;<=>?@[\\]^_`{|}~\x7f-" + string.digits + string.ascii_uppercase + string.ascii_lowercase
_RANKS = {character: ord("-") + rank for rank, character in enumerate(_ORDER)}


def parse(text: str) -> dict[str, str]:
    return {_unescape(key): _unescape(value) for key, value in _ENTRY.findall(text)}


def is_well_formed(text: str) -> bool:
    """False when `parse` would pass over something, such as the markers of a merge conflict."""
    return not re.sub(r"(?m)^//.*", "", _ENTRY.sub("", text)).strip()


def render(entries: Mapping[str, str]) -> str:
    keys = sorted(entries, key=_natural_order)
    blocks = (f"exports[`{_escape(key)}`] = `{_escape(entries[key])}`;" for key in keys)
    return "\n\n".join([HEADER, *blocks]) + "\n"


def plain(value: str) -> str:
    """The string that was given to toMatchSnapshot(). Any other value stays as vitest printed it."""
    printed = value.strip()
    return printed[1:-1] if len(printed) > 1 and printed[0] == printed[-1] == '"' else printed


def owner(key: str, tests: Iterable[TestPath]) -> TestPath | None:
    """The test that takes a snapshot. A key is its full name, perhaps ` > hint`, and a counter."""
    stem = key.rpartition(" ")[0] + " > "
    matching = (path for path in tests if stem.startswith(" > ".join(path) + " > "))
    return max(matching, key=lambda path: len(" > ".join(path)), default=None)


def _escape(text: str) -> str:
    return re.sub(r"`|\\|\$\{", r"\\\g<0>", text)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)


def _natural_order(key: str) -> list[tuple[int, int]]:
    return [
        (_RANKS["1"], int(number)) if number else (_RANKS.get(character, ord(character)), 0)
        for number, character in re.findall(r"([1-9][0-9]*)|(.)", key, re.DOTALL)
    ]
