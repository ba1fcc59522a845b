"""The part of JavaScript's library that specs use to build titles, paths and tables of cases."""

from __future__ import annotations

import json
import operator
import posixpath
from collections.abc import Callable, Sequence
from typing import Any

from migrator.codemod.reader.values import (
    MAX_ITEMS,
    MAX_TEXT,
    PRIMITIVES,
    UNDEFINED,
    Arr,
    Instance,
    NotConstant,
    Obj,
    Ref,
    Regex,
    TooLarge,
    Unknown,
    Value,
    as_text,
    is_known,
    plain,
    truth,
)
from migrator.codemod.syntax.literals import literal

# The project root in evaluated paths, so that they are the same on every machine.
ROOT = "/<root>"
Invoke = Callable[[Value, list[Value]], Value]

_NUMERIC: dict[str, Callable[[Any, Any], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PLATFORM = ("os.platform()", "process.platform")


def binary(sign: str, left: Value, right: Value) -> Value:
    if sign in ("===", "!==", "==", "!="):
        return _equality(sign, left, right)
    if type(left) in (int, float) and type(right) in (int, float):
        if sign in _NUMERIC:
            result = _NUMERIC[sign](left, right)
            return result if abs(result) < 2**53 else Unknown()  # type: ignore[arg-type]
        if sign in ("/", "%") and isinstance(left, int) and isinstance(right, int) and left >= 0 < right:
            return left / right if sign == "/" else left % right
    if sign == "+" and any(isinstance(side, str) or _is_template(side) for side in (left, right)):
        return concatenate([left, right])
    return Unknown((left, right))


def _is_template(value: Value) -> bool:
    return isinstance(value, Unknown) and value.is_template


def _equality(sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Ref) and left.path in _PLATFORM and isinstance(right, str):
        return Unknown((left,), condition=f"process.platform {sign} {literal(right)}")
    if not (is_known(left) and is_known(right)):
        return Unknown((left, right))
    if len(sign) == 2 and (left in (None, UNDEFINED) or right in (None, UNDEFINED)):
        same = left in (None, UNDEFINED) and right in (None, UNDEFINED)
    elif not (isinstance(left, PRIMITIVES) or isinstance(right, PRIMITIVES)) or (
        len(sign) == 2 and type(left) is not type(right)
    ):
        return Unknown((left, right))
    else:
        same = left == right and isinstance(left, bool) == isinstance(right, bool)
    return same == (sign[0] == "=")


def concatenate(parts: Sequence[Value]) -> Value:
    pieces: list[Value] = []
    length = 0
    for part in parts:
        for piece in part.sources if isinstance(part, Unknown) and part.is_template else (part,):
            known = as_text(piece)
            length += len(known or "")
            if length > MAX_TEXT or len(pieces) > 100:
                return Unknown()
            if known is not None and pieces and isinstance(pieces[-1], str):
                pieces[-1] += known
            else:
                pieces.append(piece if known is None else known)
    if all(isinstance(piece, str) for piece in pieces):
        return pieces[0] if pieces else ""
    return Unknown(tuple(pieces), is_template=True)


def _replaced(whole: str, old: str, new: str, count: int) -> Value:
    return (
        Unknown()
        if "$" in new or len(whole) + count * len(new) > MAX_TEXT
        else whole.replace(old, new, count)
    )


_STRING_METHODS: dict[str, Callable[..., Value]] = {
    "toUpperCase": str.upper,
    "toLowerCase": str.lower,
    "trim": str.strip,
    "toString": str,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "includes": str.__contains__,
    "charAt": lambda whole, index: whole[index : index + 1],
    "slice": lambda whole, start, end=None: whole[start:end],
    "split": lambda whole, mark: Arr(list(whole.split(mark))),
    "replace": lambda whole, old, new: _replaced(whole, old, new, 1),
    "replaceAll": lambda whole, old, new: _replaced(whole, old, new, whole.count(old)),
}


def string_method(whole: str, name: str, args: Sequence[Value]) -> Value:
    if name in _STRING_METHODS and all(isinstance(arg, str | int) for arg in args):
        try:
            return _STRING_METHODS[name](whole, *args)
        except (TypeError, ValueError):
            pass
    return Unknown((whole, *args))


def array_method(array: Arr, name: str, args: Sequence[Value], invoke: Invoke) -> Value | None:
    """None for a method that is not modelled."""
    items = array.items
    if array.open:
        return None
    if name in ("forEach", "map", "flatMap", "filter") and args:
        results = [invoke(args[0], [item, index, array]) for index, item in enumerate(list(items))]
        if name == "filter":
            verdicts = [truth(result) for result in results]
            kept = [item for item, verdict in zip(items, verdicts, strict=False) if verdict is not False]
            return Arr(kept, open=None in verdicts)
        if name == "flatMap":
            return _flatten(results)
        return Arr(results) if name == "map" else UNDEFINED
    if name == "entries":
        return Arr([Arr([index, item]) for index, item in enumerate(items)])
    if name == "concat":
        return _flatten([array, *args])
    if name == "slice" and len(bounds := [arg for arg in args if isinstance(arg, int)]) == len(args):
        return Arr(items[slice(*(*bounds, None, None)[:2])])
    if name == "join":
        mark = args[0] if args else ","
        return concatenate([part for item in items for part in (mark, item)][1:])
    if name == "includes" and all(isinstance(item, PRIMITIVES) for item in (*items, *args)):
        return bool(args) and args[0] in items
    return None


def _flatten(parts: Sequence[Value]) -> Arr:
    if sum(len(part.items) for part in parts if isinstance(part, Arr)) > MAX_ITEMS:
        raise TooLarge
    items = [item for part in parts for item in (part.items if isinstance(part, Arr) else [part])]
    return Arr(items, open=any(part.open if isinstance(part, Arr) else not is_known(part) for part in parts))


def library_call(path: str, args: Sequence[Value]) -> Value | None:
    """The result of a package's or global's function, where it is known."""
    first = args[0] if args else UNDEFINED
    if path in ("Object.entries", "Object.keys", "Object.values"):
        if not isinstance(first, Obj):
            return None
        pairs = first.props.items()
        if path == "Object.entries":
            return Arr([Arr([key, item]) for key, item in pairs], first.open)
        return Arr([key if path == "Object.keys" else item for key, item in pairs], first.open)
    if path in ("Object.freeze", "Promise.resolve", "Promise.all") and isinstance(
        first, Arr | Obj | Instance | Ref
    ):
        return first
    if path == "process.cwd":
        return ROOT
    if path == "RegExp" and 0 < len(args) < 3 and all(isinstance(arg, str) for arg in args):
        return Regex(*map(str, args))
    if path == "String":
        return as_text(first)
    if path == "JSON.stringify" and len(args) == 1 and first is not UNDEFINED:
        try:
            return json.dumps(plain(first), ensure_ascii=False, separators=(",", ":"))
        except NotConstant:
            return None
    texts = [arg for arg in args if isinstance(arg, str)]
    return _path_call(path, texts) if texts and len(texts) == len(args) else None


def _path_call(path: str, parts: list[str]) -> str | None:
    if path == "path.join":
        return posixpath.normpath("/".join(part for part in parts if part))
    if path == "path.resolve":
        return posixpath.normpath(posixpath.join(ROOT, *parts))
    if path == "path.dirname":
        return posixpath.dirname(parts[0].rstrip("/"))
    if path == "url.fileURLToPath":
        return parts[0].removeprefix("file://")
    if path == "URL" and len(parts) == 2 and parts[1].startswith("file://"):
        folder = posixpath.dirname(parts[1].removeprefix("file://"))
        return "file://" + posixpath.normpath(posixpath.join(folder, parts[0]))
    return None


def project_path(value: Value, base: str = "") -> str | None:
    """An evaluated path relative to the project root; a relative one counts from `base`."""
    if not isinstance(value, str):
        return None
    relative = posixpath.relpath(posixpath.join(ROOT, base, value), ROOT)
    return "" if relative == "." else relative
