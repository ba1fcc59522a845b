"""What an expression evaluates to. Strings, numbers, booleans and null (None) are Python's own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from migrator.codemod.syntax.literals import Code
from migrator.codemod.syntax.tree import Node

if TYPE_CHECKING:
    from migrator.codemod.reader.scope import Scope

Value = object


class _Undefined:
    def __repr__(self) -> str:
        return "undefined"


UNDEFINED = _Undefined()
PRIMITIVES = (str, int, float, type(None), _Undefined)
# The items of an array; and the characters of a text, or of data written out.
MAX_ITEMS = 100_000
MAX_TEXT = 2_000_000
# A larger array or object is not copied for each call that it is passed to.
_MAX_COPIED = 1_000


@dataclass(slots=True, eq=False)
class Unknown:
    """Known only at run time. `sources` are the values that it was computed from."""

    sources: tuple[Value, ...] = ()
    # For a platform check: the condition as TypeScript that means the same in any file.
    condition: str = ""
    # True when `sources` are the pieces of a string, in order.
    is_template: bool = False


UNKNOWN = Unknown()


@dataclass(slots=True, eq=False)
class Ref:
    """A chain that starts outside the project: a package, a global or a Playwright fixture."""

    # Such as "fs.readFileSync()" or "page.getByRole().first()".
    path: str
    parent: Ref | None = None
    member: str = ""
    # None unless the last step is a call.
    args: tuple[Value, ...] | None = None
    # The Playwright type, such as "locator"; empty for plain data.
    kind: str = ""
    # The other possible values, when branches disagree.
    also: tuple[Value, ...] = ()
    is_package: bool = False


@dataclass(slots=True, eq=False)
class Regex:
    source: str
    flags: str = ""


@dataclass(slots=True, eq=False)
class Arr:
    items: list[Value]
    # True when the array may contain more than `items`.
    open: bool = False


@dataclass(slots=True, eq=False)
class Obj:
    props: dict[str, Value]
    open: bool = False


@dataclass(slots=True, eq=False)
class Func:
    node: Node
    scope: Scope
    name: str = ""
    # For a method, the class that declares it.
    home: Class | None = None


@dataclass(slots=True, eq=False)
class Class:
    node: Node
    scope: Scope
    name: str
    base: Value = None
    methods: dict[str, Func] = field(default_factory=dict)
    getters: dict[str, Func] = field(default_factory=dict)
    statics: dict[str, Value] = field(default_factory=dict)

    def lineage(self) -> Iterator[Class]:
        current: Value = self
        while isinstance(current, Class):
            yield current
            current = current.base


@dataclass(slots=True, eq=False)
class Instance:
    cls: Class
    props: dict[str, Value]
    # How a test reaches the instance, such as "po.chatActions". Rules match calls by this label.
    label: str = ""


def is_known(value: Value) -> bool:
    return not isinstance(value, Unknown | Ref)


def truth(value: Value) -> bool | None:
    if isinstance(value, Unknown):
        return None
    if isinstance(value, Ref):
        return True if value.kind and not value.also else None
    return False if value is UNDEFINED else bool(value)


def as_text(value: Value) -> str | None:
    """JavaScript's String(value), where that is known."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, PRIMITIVES):
        return "null" if value is None else str(value)
    if isinstance(value, Arr) and not value.open and _weight(value, {}) <= MAX_TEXT:
        parts = [as_text(item) for item in value.items]
        return None if None in parts else ",".join(map(str, parts))
    return None


class NotConstant(Exception):
    """A value is not known until the test runs."""


class TooLarge(Exception):
    """An array exceeds the size limit for evaluation."""


def _weight(value: Value, known: dict[int, int]) -> int:
    """The value's approximate length as text. A repeated part is computed only once."""
    if not isinstance(value, Arr | Obj):
        return len(value) + 1 if isinstance(value, str) else 2
    if id(value) not in known:
        known[id(value)] = MAX_TEXT
        parts = value.items if isinstance(value, Arr) else value.props.values()
        known[id(value)] = 2 + sum(_weight(part, known) for part in parts)
    return known[id(value)]


def plain(value: Value) -> object:
    """Constant data in the form that `literal` prints."""
    if _weight(value, {}) > MAX_TEXT:
        raise NotConstant
    return _plain(value)


def _plain(value: Value) -> object:
    if value is UNDEFINED:
        return Code("undefined")
    if isinstance(value, PRIMITIVES):
        return value
    if isinstance(value, Regex):
        return Code(f"/{value.source}/{value.flags}")
    if isinstance(value, Arr) and not value.open:
        return [_plain(item) for item in value.items]
    if isinstance(value, Obj) and not value.open:
        return {key: _plain(item) for key, item in value.props.items()}
    raise NotConstant


def spread(into: Obj, value: Value) -> None:
    """`...value` in an object literal."""
    if isinstance(value, Obj):
        for key, item in value.props.items():
            is_new = key.startswith("...") and into.props.get(key, item) is not item
            into.props[f"...{len(into.props)}" if is_new and len(into.props) < _MAX_COPIED else key] = item
        into.open |= value.open
    elif not isinstance(value, PRIMITIVES):
        into.props[f"...{len(into.props)}"] = value
        into.open = True


def from_json(data: object) -> Value:
    if isinstance(data, list):
        return Arr([from_json(item) for item in data])
    if isinstance(data, dict):
        return Obj({key: from_json(item) for key, item in data.items()})
    return data


def frozen(value: Value) -> Value:
    """A copy that later assignments cannot reach."""
    return _copied(value, 3, [_MAX_COPIED]) if type(value) is Obj or type(value) is Arr else value


def _copied(value: Value, depth: int, room: list[int]) -> Value:
    if not depth or not isinstance(value, Arr | Obj):
        return value
    room[0] -= len(value.items if isinstance(value, Arr) else value.props)
    if room[0] < 0:
        return Unknown((value,))
    if isinstance(value, Obj):
        return Obj({key: _copied(item, depth - 1, room) for key, item in value.props.items()}, value.open)
    return Arr([_copied(item, depth - 1, room) for item in value.items], value.open)


def either(first: Value, second: Value) -> Value:
    """One of two values, where it is not known which."""
    if first is second or (isinstance(first, PRIMITIVES) and type(first) is type(second) and first == second):
        return first
    for one, other in ((first, second), (second, first)):
        if isinstance(one, Ref) and one.kind:
            return Ref(one.path, one.parent, one.member, one.args, one.kind, (*one.also, other))
        if isinstance(one, Instance | Func) and (other is None or other is UNDEFINED):
            return one
    if isinstance(first, Instance) and isinstance(second, Instance) and first.cls is second.cls:
        return first
    return Unknown((first, second))


def ingredients(value: Value) -> Iterator[Value]:
    """A value and all that went into it: the steps of a chain, their arguments, and so on."""
    pending, seen = [value], set()
    while pending:
        current = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        yield current
        if isinstance(current, Ref):
            pending += [*(current.args or ()), *current.also, *([current.parent] if current.parent else [])]
        elif isinstance(current, Unknown):
            pending += current.sources
        elif isinstance(current, Arr):
            pending += current.items
        elif isinstance(current, Obj):
            pending += current.props.values()
