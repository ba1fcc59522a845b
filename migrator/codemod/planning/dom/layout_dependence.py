"""Calls that the emulator carries out, but whose outcome in a browser also depends on layout."""

import re

from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Obj, Ref, Value

_COVERED = "Only a browser can tell whether the element is covered, out of reach or of zero size."
_NO_SIZE = "Only a browser can tell whether the element has zero size."
_QUESTIONS = ("isVisible", "isHidden")
_BY_MEMBER = {
    **dict.fromkeys(["click", "dblclick", "hover", "check", "uncheck", "setChecked"], _COVERED),
    **dict.fromkeys(["fill", "clear", "selectOption", "selectText", "scrollIntoViewIfNeeded"], _NO_SIZE),
    **dict.fromkeys(["toBeVisible", "toBeHidden", *_QUESTIONS], _NO_SIZE),
    **dict.fromkeys(["waitFor", "waitForSelector"], _NO_SIZE),
}
_KINDS = frozenset({"page", "locator", "frame", "element"})
_VISIBLE = re.compile(r":visible\b|(?:^|>>\s*)visible=")


def layout_note(call: Call) -> str:
    """What only a browser can tell about the call; empty if layout plays no part."""
    is_on_page = isinstance(call.receiver, Ref) and call.receiver.kind in _KINDS
    if call.function or not (call.is_matcher or is_on_page):
        return ""
    if call.member in _BY_MEMBER and not any(
        _option(arg, "state") in ("attached", "detached") for arg in call.args
    ):
        return _BY_MEMBER[call.member]
    is_polled = any(inner.member in _QUESTIONS for inner in call.children) and "poll" in call.modifiers
    return _NO_SIZE if call.is_matcher and (is_polled or _asks_for_visibility(call.receiver)) else ""


def _option(value: Value, name: str) -> Value:
    return value.props.get(name) if isinstance(value, Obj) else None


def _asks_for_visibility(value: Value) -> bool:
    """Such as `await button.isVisible()`, `locator("li:visible")` or `filter({ visible: true })`."""
    while isinstance(value, Ref):
        if value.member in _QUESTIONS:
            return True
        for arg in value.args or () if value.member in ("locator", "filter") else ():
            if _option(arg, "visible") is not None or (isinstance(arg, str) and _VISIBLE.search(arg)):
                return True
        value = value.parent
    return False
