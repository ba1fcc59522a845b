"""Switches off the tests of a generated file that did not verify, in a way that can be undone exactly.

The marks are in the file, so a fresh clone has them. The file's digests ignore them.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from migrator.codemod.syntax.literals import literal, string_value
from migrator.codemod.syntax.tree import Source, arguments, callee, text, walk

_HEADING = "// These did not verify, so they stay with Playwright. `migrate --verify` tries them again."
# The page runtime reads these lines, and skips the tests that they name.
_NAME = re.compile(r'^// migrate:held-back (".*")[ \t]*\n', re.MULTILINE)
_SKIPPED = "// Held back: see the end of this file."
_UNLOADABLE = "// This file failed to load, so it is commented out: see its end."
_PARKED = re.compile(
    rf"\A{re.escape(_UNLOADABLE)}\n((?:// \|.*\n)*)\n*import .*[\"'](.+)[\"'];?\n(?s:.*?)(?=^//|\Z)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Hold:
    # Each test's titles, joined by " > ".
    names: tuple[str, ...] = ()
    # For a file that does not load: the module whose `test` declares a skipped stand-in for each test.
    stand_in: str = ""


def read(source: str) -> Hold:
    try:
        names = tuple(json.loads(name) for name in _NAME.findall(f"{source}\n"))
    except ValueError:
        return Hold()
    parked = _PARKED.match(source)
    return Hold(names, parked[2] if parked else "")


def lifted(source: str) -> str:
    """The text with every test switched on. Lines end in LF."""
    if _HEADING not in source and "// migrate:held-back" not in source:
        return source
    source = _PARKED.sub(lambda match: re.sub(r"(?m)^// \| ?", "", match[1]) + "\n", source)
    source = re.sub(rf"(?m)^[ \t]*{re.escape(_SKIPPED)}\n([ \t]*\w+)(?:\.skip\b)?", r"\1", source)
    return _NAME.sub("", source.replace(f"{_HEADING}\n", ""))


def applied(body: str, hold: Hold, target: str) -> str:
    if not hold.names:
        return body
    if hold.stand_in:
        lines = (f"// | {line}" if line else "// |" for line in body.rstrip().split("\n"))
        stand_ins = (f"test.skip({literal(name)}, () => {{}});" for name in hold.names)
        body = "\n".join(
            [_UNLOADABLE, *lines, "", f"import {{ test }} from {literal(hold.stand_in)};", *stand_ins]
        )
    elif target == "node":
        body = _skipped(body, hold)
    names = (f"// migrate:held-back {json.dumps(name)}" for name in hold.names)
    return "\n".join([body.rstrip(), "", _HEADING, *names])


def _skipped(body: str, hold: Hold) -> str:
    """A node test has no runtime, so its `it` becomes `it.skip`."""
    data = body.encode("utf-8", "surrogateescape")
    for start, end, name in reversed(list(_declarations(body))):
        indent = data[data.rfind(b"\n", 0, start) + 1 : start]
        if name in hold.names and not indent.strip():
            data = b"%s%s\n%s%s.skip%s" % (
                data[:start],
                _SKIPPED.encode(),
                indent,
                data[start:end],
                data[end:],
            )
    return data.decode("utf-8", "surrogateescape")


def _declarations(body: str) -> Iterator[tuple[int, int, str]]:
    """The span of each `it` callee, and the test's name."""
    blocks: list[tuple[int, str]] = []
    for call in (node for node in walk(Source("test.ts", body).root) if node.type == "call_expression"):
        if (given := arguments(call)) and given[0].type == "string":
            blocks = [block for block in blocks if block[0] > call.start_byte]
            function, title = callee(call), string_value(given[0])
            if text(function).startswith("describe"):
                blocks.append((call.end_byte, title))
            elif text(function) in ("it", "test"):
                yield (
                    function.start_byte,
                    function.end_byte,
                    " > ".join([*(name for _, name in blocks), title]),
                )
