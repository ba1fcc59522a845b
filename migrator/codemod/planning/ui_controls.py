"""The controls that traced code operates: each Playwright action, with its locator."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import (
    PRIMITIVES,
    UNDEFINED,
    Arr,
    Obj,
    Ref,
    Regex,
    Value,
    ingredients,
    plain,
)
from migrator.codemod.syntax.literals import Code, literal
from migrator.codemod.syntax.tree import FUNCTIONS

# Playwright's actions on an element. Those with the same value do the same to a control.
_ON_ELEMENT = {
    **dict.fromkeys(["click", "check", "uncheck", "setChecked"], "click"),
    **dict.fromkeys(["fill", "clear", "type", "pressSequentially"], "fill"),
    **dict.fromkeys(["dragTo", "dragAndDrop"], "drag"),
    **{name: name for name in ("dblclick", "tap", "hover", "press", "selectOption", "selectText")},
    **{name: name for name in ("setInputFiles", "dispatchEvent")},
}
_ON_DEVICE = {
    "keyboard": ("press", "down", "up", "type", "insertText"),
    "mouse": ("click", "dblclick", "down", "up", "move", "wheel"),
    "touchscreen": ("tap",),
    "fileChooser": ("setFiles",),
    "dialog": ("accept", "dismiss"),
}
_NAVIGATING = ("goto", "reload", "goBack", "goForward")
# These actions' arguments are the input. Other actions' arguments name a key, button or event.
_ENTERING = ("fill", "type", "insertText", "selectOption", "setInputFiles", "setFiles", "accept")
# Options that change how Playwright waits, and not what the app is sent.
_WAITING = ("timeout", "force", "noWaitAfter", "delay", "strict", "waitUntil")
_BRANCHES = ("if_statement", "ternary_expression", "binary_expression", "switch_statement", "catch_clause")
_LOOPS = ("for_statement", "for_in_statement", "while_statement")
_AT_RUN_TIME = "…"
_MAX_DEPTH = 6
_WORDY = re.compile(r"\w\w|\d")


@dataclass(frozen=True, slots=True)
class Operation:
    call: Call
    # Such as `click` or `press("Enter")`.
    action: str
    # Such as `getByRole("tab").nth(1)` or `keyboard`. Empty for a navigation.
    control: str
    # The whole call, with its input.
    code: str
    # False if the action may not run.
    is_sure: bool = True

    @property
    def place_if_vague(self) -> str:
        """The call's place, if only that identifies the control: a device, or a computed locator."""
        is_vague = self.control in _ON_DEVICE or _AT_RUN_TIME in self.control + self.action
        return f"{self.call.file}:{self.call.line}" if is_vague else ""


def _never(_: Call) -> bool:
    return False


def operations(calls: Iterable[Call], bypasses: Callable[[Call], bool] = _never) -> Iterator[Operation]:
    """The operations of the calls at any depth, in order, except under a bypassed call."""
    for call in calls:
        yield from _of(call, bypasses, call.certain)


def steps(calls: Iterable[Call]) -> Iterator[tuple[Call, list[Operation]]]:
    """Each page-object method or Playwright call that acts on the UI, as a test or its helpers call it."""
    for call in calls:
        if not (call.is_method or _own(call)):
            yield from steps(call.children)
        elif found := list(operations([call])):
            yield call, found


def _of(call: Call, bypasses: Callable[[Call], bool], is_sure: bool) -> tuple[Operation, ...]:
    if bypasses(call):
        return ()
    found = _below(call.children, bypasses, call.name == "expect.toPass") if call.children else ()
    if own := _own(call):
        found = (own, *found)
    return found if is_sure else tuple(replace(each, is_sure=False) for each in found)


@lru_cache(maxsize=512)
def _below(calls: tuple[Call, ...], bypasses: Callable[[Call], bool], retried: bool) -> tuple[Operation, ...]:
    """Cached, since tests that call a method with the same arguments share its trace."""
    found = (_of(call, bypasses, call.certain or (retried and _is_on_main_line(call))) for call in calls)
    return tuple(dict.fromkeys(operation for each in found for operation in each))


def _is_on_main_line(call: Call) -> bool:
    """The reader marks all calls in a callback as uncertain, but a `toPass` callback runs to its end."""
    node = call.node
    while node.parent and node.type not in (*FUNCTIONS, *_BRANCHES, *_LOOPS):
        node = node.parent
    return node.type in FUNCTIONS


def _own(call: Call) -> Operation | None:
    target, member, args = call.receiver, call.member, call.args
    if call.function or call.is_matcher or not isinstance(target, Ref) or not target.kind:
        return None
    if member == "evaluate" and target.kind in ("locator", "element"):
        clicks = any(inner.member == "click" for inner in call.children)
        return _operation(call, "click", _locator(target), ()) if clicks else None
    if member in _ON_DEVICE.get(target.kind, ()):
        return _operation(call, member, target.kind, args)
    if member in _NAVIGATING:
        return _operation(call, member, "", args)
    if member not in _ON_ELEMENT:
        return None
    if target.kind in ("page", "frame") and args:
        target, args = Ref("", target, "locator", args[:1], "locator"), args[1:]
    elif target.kind not in ("locator", "element"):
        return None
    return _operation(call, _ON_ELEMENT[member], _locator(target), args)


def _operation(call: Call, verb: str, control: str, args: tuple[Value, ...]) -> Operation:
    given = _arguments(args)
    is_bare = not given or verb in _ENTERING or call.member == "setChecked"
    return Operation(
        call, verb if is_bare else f"{verb}({given})", control, f"{control}.{call.member}({given})"
    )


def _locator(value: Ref, depth: int = 0) -> str:
    """The locator as Playwright code, starting at the page, with equivalent forms normalised."""
    chain: list[str] = []
    step: Ref | None = value
    while step and step.parent and step.kind != "page":
        if any(isinstance(other, Ref) and other.kind and other is not step for other in step.also):
            chain.append(_AT_RUN_TIME)
        if step.args is None:
            chain.append(f"nth({step.member if step.member.isdecimal() else _AT_RUN_TIME})")
        elif step.member in ("first", "last"):
            chain.append("nth(0)" if step.member == "first" else "nth(-1)")
        elif step.member not in ("describe", "all"):
            chain.append(f"{step.member}({_arguments(step.args, depth)})")
        step = step.parent
    return ".".join(reversed(chain))


def _arguments(args: tuple[Value, ...], depth: int = 0) -> str:
    spelt = [_spelt(arg, depth + 1) for arg in args]
    return ", ".join(each for each in spelt if each not in ("{}", "undefined"))


def _spelt(value: Value, depth: int) -> Code:
    if isinstance(value, (*PRIMITIVES, Regex)):
        return Code(literal(plain(value)))
    if depth < _MAX_DEPTH:
        if isinstance(value, Obj) and not value.open:
            keys = sorted(
                key for key in value.props if key not in _WAITING and value.props[key] is not UNDEFINED
            )
            return Code(literal({key: _spelt(value.props[key], depth + 1) for key in keys}))
        if isinstance(value, Arr) and not value.open:
            return Code(literal([_spelt(item, depth + 1) for item in value.items]))
        if isinstance(value, Ref) and value.kind == "locator":
            return Code(_locator(value, depth))
    # The strings in a computed value still tell locators apart, as in `new RegExp(escape(name))`.
    texts = sorted({each for each in ingredients(value) if isinstance(each, str) and _WORDY.search(each)})
    return Code(_AT_RUN_TIME + (literal(texts) if texts else ""))
