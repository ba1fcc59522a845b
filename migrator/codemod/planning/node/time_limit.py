"""A test's timeout: the config's value, as changed by the test's blocks, its hooks and the test itself."""

from collections.abc import Iterator
from typing import TypeGuard

from migrator.codemod.mapping import obstacles
from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.planning.node.used_declarations import Closure
from migrator.codemod.reader.playwright_config import PlaywrightConfig
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import UNDEFINED, Func, Obj, Unknown, Value, truth
from migrator.codemod.syntax.names import free_names, own_names
from migrator.codemod.syntax.tree import Node, arguments, child, kids, text, walk

_PLAYWRIGHT_DEFAULT = 30_000
_SLOW_FACTOR = 3
_SETTERS = ("test.setTimeout", "testInfo.setTimeout")
_SLOW = ("test.slow", "testInfo.slow")


class Limit(str):
    """Milliseconds, as code. Accepts a number's format spec, since templates may treat it as a number."""

    def __format__(self, _: str) -> str:
        return str(self)


def configured_limit(config: PlaywrightConfig) -> Limit:
    """The config's timeout. Of several, as in `CI ? a : b`, the shortest."""
    given = config.get("timeout")
    numbers = [
        each for each in (given.sources if isinstance(given, Unknown) else [given]) if _is_number(each)
    ]
    is_choice = not isinstance(given, Unknown) or len(numbers) == len(given.sources)
    return _spelt(min(numbers) if numbers and is_choice else _PLAYWRIGHT_DEFAULT)


def time_limit(rewriter: Rewriter, closure: Closure) -> Limit:
    limit, is_slow = configured_limit(rewriter.context.playwright), False
    for call, is_certain in _changes(rewriter):
        first = call.args[0] if call.args else True
        if call.name in _SLOW:
            # When in doubt, keep the shorter limit, which is stricter.
            if is_certain and truth(first) and not isinstance(first, Func) and not is_slow:
                limit, is_slow = _scaled(limit), True
            continue
        value = first.props.get("timeout", UNDEFINED) if isinstance(first, Obj) else first
        if value is UNDEFINED:
            continue
        new = _spelt(value) if _is_number(value) else _carried(rewriter, closure, call, limit)
        if new is None:
            rewriter.gaps.append(obstacles.NOT_CONSTANT.saying("the test's timeout").at(call))
        else:
            limit = new if is_certain else Limit(f"Math.min({limit} || Infinity, {new} || Infinity)")
    has_hooks = any(part.kind == "beforeEach" for part in rewriter.test.parts)
    if has_hooks and limit != configured_limit(rewriter.context.playwright):
        rewriter.gaps.append(obstacles.LIMIT_NOT_SHARED.at(rewriter.test.declaration.call))
    return limit


def _changes(rewriter: Rewriter) -> Iterator[tuple[Call, bool]]:
    """Timeout changes, in the order of their effect. A `beforeAll` or `afterAll` changes only its own."""
    test = rewriter.test
    settings = sorted(test.settings, key=lambda call: call.name in _SLOW)
    yield from (
        (call, call.certain)
        for call in settings
        if call.name in (*_SETTERS, *_SLOW, "test.describe.configure")
    )
    pending = [(call, True) for part in test.parts if not part.kind.endswith("All") for call in part.calls][
        ::-1
    ]
    while pending:
        call, is_certain = pending.pop()
        if call.name in (*_SETTERS, *_SLOW):
            yield call, is_certain and call.certain
        elif not call.is_method:
            pending += ((inner, is_certain and call.certain) for inner in reversed(call.children))


def _carried(rewriter: Rewriter, closure: Closure, call: Call, current: Limit) -> Limit | None:
    """The expression itself, if it means the same outside the test."""
    given = arguments(call.node)[0]
    if call.member == "configure":
        given = next(
            (child(part, "value") for part in kids(given) if text(part).startswith("timeout:")), given
        )
    edits = rewriter.edits(call.module).copy()
    read = [node for node in walk(given) if text(node) in ("testInfo.timeout", "test.info().timeout")]
    for node in read:
        edits.replace((node.start_byte, node.end_byte), f"({current})")
    names = free_names(given).keys() - ({"test", "testInfo"} if read else set())
    if given.type == "object" or set(names).intersection(_declared_around(call.node)):
        return None
    closure.add(f"({edits.text(given)})", call.module.scope, given)
    return Limit(edits.text(given))


def _declared_around(node: Node) -> Iterator[str]:
    while node.parent and node.parent.parent:
        node = node.parent
        yield from own_names(node, node.type)


def _is_number(value: Value) -> TypeGuard[float]:
    return type(value) in (int, float)


def _spelt(milliseconds: float) -> Limit:
    return Limit(f"{int(milliseconds):_}")


def _scaled(limit: Limit) -> Limit:
    return (
        _spelt(int(limit) * _SLOW_FACTOR)
        if limit.replace("_", "").isdecimal()
        else Limit(f"({limit}) * {_SLOW_FACTOR}")
    )
