"""Between text and TypeScript literals. Users' text reaches generated code only through here."""

import json
import re
from collections.abc import Mapping, Sequence

from migrator.codemod.syntax.tree import Node, text, walk

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")


class Code(str):
    """Text that is already TypeScript, which `literal` leaves as it is."""


def _unescaped(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(min(int(digits, 16), 0x10FFFF)) if digits else _SIMPLE.get(match[4], match[4])


def unescape(raw: str) -> str:
    if "\\" not in raw:
        return raw
    # Escapes spell astral characters as two UTF-16 halves.
    return _ESCAPE.sub(_unescaped, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def string_value(node: Node) -> str:
    return unescape(text(node)[1:-1])


def strings_in(root: Node) -> set[str]:
    """The value of each string and template, and each piece of text in them."""
    nodes = [node for node in walk(root) if node.type in ("string", "template_string", "string_fragment")]
    return {text(node) if node.type == "string_fragment" else string_value(node) for node in nodes}


def literal(value: object) -> str:
    """TypeScript for a JSON-like value."""
    if isinstance(value, Code):
        return str(value)
    if isinstance(value, Mapping):
        fields = [f"{_key(key)}: {literal(item)}" for key, item in value.items()]
        return "{ " + ", ".join(fields) + " }" if fields else "{}"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return "[" + ", ".join(map(literal, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _key(name: str) -> str:
    return name if _IDENTIFIER.fullmatch(name) else literal(name)


def comment(words: str) -> str:
    """A line comment with line breaks removed, and with vitest's pragmas disabled."""
    return "// " + re.sub(r"[\r\n\u2028\u2029]+", " ", words).replace("@vitest-", "@ vitest-")
